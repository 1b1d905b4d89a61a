// gcp-storage-emulator, as a check of listing and download that we did not write. It has no CORS.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { objects, PUBLIC_BUCKET } from "./buckets.mjs";
import { listen } from "./listen.mjs";

const START_ATTEMPTS = 600;

/** Gives `{origin, close}` once the public bucket's runs are uploaded. */
export async function startEmulator() {
  const { origin, close: freePort } = await listen(() => {});
  await freePort();
  const address = ["--host", "127.0.0.1", "--port", new URL(origin).port];
  const options = ["--in-memory", "--quiet", "--default-bucket", PUBLIC_BUCKET];
  const child = spawn("gcp-storage-emulator", ["start", ...address, ...options], { stdio: "ignore" });
  process.once("exit", () => child.kill());
  await once(child, "spawn").catch((cause) => {
    throw new Error("gcp-storage-emulator is not on PATH. `make test` installs it.", { cause });
  });
  const exited = once(child, "exit");

  for (let attempt = 1; !(await fetch(origin).catch(() => null)); attempt++) {
    if (attempt === START_ATTEMPTS || child.exitCode !== null) throw new Error("gcp-storage-emulator did not start.");
    await sleep(100);
  }
  for (const [path, body] of objects) {
    // The emulator cannot take an empty upload.
    if (!path.startsWith(`${PUBLIC_BUCKET}/`) || body === "") continue;
    const query = new URLSearchParams({ uploadType: "media", name: path.slice(PUBLIC_BUCKET.length + 1) });
    const response = await fetch(`${origin}/upload/storage/v1/b/${PUBLIC_BUCKET}/o?${query}`, { method: "POST", body });
    if (!response.ok) throw new Error(`The emulator refused ${path} with ${response.status}.`);
  }
  return { origin, close: () => child.kill() && exited };
}
