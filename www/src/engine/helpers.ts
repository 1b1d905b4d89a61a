/** Passes the jobs of a worker that is reading to the page's other workers, which start only when there is one. */

import { type Channel, Remote, transferables } from "./remote.ts";

/** A job takes a small part of this. A worker that is ended as it starts never says so. */
const PATIENCE_MS = 5000;

/** How many helpers the channel has, and a port for its core to ask them through. */
export function helpersOf({ helpers }: Channel): [number, MessagePort | undefined] {
  if (!helpers) return [0, undefined];
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = async ({ data, ports: [asker] }) => {
    const tools = new Remote(helpers.connect(), "Tools");
    // With no answer, the reader does the job itself.
    const timer = setTimeout(() => asker?.postMessage(undefined), PATIENCE_MS);
    const answer = await tools.call("answerJob", data).catch(() => undefined);
    clearTimeout(timer);
    tools.free();
    asker?.postMessage(answer, transferables([answer]));
  };
  return [helpers.count, port2];
}
