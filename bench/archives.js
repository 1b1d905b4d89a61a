// Times prowlens on must-gathers beside unpacking them. Usage: make bench-archives [FILES=a.tar.gz] [ROUNDS=5]

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { startBrowser } from "./browser.js";
import { analyze, measured } from "./commands.js";
import { median, megabytes, milliseconds, ROUNDS, row } from "./figures.js";
import { writeGather } from "./gather.js";

const UNPACKED = "target/bench/unpacked";

function unpack(archive) {
  mkdirSync(UNPACKED, { recursive: true });
  const figures = measured("tar", "xzf", archive, "-C", UNPACKED);
  rmSync(UNPACKED, { recursive: true });
  // The disk's work must not run on into what is timed next.
  execFileSync("sync");
  return figures;
}

async function measure(browser, archive) {
  const rounds = [];
  while (rounds.length < ROUNDS) {
    rounds.push({
      tar: unpack(archive),
      cli: analyze(archive),
      page: await browser.analyzeOnce(archive),
      alone: await browser.analyzeAlone(archive),
    });
  }
  const ms = (name) => median(rounds.map((round) => round[name].ms));
  const most = (name, figure) => megabytes(Math.max(...rounds.map((round) => round[name][figure])));
  const time = (name) => `${milliseconds(ms(name)).padStart(9)}  ${(ms(name) / ms("tar")).toFixed(2)}x`;
  const [{ title, root, files }] = rounds.map(({ cli }) => cli);
  const size = megabytes(statSync(archive).size);
  console.log(`\n${basename(archive)}: ${size}, ${files?.read} files read, "${title}", root ${root ?? "none"}`);
  row("tar xzf", time("tar"));
  row("prowlens analyze --format json", `${time("cli")}  ${most("cli", "peakBytes")} at peak`);
  row("analyze() in Chromium, new page", `${time("page")}  ${most("page", "wasmBytes")} of WASM memory`);
  row("  with one worker", `${time("alone")}  ${most("alone", "wasmBytes")} of WASM memory`);
  return { name: basename(archive), cli: ms("cli"), page: ms("page") };
}

/** Of its own archives, this shows what ten times the size costs, and then a fault. */
function compare(last, next) {
  const ratio = (name) => `${(next[name] / last[name]).toFixed(2)}x`;
  row(`Against ${last.name}`, `CLI ${ratio("cli")}, Chromium ${ratio("page")}`);
}

const ownArchives = () => [
  writeGather("target/bench/gather-100.tar.gz", 100e6, false),
  writeGather("target/bench/gather-1000.tar.gz", 1000e6, false),
  writeGather("target/bench/gather-1000-fault.tar.gz", 1000e6, true),
];

const archives = process.argv.length > 2 ? process.argv.slice(2) : ownArchives();
const browser = await startBrowser();
try {
  console.log(`${cpus().length} x ${cpus()[0].model}, Chromium ${browser.version}, medians of ${ROUNDS}`);
  let last;
  for (const archive of archives) {
    const next = await measure(browser, archive);
    if (last) compare(last, next);
    last = next;
  }
} finally {
  await browser.close();
}
