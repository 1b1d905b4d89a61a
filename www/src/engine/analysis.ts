import type {
  Comparison,
  Condition,
  Format,
  Member,
  Report,
  RunInfo,
  RunRow,
  SearchLink,
  Span,
} from "../generated/types.ts";
import { type Artifact, Artifacts } from "./artifacts.ts";
import { Browser } from "./browser.ts";
import { ProwlensError } from "./errors.ts";
import { helpersOf } from "./helpers.ts";
import { type Input, type SortedInputs, sortInputs } from "./inputs.ts";
import { relayFor } from "./relay.ts";
import { type Channel, Remote } from "./remote.ts";
import { indexText, type SourceText } from "./text.ts";
import { type Options, Work, type WorkState, type WorkStatus } from "./work.ts";

export interface AnalysisState extends WorkState {
  /** Provisional unless the status is `done`. The same object until a newer report comes. */
  report: Report | null;
  /** The report as a row of a list, which tells how sure it is. */
  row: RunRow | null;
  artifacts: Artifact[];
  run: RunInfo | null;
  /** A saved report was reopened, so there is no text to view. */
  reopened: boolean;
}

export interface AnalysisOptions extends Options<AnalysisState> {
  /** Reads only a run's small artifacts: enough for a badge. */
  small?: boolean;
  /** Whether fetched artifacts are kept for `open`. They are unless it is small. */
  keepsText?: boolean;
}

export interface ExportOptions {
  /** Masks secrets. True unless told otherwise. */
  redact?: boolean;
  /** The index of the finding that a bug report is about. */
  finding?: number;
  /** The address of this analysis, to put in a bug report or in HTML. */
  link?: string | undefined;
  /** The conditions that a CSV holds, by index and in order. All, unless told otherwise. */
  rows?: number[];
}

export interface NamedComparison extends Comparison {
  /** The passing run's link or folder. */
  passing: string;
}

/** The inputs of one incident, analysed together. */
export class Analysis extends Work<AnalysisState> {
  /** A new one comes with each report. */
  browser: Browser;
  readonly #connect: () => Channel;
  readonly #session: Remote<"Session">;
  readonly #artifacts = new Artifacts();
  readonly #texts = new Map<string, { view: Remote<"TextView">; text: Promise<SourceText> }>();

