/** The site's side of the bookmarklet. */

import { ProwlensError } from "../engine/index.ts";
import { useRelay } from "../engine/relay.ts";
import { bookmarklet } from "./script.ts";

const ANSWER_MS = 10_000;

interface PageAnswer {
  paths: string[];
  text: string;
}

export function bookmarkletUrl(siteUrl: string): string {
  // A browser decodes the address before it runs it, and drops its line breaks.
  const script = `(${bookmarklet})(${JSON.stringify(siteUrl)})`;
  return `javascript:${script.replace(/[%#\n\r]/g, encodeURIComponent)}`;
}

/**
 * Answers a click on the bookmarklet, if that is what opened this page. For selected text it promises the text. For a
 * link, which the address already names, it lets the analysis read through the other page and returns nothing.
 */
export function receiveFromBookmarklet(): Promise<string> | null {
  const fields = new URLSearchParams(location.hash.slice(1));
  const origin = fields.get("from");
  if (origin === null) return null;
  fields.delete("from");
  history.replaceState(history.state, "", location.pathname + location.search + (fields.size ? `#${fields}` : ""));

  const page: Window | null = URL.parse(origin)?.origin === origin ? opener : null;
  if (!fields.has("url")) return selectedText(page, origin);
  const link = URL.parse(fields.get("url") ?? "");
  if (page && link?.origin === origin) {
    useRelay({
      link,
      paths: greet(page, origin).then((answer) => answer?.paths),
      request(path, answer) {
        if (page.closed) answer.postMessage(null);
        else page.postMessage({ prowlens: "read", path }, origin, [answer]);
      },
    });
  }
  return null;
}

async function selectedText(page: Window | null, origin: string): Promise<string> {
  const answer = page && (await greet(page, origin));
  if (answer) return answer.text;
  throw new ProwlensError(
    "unreachable",
    "The page with the selected text did not answer. Some sites cut their windows off from others.",
    "Copy the text and paste it here.",
  );
}

function greet(page: Window, origin: string): Promise<PageAnswer | undefined> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(ANSWER_MS);
    const onMessage = ({ source, origin: sender, data }: MessageEvent) => {
      if (source !== page || sender !== origin || data?.prowlens !== "page") return;
      resolve({ paths: Array.from(data.paths, String), text: String(data.text) });
    };
    addEventListener("message", onMessage, { signal });
    signal.addEventListener("abort", () => resolve(undefined));
    page.postMessage({ prowlens: "ready" }, origin);
  });
}
