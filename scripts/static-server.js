// Serves folders on loopback as a static host such as GitHub Pages does, for the tests and the benchmark.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** `folders` maps a path such as `/prowlens/` to a folder, and may be changed while it runs. */
export async function serveFolders(folders) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
    requests.push(path);
    const prefix = Object.keys(folders).find((prefix) => path.startsWith(prefix));
    const body = prefix && (await readFile(join(folders[prefix], path.slice(prefix.length))).catch(() => undefined));
    response.writeHead(body ? 200 : 404, {
      "Content-Type": TYPES[extname(path)] ?? "text/plain",
      "Access-Control-Allow-Origin": "*",
      "Cache-Control": body ? "max-age=600" : "no-store",
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, close };
}
