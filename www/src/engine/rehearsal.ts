import example from "../examples/lost-node.txt?raw";

/** Enough for a browser to optimise the parsers and the timeline. More gains little. */
const COPIES = 500;

/**
 * A made-up log of 8 MB, to analyse while there is nothing else to do. A browser compiles a function of the core only
 * when it is called, and optimises it only when it has been busy. The result serves every worker of the page.
 */
export function rehearsalLog(): string {
  // Each copy has milliseconds of its own, or its lines would be dropped as repeats.
  const copy = (_: unknown, number: number) => example.replace(/(?<=:\d\d\.)\d{3}/g, String(100 + number));
  return Array.from({ length: COPIES }, copy).join("");
}
