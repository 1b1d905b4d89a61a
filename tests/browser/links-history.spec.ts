import { histories, INTERVALS, objects, runs } from "../servers/index.mjs";
import { expect, test } from "./support/prow.ts";
import { addressOf, ETCD_LOG, submit, wasmBytes } from "./support/site.ts";

const rowsOf = (page) => page.getByRole("table", { name: "Runs" }).locator("tbody tr");
const rowOf = (page, run) => rowsOf(page).filter({ hasText: run.split("/").at(-1) });
const finished = (page) => expect(page.getByRole("button", { name: "Cancel" })).toBeHidden();

test("a history is listed through its pages, from small artifacts alone", async ({ page, deck, requests }) => {
  await page.goto(addressOf(`${deck}/job-history/gs/${histories.job}`));
  await expect(rowsOf(page)).toHaveCount(8);
  await finished(page);
  await expect(rowOf(page, runs.stuck)).toContainText("etcd");
  await expect(rowOf(page, runs.missing)).toContainText("expired or was not found");
  await expect(rowOf(page, runs.running)).toContainText("still running");
  await expect(page.getByRole("list", { name: "Failures of the product" }).getByRole("listitem")).toHaveText([
    /2×.*etcd/s,
    /1×.*ingress/s,
  ]);
  await expect(page.getByRole("list", { name: "Failures of CI itself" }).getByRole("listitem")).toHaveCount(1);

  const asked = await requests();
  expect(asked.filter(({ name }) => name === `${histories.job}/`).length).toBeGreaterThan(1);
  expect(asked.filter(({ name }) => name.endsWith(INTERVALS))).toEqual([]);
  expect(Math.max(...asked.map(({ inFlight }) => inFlight))).toBeLessThanOrEqual(6);
});

test("cancelling a history keeps the finished rows and closes the rest", async ({ page, deck, requests }) => {
  await page.goto(addressOf(`${deck}/job-history/gs/${histories.stalling}`));
  await expect(page.getByText("Read 2 of 3 runs")).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(rowOf(page, runs.stalling)).toContainText("Cancelled");
  await expect(rowsOf(page).filter({ hasText: "etcd" })).toHaveCount(1);
  await expect.poll(async () => (await requests()).filter(({ open }) => open)).toEqual([]);
});

test("200 runs take little more memory than 20", async ({ context, deck }) => {
  const job = `${histories.job}-long`;
  const log = `${ETCD_LOG}\n`.repeat(300);
  for (let id = 1; id <= 200; id++) objects.set(`${job}/${id}/build-log.txt`, log);
  const memoryFor = async (limit) => {
    const page = await context.newPage();
    await page.goto(`${addressOf(`${deck}/job-history/gs/${job}`)}&limit=${limit}`);
    await expect(page.getByRole("heading", { name: `${limit} of ${limit} runs failed` })).toBeVisible({
      timeout: 90_000,
    });
    return wasmBytes(page);
  };
  expect(await memoryFor(200)).toBeLessThan(1.5 * (await memoryFor(20)));
});

test("several links are several runs, and a private one is a row that says so", async ({ page, linkTo }) => {
  await page.goto("./");
  await submit(page, [runs.stuck, runs.private, runs.stuck].map(linkTo).join("\n"));
  await expect(rowOf(page, runs.private)).toContainText("needs a login");
  await expect(rowOf(page, runs.stuck)).toContainText("etcd");
  await expect(rowsOf(page)).toHaveCount(2);
});

test("an aggregated job lists the runs that it stands for", async ({ page, linkTo }) => {
  await page.goto(addressOf(linkTo(runs.aggregated)));
  await expect(page.getByRole("heading", { name: "2 of 3 runs failed" })).toBeVisible();
});

test("a history that is not there says so", async ({ page, deck }) => {
  await page.goto(addressOf(`${deck}/job-history/gs/${histories.job}-gone`));
  await expect(page.getByRole("alert")).toContainText("not found");
});
