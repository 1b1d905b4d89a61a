import { html, type TemplateResult } from "lit";
import type { Timeline } from "../../engine/index.ts";
import { duration } from "../format.ts";
import { stampAt, type Tick } from "./axis.ts";
import { type Lane, LOOKS, type Mark, spanExtent } from "./lanes.ts";
import { fractionAt, lengthOf, overlaps, type Range } from "./range.ts";

const CHARACTER_PX = 8;
const TIP_LENGTH = 320;
const WINDOWS = { upgrade: "Upgrade window", "machine-config": "Machine-config window" };

/** The style that puts a stretch of time on a track showing the range. */
export function place(range: Range, { fromMs, toMs }: Range): string {
  const left = Math.max(fractionAt(range, fromMs), 0);
  return `left:${left * 100}%;width:${(Math.min(fractionAt(range, toMs), 1) - left) * 100}%`;
}

const at = (range: Range, { offsetMs }: Tick) => `left:${fractionAt(range, offsetMs) * 100}%`;

export function windowsOf({ spans, durationMs }: Timeline) {
  return spans
    .filter(({ kind }) => kind in WINDOWS)
    .map((span) => ({ kind: span.kind, ...spanExtent(span, durationMs) }));
}

/** A label that the one before it would run into, or the right edge would cut, is left out. */
export function axisLabels(range: Range, ticks: Tick[], widthPx: number): TemplateResult[] {
  let takenPx = 0;
  return ticks.flatMap((tick) => {
    const leftPx = fractionAt(range, tick.offsetMs) * widthPx;
    const rightPx = leftPx + tick.label.length * CHARACTER_PX;
    if (leftPx < takenPx || rightPx >= widthPx) return [];
    takenPx = rightPx;
    return html`<span .style=${at(range, tick)}>${tick.label}</span>`;
  });
}

export function backdrop(timeline: Timeline, range: Range, ticks: Tick[], selection: Range | undefined) {
  const windows = windowsOf(timeline).filter((window) => overlaps(window, range));
  return html`<div class="backdrop">
    ${windows.map((window) => html`<i class="window ${window.kind}" .style=${place(range, window)}></i>`)}
    ${ticks.map((tick) => html`<i class="gridline" .style=${at(range, tick)}></i>`)}
    ${selection && html`<i class="selection" .style=${place(range, selection)}></i>`}
  </div>`;
}

export function describeMark(timeline: Timeline, lane: Lane, mark: Mark): TemplateResult {
  const lasted = mark.endless ? "end not shown" : lengthOf(mark) && duration(lengthOf(mark));
  const facts = [`${stampAt(timeline, mark.fromMs)} UTC`, lasted, mark.role].filter(Boolean);
  const message = mark.message ?? "";
  return html`<b>${lane.name}: ${mark.label}</b>
    <span class="muted">${facts.join(" · ")}</span>
    <span class="log-text">${message.slice(0, TIP_LENGTH)}${message.length > TIP_LENGTH ? "…" : ""}</span>`;
}

/** Explains only what is drawn. */
export function legend(timeline: Timeline, lanes: Lane[]): TemplateResult {
  const looks = new Set<string>(windowsOf(timeline).map(({ kind }) => kind));
  for (const { marks } of lanes) for (const { look } of marks) looks.add(look);
  const keys = (names: Record<string, string>, shape: string) =>
    Object.entries(names)
      .filter(([look]) => looks.has(look))
      .map(([look, name]) => html`<li><i class="${shape} ${look}"></i>${name}</li>`);
  return html`<ul class="row legend">${keys(LOOKS, "mark")}${keys(WINDOWS, "window")}</ul>`;
}
