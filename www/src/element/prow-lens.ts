import { html, LitElement, nothing, type PropertyValues, unsafeCSS } from "lit";
import { keyed } from "lit/directives/keyed.js";
import {
  type Analysis,
  type AnalysisState,
  type Input,
  type ProwlensError,
  type Report,
  type RunInput,
  type Runs,
  type RunsState,
  startAnalysis,
  startRuns,
} from "../engine/index.ts";
import styles from "../styles/element.css?inline";
import "../views/analysis.ts";
import type { Surroundings } from "../views/analysis.ts";
import { icon } from "../views/icons.ts";
import { Latest } from "../views/latest.ts";
import { failure } from "../views/parts.ts";
import { RUN_LIMITS, runsView } from "../views/runs.ts";
import type { ViewState } from "../views/scene.ts";
import { badge } from "./badge.ts";
import { Slot } from "./slot.ts";
import { type Folder, inputsOfRun, type Subject, subjectOfInput, subjectOfLinks } from "./subject.ts";

/** How the site keeps the view in its URL. No other host sets it. */
export interface Navigation {
  /** `isNewPage` is true for a step that Back should undo. */
  record(state: ViewState, isNewPage: boolean): void;
  linkTo(run: string): string;
}

export class ProwLens extends LitElement {
  static override styles = unsafeCSS(styles);
  static override properties = {
    src: {},
    view: { reflect: true },
    theme: { reflect: true },
    storage: {},
    input: { attribute: false },
    viewState: { attribute: false },
  };

  /** A link. Several, or one to a job's history, list many runs. */
  declare src: string | null | undefined;
  /** Text or files. Of `src` and `input`, the one set last is shown. */
  declare input: Input | (Input | Folder)[] | null | undefined;
  declare view: "badge" | "verdict" | "table" | "full" | undefined;
  declare theme: "auto" | "light" | "dark" | undefined;
  /** The storage endpoint, for mirrors. */
  declare storage: string | null | undefined;
  /** @internal */
  declare viewState: ViewState;
  /** @internal */
  declare navigation: Navigation | undefined;

  private request: (() => Promise<Subject>) | undefined;
  private readonly subject = new Latest<Subject>(this);
  /** The element's own incident, the list of runs, and the run opened from it. Each outlives a visit to the next. */
  private readonly own = new Slot<Analysis>();
  private readonly list = new Slot<Runs>();
  private readonly opened = new Slot<Analysis>();
  private announced: unknown;

  constructor() {
    super();
    this.viewState = {};
  }

  /** The finished report of the analysis on show. */
  get report(): Report | null {
    return this.analysis?.state.status === "done" ? this.analysis.state.report : null;
  }

