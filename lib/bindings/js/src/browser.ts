// The package's entry in browsers, workers and bundlers.

import { load as start } from "./index.js";
import type { Library } from "./index.js";

export * from "./index.js";

/** Vite's dev server copies this module to node_modules/.vite/deps, and leaves the file behind. */
function addressOfWasm(): URL {
  const beside = new URL("../dpend.wasm", import.meta.url);
  return new URL(beside.href.replace("/.vite/dpend.wasm", "/dpend/dpend.wasm"));
}

async function fetchWasm(): Promise<ArrayBuffer> {
  const response = await fetch(addressOfWasm());
  if (!response.ok) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    throw new Error(
      `${response.url} gave a web page: serve dpend.wasm, and pass its bytes to load`,
    );
  }
  return response.arrayBuffer();
}

/** Starts the library, by default from the package's own dpend.wasm. */
export async function load(wasm?: BufferSource | WebAssembly.Module): Promise<Library> {
  return start(wasm ?? (await fetchWasm()));
}
