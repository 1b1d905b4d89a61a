import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { serveFolders } from "../../scripts/static-server.js";
import { ETCD_LOG, ETCD_VERDICT, reportOf, submit } from "./support/site.ts";
import { test as base, expect } from "./support/test.ts";

const test = base.extend({
  /** A host of the test's own, so that it can go down or deploy. The page has been to it once. */
  host: async ({ page }, use, { outputDir }) => {
    cpSync("www/dist", outputDir, { recursive: true });
    const host = await serveFolders({ "/prowlens/": outputDir });
    await page.goto(`${host.origin}/prowlens/`);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await use(host);
    await host.close();
  },
});

/** Leaves the service worker's cache as the only place that the site could come from. */
async function goOffline(page, host) {
  await host.close();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
}

test("after one visit the site analyses pastes, files and examples offline", async ({ page, host }) => {
  await goOffline(page, host);
  await submit(page, ETCD_LOG);
  expect((await reportOf(page)).verdict).toMatchObject(ETCD_VERDICT);

  await page.goto(`${host.origin}/prowlens/index.html`);
  await page.getByLabel("Choose files").setInputFiles("examples/dashboard/completed.txt");
  expect((await reportOf(page)).verdict.upgrade).toBe("completed");

  await page.goto(`${host.origin}/prowlens/`);
  await page.getByRole("button", { name: /A drain is blocked/ }).click();
  expect((await reportOf(page)).verdict.cause).toBe("drain-blocked");
});

test("a new deployment shows on the next visit, and replaces the offline copy", async ({ page, host }, {
  outputDir,
}) => {
  const edit = (file, from, to) =>
    writeFileSync(`${outputDir}/${file}`, readFileSync(`${outputDir}/${file}`, "utf8").replace(from, to));
  await page.evaluate(() => caches.open("another site on this origin").then(() => {}));
  edit("index.html", "</h1>", " next</h1>");
  edit("service-worker.js", /"version":"\w+"/, '"version":"next"');

  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("next");
  await expect
    .poll(() => page.evaluate(() => caches.keys()))
    .toEqual(["another site on this origin", expect.stringMatching(/ next$/)]);
  await goOffline(page, host);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("next");
});
