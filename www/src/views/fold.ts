import { html, nothing, type TemplateResult } from "lit";
import { AsyncDirective, type ChildPart, directive } from "lit/async-directive.js";
import { icon } from "./icons.ts";

/** Draws its content only while the <details> around it is open: folded tests and tables are most of a report. */
class WhileOpen extends AsyncDirective {
  render(content: unknown): unknown {
    return content;
  }

  override update(part: ChildPart, [content]: [unknown]): unknown {
    const details = (part.parentNode as Element).closest("details") as HTMLDetailsElement;
    const shown = () => (details.open ? this.render(content) : nothing);
    details.ontoggle = () => this.setValue(shown());
    return shown();
  }
}

const whileOpen = directive(WhileOpen);

export function fold(title: unknown, gist: unknown, body: unknown, open = false): TemplateResult {
  return html`<details class="fold" ?open=${open}>
    <summary>${icon("right")}<strong>${title}</strong><span class="gist">${gist}</span></summary>
    <div class="fold-body stack">${whileOpen(body)}</div>
  </details>`;
}
