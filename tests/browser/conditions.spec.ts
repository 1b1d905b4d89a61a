import { analyse, button, change, choose, currentLine, region, rows } from "./reader.ts";
import { expect, test } from "./support/test.ts";

const LOG = [
  change(0, "etcd", "Degraded=True", "Quorum", `${"a long story ".repeat(60)}with an end`),
  change(9, "etcd", "Degraded=False", "AsExpected", "All is well"),
  change(20, "dns", "Available=False", "NoPods", "No DNS pods are available"),
  change(140, "dns", "Available=True", "AsExpected", "All is well"),
  change(200, "console", "Degraded=True", "Route", "the route is down"),
].join("");

const column = (page, index) => rows(page).locator(`td:nth-child(${index})`);

test("a heading sorts by its column, then in reverse, with empty cells last", async ({ page }) => {
  await analyse(page, LOG);
  await button(page, "Operator").click();
  await expect(column(page, 2)).toHaveText(["console", "dns", "dns", "etcd", "etcd"]);
  await page.getByLabel("Problems only").check();
  await button(page, "Duration").click();
  await expect(column(page, 5)).toHaveText(["9 s", "2 min", ""]);
  await button(page, "Duration").click();
  await expect(column(page, 5)).toHaveText(["2 min", "9 s", ""]);
  await expect(page.getByRole("columnheader", { name: "Duration" })).toHaveAttribute("aria-sort", "descending");
});

test("filters combine, and can be cleared when nothing is left", async ({ page }) => {
  await analyse(page, LOG);
  await page.getByLabel("Filter by condition").selectOption("Degraded");
  await expect(column(page, 2)).toHaveText(["etcd", "etcd", "console"]);
  await page.getByLabel("Filter by operator").selectOption("etcd");
  await page.getByLabel("Filter by text").fill("ALL IS");
  await expect(column(page, 6)).toHaveText(["AsExpected"]);
  await page.getByLabel("Problems only").check();
  await button(page, "Clear filters").click();
  await expect(rows(page)).toHaveCount(5);
  await expect(page.getByLabel("Filter by operator")).toHaveValue("");
  await expect(page.getByLabel("Filter by text")).toBeEmpty();
});

test("bad states carry an icon and a word, and long messages unfold", async ({ page }) => {
  await analyse(page, LOG);
  await expect(column(page, 4).nth(0).locator("svg")).toBeVisible();
  await expect(column(page, 4).nth(0)).toContainText(/Recovered|Excepted/);
  await expect(column(page, 4).nth(1).locator("svg")).toHaveCount(0);
  const height = async () => (await rows(page).first().boundingBox()).height;
  const folded = await height();
  await button(rows(page).first(), "Whole text").click();
  expect(await height()).toBeGreaterThan(folded * 3);
});

test("50,000 rows are sorted, filtered and paged with few of them in the page", async ({ page }) => {
  const lines = Array.from({ length: 50_000 }, (_, index) =>
    change(
      index,
      `operator-${index % 25}`,
      `Degraded=${index % 50 < 25 ? "True" : "False"}`,
      "Flap",
      `change ${index}.`,
    ),
  );
  await choose(page, { "flaps.log": lines.join("") });
  const tally = region(page, "Condition changes").getByRole("status");
  await expect(tally).toHaveText("25,000 of 50,000 rows");
  await page.getByLabel("Problems only").uncheck();
  await expect(tally).toHaveText("50,000 of 50,000 rows");
  await page.getByRole("spinbutton", { name: "Page" }).fill("1000");
  await page.keyboard.press("Enter");
  await expect(rows(page).last()).toContainText("change 49999.");
  await expect(rows(page)).toHaveCount(50);
  await button(page, "Time (UTC)").click();
  await expect(rows(page).first()).toContainText("change 49999.");
  expect(await page.locator("prow-lens *").count()).toBeLessThan(10_000);
  await page.getByLabel("Filter by text").fill("change 31337.");
  await expect(tally).toHaveText("1 of 50,000 rows");
  await rows(page).getByRole("button").click();
  await expect(currentLine(page)).toContainText("change 31337.");
});
