import { sameItems } from "../views/latest.ts";

/** Holds one piece of work for as long as it is wanted. */
export class Slot<Work extends { dispose(): void }> {
  work: Work | undefined;
  private key: unknown[] = [];

  /** Starts afresh only if the key has changed. */
  follow(key: unknown[], start: () => Work | undefined): void {
    if (sameItems(key, this.key)) return;
    this.clear();
    this.key = key;
    this.work = start();
  }

  clear(): void {
    this.work?.dispose();
    this.work = undefined;
    this.key = [];
  }
}
