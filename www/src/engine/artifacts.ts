import type { Session } from "../generated/core.js";
import type { ReadProgress } from "../package/types/prowlens.js";

export interface Artifact {
  /** Its name in the report's `source` fields. */
  name: string;
  /** As stored, so perhaps compressed: `bytesRead` can exceed it. */
  size: number | null;
  bytesRead: number;
  /** An `available` one was listed but not chosen. */
  state: "available" | "queued" | "reading" | "retrying" | "done" | "failed" | "cancelled";
  problem: string | null;
}

const isUnfinished = ({ state }: { state: string }) => ["queued", "reading", "retrying"].includes(state);

/** How far the reading of artifacts, or of runs, has got. */
export function progressOf(parts: { state: string; bytesRead?: number }[]): ReadProgress {
  const chosen = parts.filter(({ state }) => state !== "available");
  const bytes = chosen.reduce((sum, { bytesRead = 0 }) => sum + bytesRead, 0);
  return { done: chosen.length - chosen.filter(isUnfinished).length, total: chosen.length, bytes };
}

/** The files of an analysis, kept up to date from the core's changes. */
export class Artifacts {
  readonly #byName = new Map<string, Artifact>();

  get all(): Artifact[] {
    return [...this.#byName.values()];
  }

  /** Returns whether anything changed. */
  apply({ listed, progress }: ReturnType<Session["changes"]>): boolean {
    for (const { path: name, size } of listed) {
      this.#byName.set(name, { name, size, bytesRead: 0, state: "available", problem: null });
    }
    for (const { path: name, state, bytes: bytesRead, problem } of Object.values(progress)) {
      const size = this.#byName.get(name)?.size ?? null;
      if (state === "absent") this.#byName.delete(name);
      else this.#byName.set(name, { name, size, bytesRead, state: state === "loading" ? "reading" : state, problem });
    }
    return listed.length + Object.keys(progress).length > 0;
  }

  cancelUnfinished(): void {
    for (const [name, artifact] of this.#byName) {
      if (isUnfinished(artifact)) this.#byName.set(name, { ...artifact, state: "cancelled" });
    }
  }
}
