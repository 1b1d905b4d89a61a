import { ProwlensError } from "./errors.ts";

// A library build would otherwise put it into the script, as base64.
export const WASM_URL = new URL("../generated/core_bg.wasm?no-inline", import.meta.url);

let compiled: Promise<WebAssembly.Module> | undefined;

/** The core, downloaded and compiled once for all workers. A failure is not remembered. */
export function coreModule(): Promise<WebAssembly.Module> {
  compiled ??= download().then(compile);
  compiled.catch(() => {
    compiled = undefined;
  });
  return compiled;
}

async function download(): Promise<ArrayBuffer> {
  try {
    const response = await fetch(WASM_URL);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await response.arrayBuffer();
  } catch (error) {
    throw new ProwlensError(
      "unreachable",
      `The analyser could not be downloaded (${(error as Error).message}).`,
      `Check the network and reload. An embedding page must allow ${WASM_URL.origin} in connect-src.`,
    );
  }
}

async function compile(bytes: ArrayBuffer): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(bytes);
  } catch (error) {
    throw new ProwlensError(
      "unsupported",
      `This page cannot run the analyser (${(error as Error).message}).`,
      "It needs a browser with WebAssembly SIMD, and 'wasm-unsafe-eval' in the page's script-src.",
    );
  }
}
