// The package's entry in browsers, workers and bundlers.

import { load as start } from "./index.js";
import type { Library } from "./index.js";

export * from "./index.js";

async function fetchWasm(): Promise<ArrayBuffer> {
  const response = await fetch(new URL("../dpend.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  return response.arrayBuffer();
}

/** Starts the library, by default from the package's own dpend.wasm. */
export async function load(wasm?: BufferSource | WebAssembly.Module): Promise<Library> {
  return start(wasm ?? (await fetchWasm()));
}
