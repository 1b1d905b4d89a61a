/** The few workers that every analysis on a page shares. */

import { errorOf, type Problem, problemOf } from "./errors.ts";
import type { Call } from "./host.ts";
import { coreModule } from "./module.ts";
import { type Channel, transferables } from "./remote.ts";
import type { Reply, Request } from "./worker.ts";
// Inline, because a worker's script must be of the page's own origin.
import CoreWorker from "./worker.ts?worker&inline";

const MAX_WORKERS = 4;
const workerCount = () => Math.min(MAX_WORKERS, navigator.hardwareConcurrency);
/** WASM memory never shrinks, so a worker that holds nothing is let go. */
const IDLE_MS = 30_000;

const BLOCKED: Problem = {
  kind: "unsupported",
  message: "This page may not start a worker.",
  advice: "Its Content-Security-Policy needs `worker-src blob:`.",
};

interface Waiting {
  method: string;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

const pool = new Set<WorkerChannel>();

/** The least busy worker, or a new one if all are busy and there is room. */
export function pooledChannel(): Channel {
  return calmestOf([...pool]);
}

function calmestOf(channels: WorkerChannel[]): Channel {
  const [calmest] = channels.sort((a, b) => a.load - b.load);
  const hasRoom = pool.size < workerCount();
  return calmest && (calmest.load === 0 || !hasRoom) ? calmest : new WorkerChannel();
}

class WorkerChannel implements Channel {
  readonly #ended = new AbortController();
  readonly ended = this.#ended.signal;
  readonly #waiting = new Map<number, Waiting>();
  readonly #worker: Promise<Worker | undefined>;
  #calls = 0;
  #objects = 0;
  #idleTimer: number | undefined;

  constructor() {
    pool.add(this);
    this.#worker = this.#start().catch((error) => void this.#end(problemOf(error)));
  }

  /** Tidying up does not count, or each analysis would send the next to a new, cold worker. */
  get load(): number {
    return [...this.#waiting.values()].filter(({ method }) => method !== "free").length;
  }

  get helpers(): Channel["helpers"] {
    const count = workerCount() - 1;
    return count > 0 ? { count, connect: () => calmestOf([...pool].filter((other) => other !== this)) } : undefined;
  }

  call(call: Call): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.ended.throwIfAborted();
      const request: Request = { ...call, id: this.#calls++ };
      this.#waiting.set(request.id, { method: call.method, resolve, reject });
      this.#worker.then((worker) => worker?.postMessage(request, transferables(call.args)));
      this.#count(call);
    });
  }

  async #start(): Promise<Worker> {
    const worker = new CoreWorker({ name: "prowlens" });
    const lock = `prowlens-worker-${Math.random()}`;
    const died = (why: string) => this.#end(problemOf(why));
    worker.onerror = (event) => {
      event.preventDefault();
      // A script that never loaded raises an event with no message.
      this.#end(event.message ? problemOf(event.message) : BLOCKED);
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (data === "locked") navigator.locks.request(lock, () => died("its worker was closed"));
      else this.#settle(data);
    };
    this.ended.addEventListener("abort", () => worker.terminate());
    worker.postMessage({ module: await coreModule(), lock } satisfies Request);
    return worker;
  }

  #settle({ id, value, problem }: Exclude<Reply, string>): void {
    if (problem?.kind === "crashed") this.#end(problem);
    else if (problem) this.#waiting.get(id)?.reject(errorOf(problem));
    else this.#waiting.get(id)?.resolve(value);
    this.#waiting.delete(id);
  }

  #count({ method }: Call): void {
    this.#objects += Number(method === "new") - Number(method === "free");
    clearTimeout(this.#idleTimer);
    if (this.#objects === 0) this.#idleTimer = setTimeout(() => this.#end(problemOf("it was idle")), IDLE_MS);
  }

  #end(problem: Problem): void {
    pool.delete(this);
    this.#ended.abort(errorOf(problem));
    for (const { reject } of this.#waiting.values()) reject(this.ended.reason);
    this.#waiting.clear();
  }
}
