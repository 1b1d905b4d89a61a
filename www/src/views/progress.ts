import { html, nothing, type TemplateResult } from "lit";
import type { AnalysisState, RunsState } from "../engine/index.ts";
import { count, size } from "./format.ts";

const UNFINISHED = ["queued", "reading", "retrying"];

/** Counts the sources of an analysis, or the runs of a list. */
export function progressOf(work: AnalysisState | RunsState): { done: number; total: number; bytes: number } {
  const parts = "rows" in work ? work.rows : work.artifacts.filter(({ state }) => state !== "available");
  return {
    done: parts.filter(({ state }) => !UNFINISHED.includes(state)).length,
    total: parts.length,
    bytes: parts.reduce((sum, part) => sum + ("bytesRead" in part ? part.bytesRead : 0), 0),
  };
}

/** The shares of the sources being read, so that the bar moves within one large file. */
function partlyRead({ artifacts }: AnalysisState): number {
  return artifacts.reduce(
    (sum, { state, size, bytesRead }) => sum + (state === "reading" && size ? Math.min(bytesRead / size, 1) : 0),
    0,
  );
}

/** With no work yet, the core is still loading. */
export function progressBar(work: AnalysisState | RunsState | undefined, cancel: () => void): TemplateResult {
  const { done, total, bytes } = work ? progressOf(work) : { done: 0, total: 0, bytes: 0 };
  const isAnalysis = work && "artifacts" in work;
  const fraction = (done + (isAnalysis ? partlyRead(work) : 0)) / total;
  const text = `Read ${done} of ${isAnalysis ? `${count(total, "source")} · ${size(bytes)}` : count(total, "run")}`;
  return html`<div class="row working">
    <progress aria-label="Progress" value=${fraction || nothing}></progress>
    <span class="muted">${total ? text : "Starting…"}</span>
    <button type="button" class="button push" @click=${cancel}>Cancel</button>
  </div>`;
}
