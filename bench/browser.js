// What is measured in Chromium. Each round has a new page, so only its own first run can make code hot for its second.

import { chromium } from "@playwright/test";
import { launchOptions } from "../scripts/chromium.js";
import { serveFolders } from "../scripts/static-server.js";

/** Opening or closing a page keeps Chromium busy for a while, which would cost whatever is timed next. */
export const SETTLE_MS = 1000;

export async function startBrowser() {
  const server = await serveFolders({ "/pkg/": "pkg", "/site/": "www/dist", "/": "bench" });
  const browser = await chromium.launch(launchOptions);

  async function onPage(path, measure, cores) {
    const page = await browser.newPage({ serviceWorkers: "block" });
    if (cores)
      await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), cores);
    page.setDefaultTimeout(0);
    await page.goto(server.origin + path);
    await page.waitForTimeout(SETTLE_MS);
    return measure(page).finally(() => page.close());
  }
  const withFile = (file, measure, cores) =>
    onPage("/", (page) => page.setInputFiles("input", file).then(() => measure(page)), cores);

  return {
    version: browser.version(),
    close: () => Promise.all([browser.close(), server.close()]),

    analyzeOnce: (file, rules) => withFile(file, (page) => analyzeOn(page, rules)),

    analyzeAlone: (file) => withFile(file, analyzeOn, 1),

    analyze: (file) =>
      withFile(file, async (page) => ({ ...(await analyzeOn(page)), againMs: (await analyzeOn(page)).ms })),

    /** As on the site, which rehearses while a person looks for the file. */
    analyzeWarmed: (file) =>
      withFile(file, async (page) => {
        await page.evaluate(async () => (await import("/pkg/prowlens.js")).warmUp());
        await page.waitForTimeout(SETTLE_MS);
        return analyzeOn(page);
      }),

    paste: (text) => onPage("/", (page) => page.evaluate(timeAnalysis, { text })),

    highlight: (file, patterns) =>
      withFile(file, async (page) => {
        const first = await page.evaluate(timeHighlighting, patterns);
        return { ...first, againMs: (await page.evaluate(timeHighlighting, patterns)).ms };
      }),

    /** From choosing the file on the real site until its report is drawn and its first piece of evidence is open. */
    longestTask: (file) =>
      onPage("/site/", async (page) => {
        await page.evaluate(watchSite);
        await page.setInputFiles("#files", file);
        await page.evaluate(() => finished);
        const evidence = page.getByRole("region", { name: "Verdict" }).getByRole("button", { name: /:\d+/ });
        if (await evidence.count()) {
          await evidence.first().click();
          await page.locator(".log-row[aria-current=true]").first().waitFor();
        }
        await page.waitForTimeout(500);
        return page.evaluate(() => longestMs);
      }),
  };
}

async function analyzeOn(page, rules) {
  const figures = await page.evaluate(timeAnalysis, { rules });
  const sizes = await Promise.all(page.workers().map((worker) => worker.evaluate(() => memory.buffer.byteLength)));
  return { ...figures, wasmBytes: sizes.reduce((sum, size) => sum + size) };
}

async function timeAnalysis({ text, rules }) {
  const { analyze } = await import("/pkg/prowlens.js");
  // No input at all: the module is then ready, but has compiled no pattern.
  await analyze([]);
  const start = performance.now();
  const report = await analyze(text ?? document.querySelector("input").files[0], { rules });
  return { ms: performance.now() - start, conditions: report.conditions.length, title: report.verdict.title };
}

async function timeHighlighting(patterns) {
  const start = performance.now();
  const pattern = new RegExp(patterns.join("|"));
  const decoder = new TextDecoder();
  let [unfinished, highlighted] = ["", 0];
  for await (const chunk of document.querySelector("input").files[0].stream()) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) if (pattern.test(line)) highlighted++;
  }
  if (pattern.test(unfinished)) highlighted++;
  return { ms: performance.now() - start, highlighted };
}

function watchSite() {
  window.longestMs = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) window.longestMs = Math.max(longestMs, duration);
  }).observe({ type: "longtask" });
  window.finished = new Promise((resolve, reject) => {
    addEventListener("prowlens-report", () => resolve());
    addEventListener("prowlens-error", ({ detail }) => reject(new Error(detail.message)));
  });
}
