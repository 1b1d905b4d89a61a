import type { FailureKind } from "../generated/types.ts";

export type ErrorKind = FailureKind | "bad-pattern" | "crashed" | "unsupported";

export interface Problem {
  kind: ErrorKind;
  message: string;
  advice: string;
}

/** Why an input could not be analysed. */
export class ProwlensError extends Error {
  override readonly name = "ProwlensError";
  readonly kind: ErrorKind;
  /** What to do about it. */
  readonly advice: string;

  constructor(kind: ErrorKind, message: string, advice: string) {
    super(message);
    this.kind = kind;
    this.advice = advice;
  }
}

export const errorOf = ({ kind, message, advice }: Problem) => new ProwlensError(kind, message, advice);

/** The core throws a `Problem` for whatever it foresees, so anything else is a crash. */
export function problemOf(thrown: unknown): Problem {
  if (thrown instanceof Object && "advice" in thrown) {
    const { kind, message, advice } = thrown as Problem;
    return { kind, message, advice };
  }
  return {
    kind: "crashed",
    message: `The analyser stopped unexpectedly (${thrown instanceof Error ? thrown.message : thrown}).`,
    advice: "Try again. If it happens again, give it fewer or smaller files, and report the input as a prowlens bug.",
  };
}
