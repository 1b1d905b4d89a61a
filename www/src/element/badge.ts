import { html } from "lit";
import type { AnalysisState, ProwlensError, RunsState } from "../engine/index.ts";
import { icon } from "../views/icons.ts";
import { OUTCOMES, type Tone } from "../views/parts.ts";
import { runsHeadline } from "../views/runs.ts";

function describe(
  state: AnalysisState | RunsState | undefined,
  error: ProwlensError | undefined | null,
): [Tone, string, string?] {
  if (error) return ["warn", error.message, error.advice];
  if (!state || state.status === "running") return ["pending", "Analysing…"];
  if (state.status === "cancelled") return ["unknown", "Cancelled"];
  if ("rows" in state)
    return [state.groups.length ? "bad" : state.passed ? "good" : "unknown", runsHeadline(state.rows)];
  if (!state.report) return ["unknown", "No report"];
  const { outcome, title, summary } = state.report.verdict;
  const [tone, word] = OUTCOMES[outcome];
  return [tone, `${word}: ${title}`, summary];
}

export function badge(state: AnalysisState | RunsState | undefined, error: ProwlensError | undefined) {
  const [tone, text, detail = text] = describe(state, error ?? state?.error);
  return html`<span part="badge" class="pill badge ${tone}" title=${detail}>${icon(tone)}<span>${text}</span></span>`;
}
