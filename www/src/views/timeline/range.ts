import type { Timeline } from "../../engine/index.ts";
import { MINUTE } from "../format.ts";
import type { Scene } from "../scene.ts";

/** A stretch of the timeline, as offsets from its start. */
export interface Range {
  fromMs: number;
  toMs: number;
}

const NARROWEST_MS = 100;
const MARGIN = 0.02;

export const lengthOf = ({ fromMs, toMs }: Range): number => toMs - fromMs;

export const overlaps = (a: Range, b: Range): boolean => a.fromMs <= b.toMs && a.toMs >= b.fromMs;

export function padded(range: Range): Range {
  const marginMs = Math.round(lengthOf(range) * MARGIN) || MINUTE;
  return { fromMs: range.fromMs - marginMs, toMs: range.toMs + marginMs };
}

export const wholeRange = (timeline: Timeline): Range => padded({ fromMs: 0, toMs: timeline.durationMs });

/** The range that the reader zoomed to, if any. */
export function chosenRange({ report, state }: Pick<Scene, "report" | "state">): Range | undefined {
  const [fromMs = Number.NaN, toMs = Number.NaN] = state.range?.split("_").map(Number) ?? [];
  const isValid = Number.isSafeInteger(toMs - fromMs) && toMs > fromMs;
  return isValid ? confine({ fromMs, toMs }, wholeRange(report.timeline)) : undefined;
}

export const formatRange = ({ fromMs, toMs }: Range): string => `${Math.round(fromMs)}_${Math.round(toMs)}`;

/** Moves and shrinks a range until it lies inside the whole. */
export function confine(range: Range, whole: Range): Range {
  const lengthMs = Math.min(Math.max(lengthOf(range), NARROWEST_MS), lengthOf(whole));
  const fromMs = Math.min(Math.max(range.fromMs, whole.fromMs), whole.toMs - lengthMs);
  return { fromMs, toMs: fromMs + lengthMs };
}

/** The time at `anchor`, a fraction of the range, stays where it is. */
export function zoomed(range: Range, factor: number, anchor = 0.5): Range {
  const lengthMs = Math.max(lengthOf(range) * factor, NARROWEST_MS);
  const fromMs = range.fromMs + (lengthOf(range) - lengthMs) * anchor;
  return { fromMs, toMs: fromMs + lengthMs };
}

export function panned(range: Range, fraction: number): Range {
  const shiftMs = lengthOf(range) * fraction;
  return { fromMs: range.fromMs + shiftMs, toMs: range.toMs + shiftMs };
}

export const fractionAt = (range: Range, offsetMs: number): number => (offsetMs - range.fromMs) / lengthOf(range);