  constructor(connect: () => Channel, inputs: Input[], options: AnalysisOptions) {
    super(
      { status: "running", error: null, report: null, row: null, artifacts: [], run: null, reopened: false },
      options,
    );
    const sorted = sortInputs(inputs);
    this.#connect = connect;
    const { storage, small = false, keepsText = !small, rules = [] } = options;
    const channel = connect();
    this.#session = new Remote(channel, "Session", storage, small, keepsText, rules, ...helpersOf(channel));
    this.browser = new Browser(this.#session);
    this.#session.onLost((error) => this.fail(error));
    this.run(this.#gather(sorted));
  }

  /** Adds an available, failed or cancelled artifact. The status goes back to `running`. */
  load(artifact: string): void {
    this.#close(artifact);
    this.run(this.#session.call("load", artifact));
    this.update({ status: "running", error: null });
  }

  /** Every file so far, read or skipped, with an archive's members in its place, in order of name. */
  members(): Promise<Member[]> {
    return this.#session.call("members");
  }

  /**
   * The bytes of these members, by name, less any that is not held. Ask for many at once: an archive is unpacked from
   * its start for each call. Its members come decompressed, and a file that was given as it is comes as it is.
   */
  blobs(names: string[]): Promise<Map<string, Blob>> {
    return this.#session.call("blobs", names);
  }

  /** Indexes a source, or any other member, on first use. Rejects with `not-found` when its text is not held. */
  open(source: string): Promise<SourceText> {
    let opened = this.#texts.get(source);
    if (!opened) {
      const view = new Remote(this.#connect(), "TextView");
      view.onLost((error) => this.fail(error));
      opened = { view, text: this.#index(view, source) };
      opened.text.catch(() => this.#close(source));
      this.#texts.set(source, opened);
    }
    return opened.text;
  }

  export(format: Format, { redact = true, finding = 0, link, rows }: ExportOptions = {}): Promise<Blob> {
    return this.#session.call(
      "export",
      format,
      redact ? "masked" : "shown",
      finding,
      link,
      rows && Uint32Array.from(rows),
    );
  }

  /** Prefilled searches of CI and bugs for a finding, by its index. */
  searchLinks(finding: number): Promise<SearchLink[]> {
    return this.#session.call("searchLinks", finding);
  }

  async spyglassLink(source: string, line: number): Promise<string | null> {
    return (await this.#session.call("spyglassLink", source, line)) ?? null;
  }

  /** Compares with a passing run: the given one, or else the latest that passed in this run's job. */
  async compare(passing?: Input[]): Promise<NamedComparison> {
    const history = this.state.run?.historyUrl ?? "";
    const inputs = passing ?? [new URL(await this.#session.call("latestPassingRun", history))];
    const { names, blobs, inFolder, links } = sortInputs(inputs);
    const comparison = await this.#session.call("compare", names, blobs, inFolder, links);
    return { ...comparison, passing: links[0] ?? names[0]?.split("/")[0] ?? "" };
  }

  override dispose(): void {
    super.dispose();
    this.#session.free();
    for (const source of this.#texts.keys()) this.#close(source);
  }

  protected override fail(thrown: unknown): void {
    this.#artifacts.cancelUnfinished();
    super.fail(thrown, { artifacts: this.#artifacts.all });
  }

  protected stop(): Promise<void> {
    return this.#session.call("cancel");
  }

  protected async news(status: WorkStatus): Promise<Partial<AnalysisState> | undefined> {
    const [changes, report] = await Promise.all([this.#session.call("changes"), this.#newReport(status !== "done")]);
    const changed = this.#artifacts.apply(changes);
    if (status === "cancelled") this.#artifacts.cancelUnfinished();
    if (status === "running" && !changed && !report) return;
    const { run, reopened } = changes;
    return {
      artifacts: this.#artifacts.all,
      run: this.state.run ?? run,
      reopened,
      report: report ?? this.state.report,
      row: report ? await this.#session.call("row") : this.state.row,
    };
  }

  async #gather({ names, blobs, inFolder, links }: SortedInputs): Promise<void> {
    const relay = await relayFor(links);
    if (!this.cancelled) await this.#session.call("gather", names, blobs, inFolder, links, ...relay);
  }

  /** Each slice of the long lists comes in a task of its own, so that no report holds the page for long. */
  async #newReport(provisional: boolean): Promise<Report | undefined> {
    const session = this.#session;
    const [outline, count] = await Promise.all([session.call("report", provisional), session.call("sliceCount")]);
    if (!outline) return;
    this.browser = new Browser(session);
    const report: Report = JSON.parse(outline);
    // All are asked for at once, so that the worker writes while this thread parses. They come in order.
    const addSlice = async (_: unknown, number: number) => {
      const [conditions, spans]: [Condition[], Span[]] = JSON.parse(await session.call("slice", number));
      report.conditions.push(...conditions);
      report.timeline.spans.push(...spans);
    };
    await Promise.all(Array.from({ length: count }, addSlice));
    return report;
  }

  async #index(view: Remote<"TextView">, source: string): Promise<SourceText> {
    const blob = (await this.blobs([source])).get(source);
    const summary = this.state.report?.sources.find(({ name }) => name === source);
    if (blob) return indexText(view, blob, summary?.bytes ?? Infinity);
    throw new ProwlensError(
      "not-found",
      `The text of ${source} is not here.`,
      "Analyse the file or its run again to see its lines.",
    );
  }

  #close(source: string): void {
    this.#texts.get(source)?.view.free();
    this.#texts.delete(source);
  }
}
