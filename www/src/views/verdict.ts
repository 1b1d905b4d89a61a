import { html, nothing } from "lit";
import type { Evidence, Finding, NextStep, UpgradeState, Warning } from "../engine/index.ts";
import { copyButton } from "./copy-button.ts";
import { fold } from "./fold.ts";
import { count, words } from "./format.ts";
import { icon } from "./icons.ts";
import { capped, cite, linkButton, longText, OUTCOMES, pill } from "./parts.ts";
import type { Scene } from "./scene.ts";
import { hasText } from "./sources.ts";

const QUOTE_FOLD = 340;
const FIRST_QUOTES = 3;
const FEW_VICTIMS = 12;

const UPGRADE_STATES: Record<UpgradeState, string> = {
  "not-started": "Upgrade not started",
  "in-progress": "Upgrade in progress",
  stuck: "Upgrade stuck",
  completed: "Upgrade completed",
  "rolled-back": "Upgrade rolled back",
  unknown: "",
};

function quotes(scene: Scene, evidence: Evidence[]) {
  const all = evidence.map(
    (item) => html`<figure class="quote">
      <blockquote>${longText(item.quote, QUOTE_FOLD)}</blockquote>
      <figcaption>${cite(scene, item)}</figcaption>
    </figure>`,
  );
  const rest = all.slice(FIRST_QUOTES);
  return rest.length > 1 ? [all.slice(0, FIRST_QUOTES), fold(count(rest.length, "more quote"), nothing, rest)] : all;
}

/** Opens the artifact if it was read, or loads it if the run has it. */
function artifactHint(scene: Scene, pathEnd: string) {
  const isIt = ({ name }: { name: string }) => `/${name}`.endsWith(`/${pathEnd}`);
  const read = scene.report.sources.filter(hasText).find(isIt);
  if (read) return cite(scene, { source: read.name, line: 1 }, `Open ${pathEnd}`);
  const listed = scene.analysis.state.artifacts.find((artifact) => artifact.state === "available" && isIt(artifact));
  if (listed) return linkButton(`Add ${pathEnd} to the analysis`, () => scene.analysis.load(listed.name));
  return html`In a Prow run: <code>${pathEnd}</code>`;
}

function step(scene: Scene, { text, command, artifact }: NextStep) {
  return html`<p>${text}</p>
    ${command && html`<div class="command"><code>${command}</code>${copyButton("Copy command", () => command, "quiet")}</div>`}
    ${artifact && html`<p class="note">${artifactHint(scene, artifact)}</p>`}`;
}

function proofAndSteps(scene: Scene, evidence: Evidence[], nextSteps: NextStep[]) {
  if (!evidence.length && !nextSteps.length) return nothing;
  const steps = html`<ol class="steps">${nextSteps.map((next) => html`<li>${step(scene, next)}</li>`)}</ol>`;
  return html`<div class="columns">
    ${evidence.length ? html`<div class="stack"><h3>Evidence</h3>${quotes(scene, evidence)}</div>` : nothing}
    ${nextSteps.length ? html`<div class="stack"><h3>What to do next</h3>${steps}</div>` : nothing}
  </div>`;
}

function chain({ chain: links, victims }: Finding) {
  const items = links.map(
    ({ kind, name, state }, index) => html`<li>
      ${index ? icon("right") : nothing}
      <div><small>${index ? words(kind) : `Cause · ${kind}`}</small><b title=${name}>${name}</b><span>${state}</span></div>
    </li>`,
  );
  const others = victims.length - FEW_VICTIMS;
  return html`${links.length > 1 ? html`<ol class="chain" aria-label="From cause to symptom">${items}</ol>` : nothing}
    ${
      victims.length
        ? html`<p class="row victims"><span class="muted">Victims, not causes:</span>
            ${victims.slice(0, FEW_VICTIMS).map(({ name }) => html`<span class="tag">${name}</span>`)}
            ${others > 0 ? `and ${others} more` : nothing}</p>`
        : nothing
    }`;
}

export function verdictCard(scene: Scene, provisional: boolean, actions: unknown, shortcuts: unknown) {
  const { verdict, findings } = scene.report;
  const [tone, outcome] = OUTCOMES[verdict.outcome];
  const upgrade = verdict.upgrade !== verdict.outcome && UPGRADE_STATES[verdict.upgrade];
  const [first] = findings;
  return html`<section class="card verdict stack ${tone}" aria-label="Verdict">
    <div class="row">
      ${pill(tone, outcome)}
      ${upgrade ? html`<span class="tag">${upgrade}</span>` : nothing}
      ${verdict.cause && html`<span class="tag">${words(verdict.confidence)} confidence</span>`}
      ${provisional ? pill("busy", "Provisional") : nothing}
      <div class="row push">${actions}</div>
    </div>
    <h2>${verdict.title}</h2>
    <p class="summary">${verdict.summary}</p>
    ${first && chain(first)}
    ${proofAndSteps(scene, verdict.evidence, verdict.nextSteps)}
    ${verdict.missing && html`<div class="callout"><h3>What is missing</h3>${step(scene, verdict.missing)}</div>`}
    ${first ? html`<div class="row">${owner(first)}${shortcuts}</div>` : nothing}
  </section>`;
}

function owner({ component, signature }: Finding) {
  return html`<p class="note">Bug component: <b>${component}</b> · Signature: <code>${signature}</code></p>`;
}

function finding(scene: Scene, item: Finding) {
  const body = html`<p class="summary">${item.summary}</p>
    ${chain(item)} ${proofAndSteps(scene, item.evidence, item.nextSteps)} ${owner(item)}`;
  return fold(item.title, `${words(item.confidence)} confidence`, body);
}

function warning(scene: Scene, { summary, evidence }: Warning) {
  return html`<li class="warning">${icon("warn")}<p>${summary} ${evidence[0] && cite(scene, evidence[0])}</p></li>`;
}

export function furtherFindings(scene: Scene) {
  const { findings, warnings } = scene.report;
  const further = findings.slice(1);
  if (!further.length && !warnings.length) return nothing;
  const list = capped(warnings, (shown) => html`<ul class="stack">${shown.map((item) => warning(scene, item))}</ul>`);
  return html`<section class="card" aria-labelledby="further">
    <h2 id="further">Also found</h2>
    ${capped(further, (shown) => shown.map((item) => finding(scene, item)))}
    ${warnings.length ? fold(count(warnings.length, "warning"), "Worth knowing, but no failure", list, !findings.length) : nothing}
  </section>`;
}
