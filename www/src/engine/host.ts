/** Runs beside the WASM instance, and carries out calls on the core's objects. */

import init, { answerJob, checkRules, findLinks, Session, Survey, TextView } from "../generated/core.js";
import { transferables } from "./remote.ts";

class Tools {
  answerJob = answerJob;
  checkRules = checkRules;
  findLinks = findLinks;
  free() {}
}

const classes = { Session, Survey, TextView, Tools };
export type Classes = typeof classes;

/** `new` makes the object, from a class's name and its arguments, and `free` ends it. */
export interface Call {
  object: number;
  method: string;
  args: unknown[];
}

interface Entry {
  object: { cancel?(): void; free(): void };
  running: Set<unknown>;
}

const entries = new Map<number, Entry>();

export async function start(module: WebAssembly.Module): Promise<WebAssembly.Memory> {
  return (await init({ module_or_path: module })).memory;
}

export async function perform({ object: id, method, args }: Call): Promise<unknown> {
  if (method === "new") {
    const [name, ...parameters] = args.map(callable);
    entries.set(id, { object: Reflect.construct(classes[name as keyof Classes], parameters), running: new Set() });
    return;
  }
  const { object, running } = entries.get(id) as Entry;
  if (method === "free") {
    entries.delete(id);
    // Rust cannot free what a call still borrows, and a call that has only just come has yet to begin.
    await new Promise((resolve) => setTimeout(resolve));
    object.cancel?.();
    await Promise.allSettled(running);
    return object.free();
  }
  const result = Reflect.apply(Reflect.get(object, method), object, args.map(callable));
  running.add(result);
  try {
    return await result;
  } finally {
    running.delete(result);
  }
}

/** A function cannot be sent to a worker, so a port stands for one. */
function callable(argument: unknown): unknown {
  if (!(argument instanceof MessagePort)) return argument;
  return (question: unknown) =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => {
        port1.close();
        resolve(data);
      };
      argument.postMessage(question, [port2, ...transferables([question])]);
    });
}
