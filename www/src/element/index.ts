import { define } from "../views/view.ts";
import { ProwLens } from "./prow-lens.ts";

define("prow-lens", ProwLens);

declare global {
  interface HTMLElementTagNameMap {
    "prow-lens": ProwLens;
  }
}

export { ProwLens };
