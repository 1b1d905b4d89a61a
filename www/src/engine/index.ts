/** Everything that the element and the site may ask of the Rust core. */

import type { Cause, Condition, Culprit, Outcome, Report, UpgradeState } from "../generated/types.ts";

export type * from "../generated/types.ts";

/** Log text, a file, a link, or a file under a name of the caller's choice, such as its path in a dropped folder. */
export type Input = string | Blob | URL | { name: string; blob: Blob };

export type ErrorKind =
  "needs-login" | "not-found" | "unreachable" | "bad-input" | "bad-pattern" | "crashed" | "unsupported";

/** What every promise of the engine rejects with. */
export declare class ProwlensError extends Error {
  readonly kind: ErrorKind;
  /** What to do about it. */
  readonly advice: string;
}

export type WorkStatus = "running" | "done" | "cancelled" | "failed";

export interface Artifact {
  /** Its name in the report's `source` fields. */
  name: string;
  /** As stored, so perhaps compressed: `bytesRead` can exceed it. */
  size: number | null;
  bytesRead: number;
  /** `available` ones were listed but not chosen, and can be given to `load`. */
  state: "available" | "queued" | "reading" | "retrying" | "done" | "failed" | "cancelled";
  problem: string | null;
}

export interface RunInfo {
  job: string;
  buildId: string;
  /** The run's page in Prow. */
  url: string;
  /** A link for `startRuns`: the other runs of its job. */
  historyUrl: string | null;
  running: boolean;
  /** An aggregated job: give its link to `startRuns`. */
  aggregated: boolean;
}

export interface AnalysisState {
  status: WorkStatus;
  /** Provisional unless the status is `done`. The same object until a newer report comes. */
  report: Report | null;
  error: ProwlensError | null;
  artifacts: Artifact[];
  run: RunInfo | null;
  /** A saved report was reopened, so there is no text to view. */
  reopened: boolean;
}

export interface Options<State> {
  /** The storage endpoint, for mirrors. */
  storage?: string | undefined;
  onChange(state: State): void;
}

export interface Analysis {
  readonly state: AnalysisState;
  /** Stops reading, and keeps the report of what was read. */
  cancel(): void;
  /** Cancels, and frees what the worker holds. No change is reported after it. */
  dispose(): void;
  /** Adds an available, failed or cancelled artifact. The status goes back to `running`. */
  load(artifact: string): void;
  /** Indexes a source on first use. Rejects with `not-found` when its text is not held. */
  open(source: string): Promise<SourceText>;
  export(format: "markdown" | "jira" | "csv" | "json", options?: ExportOptions): Promise<Blob>;
  /** Prefilled searches of CI and bugs for a finding, by its index. */
  searchLinks(finding: number): Promise<{ label: string; url: string }[]>;
  spyglassLink(source: string, line: number): Promise<string | null>;
  /** Compares with a passing run: the given one, or else the latest that passed in this run's job. */
  compare(passing?: Input[]): Promise<Comparison>;
}

export interface ExportOptions {
  /** Masks secrets. True unless told otherwise. */
  redact?: boolean;
  /** The index of the finding that a bug report is about. */
  finding?: number;
  /** The address of this analysis, to put in a bug report. */
  link?: string;
}

/**
 * A source as rows of bounded length, counted from 0. A line takes several rows when it is longer than 1,000 bytes or,
 * in XML, holds escaped line breaks, so a viewer needs no special case for either.
 */
export interface SourceText {
  readonly rows: number;
  readonly lines: number;
  /** Why the text stops short, if it does. */
  readonly problem: string | null;
  /** With a query, its matches come as spans of their own. */
  read(from: number, count: number, query?: Query): Promise<Row[]>;
  /** The row where a line, counted from 1, starts, or where the quote starts within it. */
  locate(line: number, quote?: string): Promise<number>;
  /** The nearest matching row at or after (or before) a row, wrapping round. A newer search ends this one with null. */
  search(query: Query, from: number, direction: "forward" | "backward"): Promise<Match | null>;
}

export interface Query {
  pattern: string;
  regex: boolean;
  caseSensitive: boolean;
}

export interface Match {
  row: number;
  /** Its place among the matching rows, from 0. */
  index: number;
  total: number;
}

export interface Row {
  line: number;
  /** It goes on from the row before, in the same line. */
  continued: boolean;
  /** `color` is one of the 16 ANSI colours. */
  spans: { text: string; color: number | null; bold: boolean; matched: boolean }[];
}

/** Analyses the inputs as one incident. One saved report among them is reopened instead. */
export declare function startAnalysis(inputs: Input[], options: Options<AnalysisState>): Analysis;

export interface FoundLinks {
  /** The text is nothing but links, so they are to be opened and not merely offered. */
  only: boolean;
  links: { url: string; kind: "run" | "history" | "file"; label: string }[];
}

export declare function findLinks(text: string): Promise<FoundLinks>;

/** A link to a run, a history or an aggregated job, or the files of one run. */
export type RunInput = URL | { name: string; files: Input[] };

export interface RunRow {
  /** The folder's name, or the run's link, which `startAnalysis` takes. */
  run: string;
  label: string;
  state: "queued" | "done" | "error";
  error: string | null;
  started: string | null;
  from: string | null;
  to: string | null;
  outcome: Outcome;
  upgrade: UpgradeState;
  cause: Cause | null;
  culprit: Culprit | null;
  title: string;
  signature: string | null;
}

export interface RunGroup {
  signature: string;
  title: string;
  /** CI's own failure, not the product's. */
  infrastructure: boolean;
  /** The `run` of each of its rows. */
  runs: string[];
  firstSeen: string | null;
  lastSeen: string | null;
}

export interface RunsState {
  status: WorkStatus;
  error: ProwlensError | null;
  rows: RunRow[];
  groups: RunGroup[];
}

export interface Runs {
  readonly state: RunsState;
  cancel(): void;
  dispose(): void;
  markdown(): Promise<string>;
}

/** Analyses each run by itself. `limit` is how many of a history's latest runs to take: 20 unless told. */
export declare function startRuns(inputs: RunInput[], options: Options<RunsState> & { limit?: number }): Runs;

export interface Comparison {
  /** The passing run's link or name. */
  passing: string;
  /** The failed run's bad conditions, and whether the passing run has them too. */
  conditions: (Pick<Condition, "kind" | "name" | "type" | "status" | "reason"> & { routine: boolean })[];
  slowOperators: { name: string; durationMs: number; passingDurationMs: number }[];
}

/** Starts loading the core, so that the first analysis need not wait for it. */
export declare function warmUp(): void;
