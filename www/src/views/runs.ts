import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { ListedRun, RunGroup, Runs } from "../engine/index.ts";
import { copyButton } from "./copy-button.ts";
import { count, dateTime, words } from "./format.ts";
import { versions } from "./overview.ts";
import { failure, OUTCOMES, status, type Tone, working } from "./parts.ts";
import type { ViewState } from "./scene.ts";
import { fieldValue } from "./view.ts";

export const RUN_LIMITS = [20, 50, 100, 200];

export interface RunsScene {
  runs: Runs;
  /** How many of a history's latest runs are taken. Absent when the runs were named one by one. */
  limit: number | undefined;
  change(patch: ViewState): void;
  retry(): void;
}

function outcomeOf(row: ListedRun, isRunning: boolean): [Tone, string] {
  if (row.state === "queued") return isRunning ? ["pending", "Waiting"] : ["unknown", "Cancelled"];
  return row.state === "error" ? ["warn", "Not read"] : OUTCOMES[row.outcome];
}

/** One cell a run, oldest first. A row of the table does the same by keyboard. */
function strip(scene: RunsScene, inTimeOrder: ListedRun[], group: RunGroup) {
  const members = new Set(group.rows.map((index) => inTimeOrder[index]?.run));
  const cell = (row: ListedRun) => {
    const look = members.has(row.run) ? "hit" : row.state === "done" ? row.outcome : "unknown";
    return html`<i class=${look} title="${row.label}: ${row.title}" @click=${() => scene.change({ run: row.run })}></i>`;
  };
  const places = inTimeOrder.flatMap(({ run }, index) => (members.has(run) ? index + 1 : []));
  return html`<div class="strip" role="img" aria-label="Runs ${places.join(", ")} of ${inTimeOrder.length}, oldest first">
    ${inTimeOrder.map(cell)}
  </div>`;
}

function groups(scene: RunsScene, heading: string, some: RunGroup[]) {
  if (!some.length) return nothing;
  const inTimeOrder = scene.runs.state.rows;
  const seen = ({ firstSeen, lastSeen }: RunGroup) => {
    if (!firstSeen || !lastSeen) return nothing;
    return firstSeen === lastSeen
      ? ` · Seen ${dateTime(firstSeen)} UTC`
      : ` · First seen ${dateTime(firstSeen)}, last seen ${dateTime(lastSeen)} UTC`;
  };
  const item = (group: RunGroup) => html`<li>
    <b class="tally">${group.count}×</b>
    <div><b>${group.title}</b><p class="note"><code>${group.signature}</code>${seen(group)}</p></div>
    ${strip(scene, inTimeOrder, group)}
  </li>`;
  return html`<h3>${heading}</h3><ul class="groups" aria-label=${heading}>${some.map(item)}</ul>`;
}

export function runsHeadline(rows: ListedRun[]): string {
  return `${rows.filter(({ outcome }) => outcome === "failed").length} of ${count(rows.length, "run")} failed`;
}

function summary(scene: RunsScene) {
  const { rows, groups: all, ...runs } = scene.runs.state;
  const ofCi = all.filter((group) => group.ci);
  const tallies: [Tone, number, string][] = [
    ["bad", runs.productFailures, "failed in the product"],
    ["warn", runs.ciFailures, "failed in CI itself"],
    ["good", runs.passed, "passed"],
    ["busy", runs.running, "still running"],
    ["unknown", runs.unknown, "unknown or not read"],
  ];
  return html`<section class="card verdict stack" aria-label="Summary of the runs">
    <div class="row">
      <h2>${runsHeadline(rows)}</h2>
      <div class="row push">
        ${
          scene.limit &&
          html`<select class="field" aria-label="How many runs" @change=${(event: Event) => scene.change({ limit: fieldValue(event) })}>
            ${RUN_LIMITS.map((limit) => html`<option value=${limit} .selected=${limit === scene.limit}>Latest ${limit}</option>`)}
          </select>`
        }
        ${copyButton("Copy as Markdown", () => scene.runs.markdown())}
      </div>
    </div>
    <p class="row choices">${tallies.filter(([, runs]) => runs).map(([tone, runs, text]) => status(tone, `${runs} ${text}`))}</p>
    ${groups(
      scene,
      "Failures of the product",
      all.filter((group) => !group.ci),
    )}
    ${groups(scene, "Failures of CI itself", ofCi)}
    ${
      all.length
        ? html`<ul class="row legend strip-legend">
            <li>Oldest run first:</li><li><i class="hit"></i>This failure</li><li><i class="failed"></i>Another failure</li>
            <li><i class="succeeded"></i>Passed</li><li><i></i>Not known</li>
          </ul>`
        : nothing
    }
  </section>`;
}

function runRow(scene: RunsScene, row: ListedRun) {
  return html`<tr @click=${() => scene.change({ run: row.run })}>
    <td><button type="button" class="link" data-run=${row.run}>${row.label}</button></td>
    <td>${row.started && dateTime(row.started)}</td>
    <td>${versions(row)}</td>
    <td>${status(...outcomeOf(row, scene.runs.state.status === "running"))}</td>
    <td>${row.upgrade === "unknown" ? nothing : words(row.upgrade)}</td>
    <td>${row.outcome === "succeeded" ? nothing : row.title}</td>
  </tr>`;
}

export function runsView(scene: RunsScene) {
  const { runs } = scene;
  const { rows, status, error } = runs.state;
  const finished = rows.filter(({ state }) => state !== "queued").length;
  const text = rows.length ? `Read ${finished} of ${count(rows.length, "run")}` : "Listing the runs…";
  const headings = ["Run", "Started (UTC)", "Versions", "Outcome", "Upgrade", "Cause and culprit"];
  return html`${status === "running" ? working(text, finished / rows.length || undefined, () => runs.cancel()) : nothing}
    ${status === "cancelled" ? html`<p class="callout">Cancelled after ${count(finished, "run")}. <button type="button" class="link" @click=${scene.retry}>Start again</button></p>` : nothing}
    ${error && failure(error, scene.retry)}
    ${
      rows.length
        ? html`${summary(scene)}
          <section class="card" aria-labelledby="runs">
            <h2 id="runs">Runs</h2>
            <div class="scroller">
              <table class="runs" aria-labelledby="runs">
                <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
                <tbody>${repeat(
                  rows.toReversed(),
                  ({ run }) => run,
                  (row) => runRow(scene, row),
                )}</tbody>
              </table>
            </div>
          </section>`
        : nothing
    }`;
}