  /** Stops reading, and keeps what was read. */
  cancel(): void {
    if (!this.subject.value) this.request = undefined;
    for (const slot of [this.own, this.list, this.opened]) slot.work?.cancel();
    this.requestUpdate();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const slot of [this.own, this.list, this.opened]) slot.clear();
  }

  private get analysis(): Analysis | undefined {
    return this.opened.work ?? (this.listed ? undefined : this.own.work);
  }

  /** The runs to list: those that the reader asked for, those given, or those that an aggregated job stands for. */
  private get listed(): { runs: RunInput[]; isHistory: boolean } | undefined {
    const subject = this.subject.value;
    const history = subject && URL.parse(this.viewState.list ?? "");
    if (history) return { runs: [history], isHistory: true };
    if (subject && "runs" in subject) return subject;
    const run = this.own.work?.state.run;
    return run?.aggregated ? { runs: [new URL(run.url)], isHistory: false } : undefined;
  }

  private get limit(): number | undefined {
    return RUN_LIMITS.find((limit) => String(limit) === this.viewState.limit) ?? RUN_LIMITS[0];
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("src") || changed.has("input")) {
      const { src, input } = this;
      const takesInput = input !== undefined && input !== null && (changed.has("input") || !src);
      this.request = takesInput ? async () => subjectOfInput(input) : src ? () => subjectOfLinks(src) : undefined;
      if (!changed.has("viewState")) this.viewState = {};
    }
    if (this.isConnected) this.startWantedWork();
  }

  private startWantedWork(): void {
    this.subject.follow([this.request], () => this.request?.());
    const subject = this.subject.value;
    const storage = this.storage || undefined;
    const options = { storage, onChange: (state: AnalysisState | RunsState) => this.onWorkChange(state) };
    const { run, list } = this.viewState;
    const small = this.view === "badge";
    this.own.follow([subject, storage, small], () =>
      subject && "incident" in subject ? startAnalysis(subject.incident, { ...options, small }) : undefined,
    );
    const { listed, limit } = this;
    this.list.follow(
      [subject, storage, list, limit, !listed],
      () => listed && startRuns(listed.runs, { ...options, limit }),
    );
    this.opened.follow([subject, storage, run], () =>
      subject && run ? startAnalysis(inputsOfRun(subject, run), options) : undefined,
    );
  }

  private onWorkChange(state: AnalysisState | RunsState): void {
    this.requestUpdate();
    if (state.status !== "running") return;
    const parts = "rows" in state ? state.rows : state.artifacts.filter((artifact) => artifact.state !== "available");
    const done = parts.filter((part) => !["queued", "reading", "retrying"].includes(part.state)).length;
    const bytes = parts.reduce((sum, part) => sum + ("bytesRead" in part ? part.bytesRead : 0), 0);
    this.emit("progress", { done, total: parts.length, bytes });
  }

  private emit(name: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(`prowlens-${name}`, { detail, bubbles: true, composed: true }));
  }

  protected override updated(changed: PropertyValues): void {
    const error: ProwlensError | null | undefined =
      this.subject.error ?? (this.analysis ?? this.list.work)?.state.error;
    const news = error ?? this.report;
    if (news && news !== this.announced) {
      this.announced = news;
      if (error) this.emit("error", { kind: error.kind, message: error.message, advice: error.advice });
      else this.emit("report", news);
    }
    const before: ViewState | undefined = changed.get("viewState");
    if (before && (before.run !== this.viewState.run || before.list !== this.viewState.list))
      this.moveFocus(before.run);
  }

  /** What was clicked has left the page: go to the row just left, or else to the way back. */
  private moveFocus(leftRun: string | undefined): void {
    const row = leftRun && this.renderRoot.querySelector<HTMLElement>(`[data-run="${CSS.escape(leftRun)}"]`);
    (row || this.renderRoot.querySelector<HTMLElement>(".back"))?.focus();
  }

  private readonly change = (patch: ViewState): void => {
    const { list, limit } = this.viewState;
    const isNewPage = "run" in patch || "list" in patch;
    this.viewState = { ...(isNewPage ? { list, limit } : this.viewState), ...patch };
    this.navigation?.record(this.viewState, isNewPage);
  };

  private restart(slot: { clear(): void }): void {
    slot.clear();
    this.requestUpdate();
  }

  private renderAnalysis(analysis: Analysis) {
    const runUrl = analysis.state.run?.url;
    const around: Surroundings = {
      view: this.view === "verdict" || this.view === "table" ? this.view : "full",
      state: this.viewState,
      change: this.change,
      retry: () => this.restart(this.opened.work ? this.opened : this.own),
      passingRuns: this.list.work?.state.rows.filter(({ outcome }) => outcome === "succeeded") ?? [],
      inputsOf: (run) => inputsOfRun(this.subject.value, run),
      link: runUrl && this.navigation?.linkTo(runUrl),
    };
    return keyed(
      analysis,
      html`<prowlens-analysis .analysis=${analysis} .state=${{ ...analysis.state }} .around=${around}></prowlens-analysis>`,
    );
  }

  private renderBack() {
    const { run, list } = this.viewState;
    if (!run && !list) return nothing;
    const row = this.list.work?.state.rows.find((row) => row.run === run);
    return html`<div class="row">
      <button type="button" class="button back" @click=${() => this.change(run ? { run: undefined } : { list: undefined })}>
        ${icon("left")}${run ? "All runs" : "Back to the run"}
      </button>
      <b>${row?.label}</b>
    </div>`;
  }

  private renderWork() {
    const { analysis, change } = this;
    const runs = this.list.work;
    if (this.subject.error) return failure(this.subject.error, () => this.restart(this.subject));
    if (analysis) return this.renderAnalysis(analysis);
    const limit = this.listed?.isHistory ? this.limit : undefined;
    return runs && runsView({ runs, limit, change, retry: () => this.restart(this.list) });
  }

  override render() {
    if (!this.request) return nothing;
    if (this.view === "badge") return badge((this.analysis ?? this.list.work)?.state, this.subject.error);
    return html`<div class="lens">
      ${this.renderBack()} ${this.renderWork()}
      <p class="visually-hidden" aria-live="polite">${this.report ? "The analysis is finished." : ""}</p>
    </div>`;
  }
}
