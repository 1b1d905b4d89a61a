import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { drop, finished } from "./reader.ts";
import { reportOf } from "./support/site.ts";
import { expect, test } from "./support/test.ts";

const dull = (lines) => `I0101 00:00:00.000000 7 a.go:1] ${"x".repeat(999)}\n`.repeat(lines);

/** Copies of a must-gather, each with a log of several passages. */
function writeArchive() {
  const [folder, archive] = ["gathers", "gathers.tar.gz"].map((name) => test.info().outputPath(name));
  const log = readFileSync("tests/fixtures/stuck-upgrade.log", "utf8");
  for (const copy of [1, 2, 3, 4]) {
    cpSync("tests/fixtures/must-gather", `${folder}/${copy}`, { recursive: true });
    writeFileSync(`${folder}/${copy}/long.log`, dull(2000 + 500 * copy) + log + dull(4000));
  }
  execFileSync("tar", ["-czf", archive, "-C", folder, "."]);
  return archive;
}

async function analyzeWith(context, cores, archive, prepare = () => {}) {
  const page = await context.newPage();
  await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), cores);
  await page.addInitScript(() => {
    window.jobs = 0;
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message, transfer) {
      if (message.method === "answerJob") window.jobs++;
      if (message.method === "answerJob" && window.endsHelpers) this.terminate();
      postMessage.call(this, message, transfer);
    };
  });
  await page.addInitScript(prepare);
  await page.goto("./");
  await drop(page, [archive]);
  await finished(page);
  return { report: await reportOf(page), workers: page.workers().length, jobs: await page.evaluate(() => jobs) };
}

test("one worker and several give the report that the command gives", async ({ context }) => {
  const archive = writeArchive();
  const [alone, helped] = [await analyzeWith(context, 1, archive), await analyzeWith(context, 4, archive)];
  expect([alone.workers, alone.jobs]).toEqual([1, 0]);
  expect(helped.workers).toBeGreaterThan(2);
  expect(helped.jobs).toBeGreaterThan(3);
  expect(helped.report).toEqual(alone.report);
  const command = ["analyze", "--format", "json", "--show-secrets", archive];
  expect(helped.report).toEqual(JSON.parse(execFileSync("target/release/prowlens", command)));
});

test("a helper that dies costs only time", async ({ context }) => {
  const archive = writeArchive();
  const bereft = await analyzeWith(context, 2, archive, () => Object.assign(window, { endsHelpers: true }));
  expect(bereft.jobs).toBeGreaterThan(0);
  expect(bereft.report).toEqual((await analyzeWith(context, 1, archive)).report);
});
