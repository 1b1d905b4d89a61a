import { html, type PropertyValues } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import type { ProwlensError, Query, Row, SourceText } from "../../engine/index.ts";
import { define, fieldValue, View } from "../view.ts";

/**
 * Only this many rows are in the page, and they scroll natively. The window moves along as the reader nears an end of
 * it, and a slider stands for the whole source. So rows may wrap, and no browser's limit on height is met.
 */
const WINDOW_ROWS = 300;
const EDGE_ROWS = 50;
/** How far down the view a row is put, to leave context above it. */
const LEAD = 0.3;

/** The row to bring into view and highlight. */
export interface Target {
  row: number;
}

function span({ text, color, bold, matched }: Row["spans"][number]) {
  if (matched) return html`<mark>${text}</mark>`;
  if (color === null && !bold) return text;
  return html`<span class="${color === null ? "" : `ansi-${color % 8}`} ${bold ? "bold" : ""}">${text}</span>`;
}

class LogRows extends View {
  static override properties = {
    target: { attribute: false },
    query: { attribute: false },
    wrap: { attribute: false },
    loaded: { state: true },
    topRow: { state: true },
  };
  declare text: SourceText;
  declare target: Target | undefined;
  declare query: Query | undefined;
  declare wrap: boolean;
  declare onError: (error: ProwlensError) => void;
  declare private loaded: { first: number; rows: Row[] } | undefined;
  declare private topRow: number | undefined;
  /** The newest load, while it is under way. */
  private pending: object | undefined;

  private get pane(): HTMLElement {
    return this.querySelector(".log-pane") as HTMLElement;
  }

  protected override firstUpdated(): void {
    // A reader who began to type a search while the source was being indexed keeps the focus.
    if (!this.closest("dialog")?.querySelector("input:focus")) this.pane.focus();
  }

  protected override updated(changed: PropertyValues): void {
    if (this.target && ["target", "query", "wrap"].some((name) => changed.has(name))) this.load(this.target.row, LEAD);
  }

  private element(row: number): HTMLElement | undefined {
    return this.pane.children[row - (this.loaded?.first ?? 0)] as HTMLElement | undefined;
  }

  private rowAt(yPx: number): number {
    const rows = [...this.pane.children] as HTMLElement[];
    const index = rows.findLastIndex(({ offsetTop }) => offsetTop <= this.pane.scrollTop + yPx);
    return (this.loaded?.first ?? 0) + Math.max(index, 0);
  }

  /** Centres the window on a row, and puts that row `lead` of the way down the view. With no lead, nothing moves. */
  private async load(row: number, lead?: number): Promise<void> {
    const request = {};
    this.pending = request;
    const first = Math.max(Math.min(row - WINDOW_ROWS / 2, this.text.rows - WINDOW_ROWS), 0);
    const rows = await this.text.read(first, WINDOW_ROWS, this.query).catch(this.onError);
    if (this.pending !== request || !rows) return;
    const { pane } = this;
    const abovePx =
      lead === undefined ? (this.element(row)?.offsetTop ?? 0) - pane.scrollTop : lead * pane.clientHeight;
    this.loaded = { first, rows };
    await this.updateComplete;
    pane.scrollTop = (this.element(row)?.offsetTop ?? 0) - abovePx;
    if (this.pending === request) this.pending = undefined;
    this.topRow = this.rowAt(0);
  }

  private onScroll(): void {
    if (this.pending || !this.loaded) return;
    const [top, bottom] = [this.rowAt(0), this.rowAt(this.pane.clientHeight)];
    const { first, rows } = this.loaded;
    const end = first + rows.length;
    this.topRow = top;
    if ((first > 0 && top < first + EDGE_ROWS) || (end < this.text.rows && bottom > end - EDGE_ROWS)) {
      this.load(Math.floor((top + bottom) / 2));
    }
  }

  private onKey(event: KeyboardEvent): void {
    if (event.key !== "Home" && event.key !== "End") return;
    event.preventDefault();
    this.load(event.key === "Home" ? 0 : this.text.rows - 1, 0);
  }

  private renderRows() {
    const { first = 0, rows = [] } = this.loaded ?? {};
    return repeat(
      rows,
      (_, index) => first + index,
      ({ line, continued, spans }, index) =>
        html`<div class="log-row" aria-current=${first + index === this.target?.row}
          ><span class="line-number" title="Line ${line}">${continued ? "↳" : line}</span><code>${spans.map(span)}</code></div>`,
    );
  }

  override render() {
    return html`<div class="log-pane ${this.wrap ? "wrap" : ""}" role="group" aria-label="Log lines" tabindex="0"
        .style=${`--digits:${String(this.text.lines).length}`} @scroll=${this.onScroll} @keydown=${this.onKey}
        >${guard([this.loaded, this.target], () => this.renderRows())}</div>
      <input type="range" aria-label="Position in the log" min="0" max=${this.text.rows - 1} .value=${String(this.topRow ?? 0)}
        ?hidden=${this.text.rows <= WINDOW_ROWS} @input=${(event: Event) => this.load(Number(fieldValue(event)), 0)} />`;
  }
}

define("prowlens-log-rows", LogRows);
