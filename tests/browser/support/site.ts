import { expect } from "./test.ts";

export const addressOf = (link) => `./#url=${encodeURIComponent(link)}`;
export const linkInAddress = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("url");

export const verdictOf = (page) => page.getByRole("region", { name: "Verdict" });
export const sourceOf = (page, name) =>
  page
    .getByRole("region", { name: "Sources" })
    .getByRole("listitem")
    .filter({ hasText: new RegExp(`^\\s*${name}`) });

export async function submit(page, text) {
  await page.getByLabel("Log text or link").fill(text);
  await page.getByRole("button", { name: "Analyse", exact: true }).click();
}

/** The element's report, once it is final. */
export async function reportOf(page) {
  const lens = page.locator("prow-lens");
  await expect.poll(() => lens.evaluate((element) => Boolean(element.report))).toBe(true);
  return lens.evaluate((element) => element.report);
}

/** The memory of the largest worker, which never shrinks. */
export const wasmBytes = async (page) =>
  Math.max(
    ...(await Promise.all(page.workers().map((worker) => worker.evaluate(() => self.memory?.buffer.byteLength ?? 0)))),
  );

/** The verdict on the made-up runs and the log below. */
export const ETCD_VERDICT = {
  outcome: "failed",
  cause: "operator-degraded",
  culprit: { kind: "operator", name: "etcd" },
};

export const ETCD_LOG = [
  "Oct 01 10:52:00.000 E clusteroperator/etcd condition/Degraded reason/EtcdMembers_UnhealthyMembers status/True EtcdMembersDegraded: 2 of 3 members are available",
  "Oct  1 12:35:00.000: INFO: cluster upgrade is Failing: Cluster operator etcd is degraded",
  "Cluster did not complete upgrade: timed out waiting for the condition: Unable to apply 4.21.0: the cluster operator etcd is degraded",
].join("\n");
