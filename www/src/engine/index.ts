/** Everything that the element and the site may ask of the Rust core. */

import type { Cause, Condition, Culprit, FoundLink, Outcome, UpgradeState } from "../generated/types.ts";
import { Analysis, type AnalysisOptions } from "./analysis.ts";
import type { ProwlensError } from "./errors.ts";
import type { Input } from "./inputs.ts";
import { pooledChannel } from "./pool.ts";
import { Remote } from "./remote.ts";
import type { Options, WorkStatus } from "./work.ts";

export type * from "../generated/types.ts";
export type { Analysis, AnalysisState, ExportOptions } from "./analysis.ts";
export type { Artifact } from "./artifacts.ts";
export { type ErrorKind, ProwlensError } from "./errors.ts";
export type { Input } from "./inputs.ts";
export type { SourceText } from "./text.ts";
export type { WorkStatus } from "./work.ts";

/** Analyses the inputs as one incident. A saved report, given alone, is reopened instead. */
export function startAnalysis(inputs: Input[], options: AnalysisOptions): Analysis {
  return new Analysis(pooledChannel, inputs, options);
}

export interface FoundLinks {
  /** The text is nothing but links, so they are to be opened and not merely offered. */
  only: boolean;
  links: FoundLink[];
}

export function findLinks(text: string): Promise<FoundLinks> {
  const tools = new Remote(pooledChannel(), "Tools");
  return tools.call("findLinks", text).finally(() => tools.free());
}

/** Starts loading the core, so that the first analysis need not wait for it. */
export function warmUp(): void {
  pooledChannel();
}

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
export function startRuns(_inputs: RunInput[], _options: Options<RunsState> & { limit?: number }): Runs {
  throw new Error("Lists of runs are not built yet.");
}

export interface Comparison {
  /** The passing run's link or name. */
  passing: string;
  /** The failed run's bad conditions, and whether the passing run has them too. */
  conditions: (Pick<Condition, "kind" | "name" | "type" | "status" | "reason"> & { routine: boolean })[];
  slowOperators: { name: string; durationMs: number; passingDurationMs: number }[];
}
