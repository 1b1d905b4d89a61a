// The little of Node that the package uses. Node's own types would change those of the browser's timers.

declare const process: { versions?: { node?: string }; env: Record<string, string | undefined> };

declare module "node:fs/promises" {
  export function readFile(path: URL): Promise<Uint8Array<ArrayBuffer>>;
}
