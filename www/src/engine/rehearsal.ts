import example from "../examples/lost-node.txt?raw";

/** Enough for a browser to optimise the parsers and the timeline. More gains little. */
const COPIES = 500;
/** Making them all at once would hold up the page's first paint. */
const COPIES_A_TASK = 50;

/**
 * A made-up log of 8 MB, to analyse while there is nothing else to do. A browser compiles a function of the core only
 * when it is called, and optimises it only when it has been busy. The result serves every worker of the page.
 */
export async function rehearsalLog(): Promise<Blob> {
  // Each copy has milliseconds of its own, or its lines would be dropped as repeats.
  const pieces = example.split(/(?<=:\d\d\.)\d{3}/);
  const parts: Blob[] = [];
  for (let made = 0; made < COPIES; made += COPIES_A_TASK) {
    await new Promise((resolve) => setTimeout(resolve));
    parts.push(new Blob(Array.from({ length: COPIES_A_TASK }, (_, index) => pieces.join(String(100 + made + index)))));
  }
  return new Blob(parts);
}
