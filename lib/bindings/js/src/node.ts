// The package's entry in Node.js, whose fetch cannot read files.

import { readFile } from "node:fs/promises";
import { load as start } from "./index.js";
import type { Library } from "./index.js";

export * from "./index.js";

/** Starts the library, by default from the package's own dpend.wasm. */
export async function load(wasm?: BufferSource | WebAssembly.Module): Promise<Library> {
  return start(wasm ?? (await readFile(new URL("../dpend.wasm", import.meta.url))));
}
