/** A way to a run's files through the page on which the bookmarklet was clicked, for when storage is closed. */
export interface Relay {
  link: URL;
  /** The files that the page knows of, unless it never answers. */
  paths: Promise<string[] | undefined>;
  /** Has a Blob, or an HTTP status, sent to the port. */
  request(path: string, answer: MessagePort): void;
}

let relay: Relay | undefined;

export function useRelay(offered: Relay): void {
  relay = offered;
}

/** The known paths, and a port for the core to ask through, when the one link is the relay's. */
export async function relayFor(links: string[]): Promise<[string[], MessagePort | undefined]> {
  const paths = links.join() === relay?.link.href && (await relay.paths);
  if (!relay || !paths) return [[], undefined];
  const { request } = relay;
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data, ports: [answer] }) => answer && request(data, answer);
  return [paths, port2];
}
