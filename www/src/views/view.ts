import { LitElement } from "lit";

/** A part of <prow-lens> with state of its own. It has no shadow root, so it shares the element's styles and ids. */
export class View extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}

/** A view that goes through every condition. It draws in a task of its own, so that no one task holds the page. */
export class HeavyView extends View {
  protected override async scheduleUpdate(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    super.scheduleUpdate();
  }
}

/** Does nothing when a page loads the element's script twice. */
export function define(tag: string, element: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, element);
}

export const fieldValue = (event: Event): string => (event.target as HTMLInputElement).value;
export const isChecked = (event: Event): boolean => (event.target as HTMLInputElement).checked;
