import { runs, startEmulator } from "../servers/index.mjs";
import { listen } from "../servers/listen.mjs";
import { addressOf, ETCD_VERDICT, reportOf } from "./support/site.ts";
import { test as base, expect } from "./support/test.ts";

const test = base.extend({
  /** A storage server that we did not write, behind a proxy that adds only the CORS header that it lacks. */
  storageEndpoint: async ({ site }, use) => {
    const emulator = await startEmulator();
    const proxy = await listen(async (request, response) => {
      const answer = await fetch(emulator.origin + request.url);
      response.writeHead(answer.status, { "Access-Control-Allow-Origin": site.origin }).end(await answer.bytes());
    });
    await use(proxy.origin);
    await Promise.all([proxy.close(), emulator.close()]);
  },
});

test("a run is listed and downloaded from gcp-storage-emulator", async ({ page }) => {
  await page.goto(addressOf(`gs://${runs.stuck}`));
  const { verdict, sources } = await reportOf(page);
  expect(verdict).toMatchObject(ETCD_VERDICT);
  expect(new Set(sources.map(({ status }) => status))).toEqual(new Set(["read"]));
});
