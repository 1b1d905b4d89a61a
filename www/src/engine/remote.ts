import type { Call, Classes } from "./host.ts";

/** A way to an instance of the core. */
export interface Channel {
  call(call: Call): Promise<unknown>;
  /** Aborts, with a `ProwlensError`, when the instance is lost. */
  readonly ended: AbortSignal;
  /** Other instances that can work beside it, if there may be any. */
  readonly helpers?: { count: number; connect(): Channel } | undefined;
}

/** Workers share no memory, so bytes are handed over in place of being copied. The sender loses them. */
export function transferables(values: unknown[]): Transferable[] {
  const ports = values.filter((value) => value instanceof MessagePort);
  return [...ports, ...values.filter((value) => value instanceof Uint8Array).map(({ buffer }) => buffer)];
}

type Method<Name extends keyof Classes, Key> = Key extends keyof InstanceType<Classes[Name]>
  ? Extract<InstanceType<Classes[Name]>[Key], (...args: never) => unknown>
  : never;

let objects = 0;

/** An object that lives in the core. Once freed, it answers no more calls. */
export class Remote<Name extends keyof Classes> {
  readonly #channel: Channel;
  readonly #object = objects++;
  readonly #freed = new AbortController();

  constructor(channel: Channel, name: Name, ...args: ConstructorParameters<Classes[Name]>) {
    this.#channel = channel;
    this.#tell("new", [name, ...args]);
  }

  async call<Key extends keyof InstanceType<Classes[Name]> & string>(
    method: Key,
    ...args: Parameters<Method<Name, Key>>
  ): Promise<Awaited<ReturnType<Method<Name, Key>>>> {
    this.#freed.signal.throwIfAborted();
    return (await this.#channel.call({ object: this.#object, method, args })) as never;
  }

  onLost(listener: (error: unknown) => void): void {
    const { ended } = this.#channel;
    ended.addEventListener("abort", () => listener(ended.reason), { signal: this.#freed.signal });
  }

  free(): void {
    if (!this.#freed.signal.aborted) this.#tell("free", []);
    this.#freed.abort();
  }

  /** These fail only with the whole instance, which `onLost` and every other call report. */
  #tell(method: string, args: unknown[]): void {
    this.#channel.call({ object: this.#object, method, args }).catch(() => {});
  }
}
