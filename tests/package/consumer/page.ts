import { analyze, type Cause, warmUp } from "prowlens";
import "prowlens/element";

const text = decodeURIComponent(location.hash.slice(1));
const output = document.querySelector("output");
const lens = document.querySelector("prow-lens");

if (lens && output) {
  await warmUp();
  const cause: Cause | null = (await analyze(text)).verdict.cause;
  lens.addEventListener("prowlens-report", ({ detail }) => {
    output.value = `${cause} in ${detail.verdict.culprit?.name}`;
  });
  lens.input = text;
}

// @ts-expect-error The types are precise enough to refuse this.
export const wrong: Cause = "no-such-cause";
