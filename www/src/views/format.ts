export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = [
  [DAY, "d"],
  [HOUR, "h"],
  [MINUTE, "min"],
  [SECOND, "s"],
] as const;

/** At most two units: "318 ms", "4 min 2 s", "2 h". */
export function duration(ms: number): string {
  if (ms < SECOND) return `${Math.round(ms)} ms`;
  const largest = UNITS.findIndex(([size]) => ms >= size);
  let rest = ms;
  return UNITS.slice(largest, largest + 2)
    .flatMap(([size, unit]) => {
      const whole = Math.floor(rest / size);
      rest %= size;
      return whole ? `${whole} ${unit}` : [];
    })
    .join(" ");
}

export interface Moment {
  epochMs: number;
  hasYear: boolean;
}

/** A time with no year is placed in a leap year, for arithmetic only. */
export function parseTime(time: string): Moment {
  const hasYear = !time.startsWith("--");
  return { epochMs: Date.parse(hasYear ? time : `2000${time.slice(1)}`), hasYear };
}

const monthAndDay = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

export function date({ epochMs, hasYear }: Moment): string {
  return hasYear ? new Date(epochMs).toISOString().slice(0, 10) : monthAndDay.format(epochMs);
}

const CLOCK_LENGTH = { minutes: 5, seconds: 8, milliseconds: 12 };

export function clock({ epochMs }: Moment, precision: keyof typeof CLOCK_LENGTH = "seconds"): string {
  return new Date(epochMs).toISOString().slice(11, 11 + CLOCK_LENGTH[precision]);
}

export function dateTime(time: string): string {
  const moment = parseTime(time);
  return `${date(moment)} ${clock(moment, "minutes")}`;
}

export const number = (value: number): string => value.toLocaleString("en-US");

export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export function size(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** "not-ready" becomes "Not ready". */
export const words = (id: string): string => id.charAt(0).toUpperCase() + id.slice(1).replaceAll("-", " ");

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
