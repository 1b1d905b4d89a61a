import { type Problem, problemOf } from "./errors.ts";
import { type Call, perform, start } from "./host.ts";
import { transferables } from "./remote.ts";

export type Request = { module: WebAssembly.Module; lock: string } | (Call & { id: number });
export type Reply = { id: number; value?: unknown; problem?: Problem } | "locked";

const reply = (message: Reply, transfer: Transferable[] = []) => postMessage(message, { transfer });
let started: Promise<unknown>;

self.onmessage = async ({ data }: MessageEvent<Request>) => {
  if ("module" in data) {
    // The benchmark, or a debugger, can then see how much memory the core has taken.
    started = start(data.module).then((memory) => Object.assign(self, { memory }));
    // Held for life, so that the page learns of a death that raises no event.
    const hold = () => new Promise(() => reply("locked"));
    navigator.locks?.request(data.lock, hold).catch(() => {});
    return;
  }
  try {
    await started;
    const value = await perform(data);
    reply({ id: data.id, value }, transferables([value]));
  } catch (thrown) {
    reply({ id: data.id, problem: problemOf(thrown) });
  }
};

addEventListener("unhandledrejection", ({ reason }) => reportError(reason));
