/** Node cannot send a file's Blob to another thread, so there the core runs in the caller's, and yields as it reads. */

import { readFile } from "node:fs/promises";
import { perform, start } from "../engine/host.ts";
import { WASM_URL } from "../engine/module.ts";
import type { Channel } from "../engine/remote.ts";

let started: Promise<unknown> | undefined;

export async function inProcess(): Promise<() => Channel> {
  started ??= readFile(WASM_URL).then(WebAssembly.compile).then(start);
  await started;
  return () => ({ call: perform, ended: new AbortController().signal });
}
