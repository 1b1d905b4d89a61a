import { once } from "node:events";
import { createServer } from "node:http";

/** Serves on a free loopback port. The handler also gets the parsed URL. */
export async function listen(handle) {
  const server = createServer((request, response) => handle(request, response, new URL(request.url, origin)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { origin, close };
}

export function reply(response, status, body, type = "text/plain", headers = {}) {
  response.writeHead(status, { "content-type": `${type}; charset=utf-8`, ...headers }).end(body);
}

export const replyJson = (response, status, value) =>
  reply(response, status, JSON.stringify(value), "application/json");
