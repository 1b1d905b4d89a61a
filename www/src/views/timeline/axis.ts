import type { Timeline } from "../../engine/index.ts";
import { clock, DAY, date, HOUR, MINUTE, type Moment, parseTime, SECOND } from "../format.ts";
import { lengthOf, type Range } from "./range.ts";

const STEPS_MS = [
  ...[20, 50, 100, 200, 500],
  ...[1, 2, 5, 15, 30].map((seconds) => seconds * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
];

function momentAt(timeline: Timeline, offsetMs: number): Moment {
  const start = parseTime(timeline.start ?? "--01-01T00:00:00Z");
  return { ...start, epochMs: start.epochMs + offsetMs };
}

export const stampAt = (timeline: Timeline, offsetMs: number): string =>
  clock(momentAt(timeline, offsetMs), "milliseconds");

export function describeRange(timeline: Timeline, range: Range): string {
  const [from, to] = [momentAt(timeline, range.fromMs), momentAt(timeline, range.toMs)];
  return `${date(from)} ${clock(from)} to ${date(to) === date(from) ? "" : `${date(to)} `}${clock(to)} UTC`;
}

export interface Tick {
  offsetMs: number;
  label: string;
}

/** At most `most` round times within the range. */
export function ticks(timeline: Timeline, range: Range, most: number): Tick[] {
  const leastMs = lengthOf(range) / most;
  const stepMs = STEPS_MS.find((step) => step >= leastMs) ?? Math.ceil(leastMs / DAY) * DAY;
  const precision = stepMs < SECOND ? "milliseconds" : stepMs < MINUTE ? "seconds" : "minutes";
  const startMs = momentAt(timeline, 0).epochMs;
  const firstMs = Math.ceil((startMs + range.fromMs) / stepMs) * stepMs - startMs;
  return Array.from({ length: Math.floor((range.toMs - firstMs) / stepMs) + 1 }, (_, index) => {
    const offsetMs = firstMs + index * stepMs;
    const moment = momentAt(timeline, offsetMs);
    return { offsetMs, label: moment.epochMs % DAY === 0 ? date(moment) : clock(moment, precision) };
  });
}
