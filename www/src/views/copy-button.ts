import { html } from "lit";
import { icon } from "./icons.ts";
import { define, View } from "./view.ts";

const FEEDBACK_MS = 2500;

class CopyButton extends View {
  static override properties = { label: {}, look: {}, text: { attribute: false }, feedback: { state: true } };
  declare label: string;
  declare look: "primary" | "quiet" | "";
  /** The button is disabled until there is some. */
  declare text: (() => string | Promise<string>) | undefined;
  declare private feedback: "Copied" | "Could not copy" | undefined;

  private async copy(): Promise<void> {
    if (!this.text) return;
    try {
      await navigator.clipboard.writeText(await this.text());
      this.feedback = "Copied";
    } catch {
      this.feedback = "Could not copy";
    }
    setTimeout(() => {
      this.feedback = undefined;
    }, FEEDBACK_MS);
  }

  override render() {
    return html`<button type="button" class="button ${this.look}" aria-label=${this.label} title=${this.label}
      ?disabled=${!this.text} @click=${this.copy}>
      ${icon(this.feedback === "Copied" ? "check" : "copy")}
      <span aria-live="polite">${this.feedback ?? (this.look === "quiet" ? "" : this.label)}</span>
    </button>`;
  }
}

define("prowlens-copy", CopyButton);

export function copyButton(label: string, text: CopyButton["text"], look: CopyButton["look"] = "") {
  return html`<prowlens-copy .label=${label} .text=${text} .look=${look}></prowlens-copy>`;
}
