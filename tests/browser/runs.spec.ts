import { mkdirSync, writeFileSync } from "node:fs";
import { histories, runs } from "../servers/index.mjs";
import { button, clipboard, drop, example, expectUsable, finished, region, rows, title } from "./reader.ts";
import { expect, test } from "./support/prow.ts";
import { addressOf } from "./support/site.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const idOf = (run) => run.split("/").at(-1);
const summary = (page) => region(page, "Summary of the runs");
const runRows = (page) => page.getByRole("table", { name: "Runs" }).locator("tbody tr");
const groups = (page, whose) => page.getByRole("list", { name: `Failures of ${whose}` }).getByRole("listitem");

async function openHistory(page, deck) {
  await page.goto(addressOf(`${deck}/job-history/gs/${histories.job}`));
  await expect(summary(page)).toContainText("4 of 8 runs failed");
  await expect(button(page, "Cancel")).toHaveCount(0);
}

test("a history is grouped by signature, with CI's own failures apart", async ({ page, deck }) => {
  await openHistory(page, deck);
  await expect(groups(page, "the product")).toContainText([/2×.*etcd.*New.*First seen 2026-10-02/s, /1×.*ingress/s]);
  await expect(groups(page, "the product").first().getByRole("img")).toHaveAccessibleName(/^Runs 6, 7 of 8/);
  await expect(groups(page, "CI itself")).toHaveCount(1);
  await expect(runRows(page).filter({ hasText: idOf(runs.stuck) })).toContainText(
    /4.20.1\s*→ 4.21.0.*Failed.*Stuck.*etcd/s,
  );
  await expect(runRows(page).filter({ hasText: idOf(runs.missing) })).toContainText("Not read");
  await expect(runRows(page).first()).toContainText("In progress");

  await button(page, "Copy as Markdown").click();
  await expect.poll(() => clipboard(page)).toMatch(/\| 2 \|.*etcd/);
  await expectUsable(page);
  await page.setViewportSize({ width: 400, height: 800 });
  await expectUsable(page);
});

test("a row opens its run, and Back returns to the list without fetching it again", async ({
  page,
  deck,
  requests,
}) => {
  await openHistory(page, deck);
  await button(page, idOf(runs.ingress)).click();
  await finished(page);
  await expect(title(page)).toContainText("ingress");
  const asked = (await requests()).length;
  await page.goBack();
  await expect(button(page, idOf(runs.ingress))).toBeFocused();
  await expect(summary(page)).toContainText("4 of 8 runs failed");
  expect(await requests()).toHaveLength(asked);
});

test("one click goes from a run to the other runs of its job", async ({ page, linkTo }) => {
  await page.goto(addressOf(linkTo(runs.stuck)));
  await button(page, "Other runs of this job").click();
  await expect(runRows(page)).toHaveCount(8);
  await page.reload();
  await expect(runRows(page)).toHaveCount(8);
  await button(page, "Back to the run").click();
  await expect(title(page)).toContainText("etcd");
});

test("a passing run tells routine conditions from those only in the failure", async ({ page, linkTo }) => {
  await page.goto(addressOf(linkTo(runs.stuck)));
  await button(page, "Compare with the latest pass").click();
  await expect(region(page, "Against a passing run")).toContainText(idOf(runs.latestPassed));
  await expect(page.getByRole("table", { name: "Only in this failure" })).toContainText("etcd");
  await expect(rows(page).filter({ hasText: "DNSDegraded" })).toContainText("Routine");
  await expect(rows(page).filter({ hasText: "EtcdMembers_UnhealthyMembers" })).toContainText("Only here");

  await page.getByLabel("Link to a passing run").fill(linkTo(runs.expired));
  await button(page, "Compare").click();
  await expect(region(page, "Against a passing run").getByRole("alert")).toContainText(/expired|not found/i);
});

test("several dropped folders are several runs, or on request one", async ({ page }, testInfo) => {
  const folders = Object.entries({ monday: "lost-node", tuesday: "blocked-drain" }).map(([day, name]) => {
    mkdirSync(testInfo.outputPath(day));
    writeFileSync(testInfo.outputPath(day, "build-log.txt"), example(name));
    return testInfo.outputPath(day);
  });
  await page.goto("./");
  await drop(page, folders);
  await expect(groups(page, "the product")).toHaveCount(2);
  await button(page, "tuesday").click();
  await expect(title(page)).toContainText("demo-worker-b");
  await page.goBack();
  await expect(runRows(page)).toHaveCount(2);
  await button(page, "Analyse them as one run").click();
  await expect(region(page, "Sources").getByRole("listitem")).toContainText(["monday/", "tuesday/"]);
});
