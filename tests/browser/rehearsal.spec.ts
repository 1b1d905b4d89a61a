import { ETCD_LOG, ETCD_VERDICT, reportOf, submit, verdictOf, wasmBytes } from "./support/site.ts";
import { expect, test } from "./support/test.ts";

/** A core that has read nothing takes under half of this. */
const REHEARSED_BYTES = 8 << 20;

test.use({ serviceWorkers: "block" });

test("an empty page rehearses, and nothing of that shows then or later", async ({ page }) => {
  await page.goto("./");
  await expect.poll(() => wasmBytes(page)).toBeGreaterThan(REHEARSED_BYTES);
  await expect(verdictOf(page)).toBeHidden();
  await expect(page).toHaveTitle("prowlens");

  await submit(page, ETCD_LOG);
  const { verdict, sources } = await reportOf(page);
  expect(verdict).toMatchObject(ETCD_VERDICT);
  expect(sources).toMatchObject([{ bytes: ETCD_LOG.length }]);
});

test("a page that opens on a link does not rehearse", async ({ page }) => {
  await page.goto("./#url=https://prow.ci.openshift.org/view/gs/bucket/logs/job/1");
  await expect(page.getByRole("alert")).toBeVisible();
  expect(await wasmBytes(page)).toBeLessThan(REHEARSED_BYTES / 2);
});

test("a rehearsal that could not download the core says nothing, and harms nothing", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await Promise.all([page.waitForEvent("requestfailed"), page.goto("./")]);
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(page.getByRole("alert")).toBeHidden();

  await page.unroute("**/*.wasm");
  await submit(page, ETCD_LOG);
  expect((await reportOf(page)).verdict).toMatchObject(ETCD_VERDICT);
});
