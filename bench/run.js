// Times prowlens beside plain highlighting. Usage: make bench [FILES="a.txt b.json"] [ROUNDS=5]

import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { SETTLE_MS, startBrowser } from "./browser.js";
import { median, megabytes, milliseconds, ROUNDS, row } from "./figures.js";
import { intervals, junit, log, rules } from "./inputs.js";

const CLI = ["target/release/prowlens", "analyze", "--format", "json"];
const PATTERNS = "bench/spyglass-patterns.txt";
const RULES = { count: 200, file: "target/bench/rules.json" };
/** Chromium reports no shorter task. */
const LONG_TASK_MS = 50;

function ownInputs() {
  const inputs = {
    "log.txt": () => log(100e6),
    "intervals.json": () => intervals(100e6),
    "junit.xml": () => junit(30e6),
  };
  return Object.entries(inputs).map(([name, text]) => {
    writeFileSync(`target/bench/${name}`, text());
    return `target/bench/${name}`;
  });
}

/** Both programs exit with 0 or 1 when they have done their work. */
async function timeCommand(command, ...args) {
  await setTimeout(SETTLE_MS);
  const start = performance.now();
  const { status, error } = spawnSync(command, args, { stdio: ["ignore", "ignore", "inherit"] });
  if (status !== 0 && status !== 1) throw error ?? new Error(`${command} exited with ${status}`);
  return { ms: performance.now() - start };
}

async function measure(browser, file) {
  const patterns = readFileSync(PATTERNS, "utf8").trimEnd().split("\n");
  const rounds = [];
  // Taking turns lets a busy moment cost them all alike.
  while (rounds.length < ROUNDS) {
    rounds.push({
      wasm: await browser.analyze(file),
      alone: await browser.analyzeAlone(file),
      warmed: await browser.analyzeWarmed(file),
      baseline: await browser.highlight(file, patterns),
      wasmWithRules: await browser.analyzeOnce(file, rules(RULES.count)),
      cli: await timeCommand(...CLI, file),
      cliWithRules: await timeCommand(...CLI, "--rules", RULES.file, file),
      ripgrep: await timeCommand("rg", "--no-config", "--text", "--count", "--file", PATTERNS, file),
    });
  }
  const { size } = statSync(file);
  const ms = (name, run = "ms") => median(rounds.map((round) => round[name][run]));
  const time = (name, run) =>
    `${milliseconds(ms(name, run)).padStart(8)} ${`${megabytes(size / (ms(name, run) / 1000))}/s`.padStart(10)}`;
  const ratio = (name, other, run) => `${(ms(name, run) / ms(other, run)).toFixed(2)}x`;
  const [{ wasm, baseline }] = rounds;
  const longest = await browser.longestTask(file);

  console.log(`\n${basename(file)}: ${megabytes(size)}, ${wasm.conditions} conditions, "${wasm.title}"`);
  row("analyze() in Chromium, new page", `${time("wasm")}  ${ratio("wasm", "baseline")} JavaScript`);
  row("  again in that page", `${time("wasm", "againMs")}  ${ratio("wasm", "baseline", "againMs")} JavaScript`);
  row("  in a new page, with one worker", `${time("alone")}  ${ratio("alone", "baseline")} JavaScript`);
  row("  in a new page, after warmUp()", `${time("warmed")}  ${ratio("warmed", "baseline")} JavaScript`);
  row(
    `  in a new page, with ${RULES.count} rules`,
    `${time("wasmWithRules")}  ${ratio("wasmWithRules", "wasm")} without`,
  );
  row("JavaScript highlighting, new page", `${time("baseline")}  ${baseline.highlighted} lines`);
  row("  again in that page", time("baseline", "againMs"));
  row("prowlens analyze --format json", `${time("cli")}  ${ratio("cli", "ripgrep")} ripgrep`);
  row(`  with ${RULES.count} rules`, `${time("cliWithRules")}  ${ratio("cliWithRules", "cli")} without`);
  row("ripgrep", time("ripgrep"));
  row("Peak WASM memory", megabytes(Math.max(...rounds.map((round) => round.wasm.wasmBytes))).padStart(8));
  row("Longest main-thread task, site", (longest ? milliseconds(longest) : `<${LONG_TASK_MS} ms`).padStart(8));
}

async function measureStart(browser) {
  const times = [];
  while (times.length < ROUNDS) times.push((await browser.paste(log(25e3))).ms);
  const assets = readdirSync("www/dist/assets").map((name) => `www/dist/assets/${name}`);
  const gzipped = (ending) => {
    const sizes = assets.filter((file) => file.endsWith(ending)).map((file) => gzipSync(readFileSync(file)).length);
    return `${(sizes.reduce((sum, size) => sum + size) / 1000).toFixed(0)} KB`.padStart(8);
  };
  console.log("\nStarting");
  row("First paste of 25 KB", milliseconds(median(times)).padStart(8));
  row("WASM, gzipped", gzipped(".wasm"));
  row("The site's JavaScript, gzipped", gzipped(".js"));
}

mkdirSync("target/bench", { recursive: true });
writeFileSync(RULES.file, rules(RULES.count));
const files = process.argv.length > 2 ? process.argv.slice(2) : ownInputs();
const browser = await startBrowser();
try {
  console.log(`${cpus().length} x ${cpus()[0].model}, Chromium ${browser.version}, medians of ${ROUNDS}`);
  for (const file of files) await measure(browser, file);
  await measureStart(browser);
} finally {
  await browser.close();
}
