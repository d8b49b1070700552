// C function pointers that lead to JavaScript.

import { CALLBACKS } from "./abi.js";

export type CallbackType = keyof typeof CALLBACKS;

const VALUE_TYPES = { i32: 0x7f, i64: 0x7e, f64: 0x7c };

/** A table takes only WebAssembly functions, so this module exports the function that it imports. */
function passThrough(parameters: readonly (keyof typeof VALUE_TYPES)[]): Uint8Array<ArrayBuffer> {
  const sized = (...bytes: number[]): number[] => [bytes.length, ...bytes];
  const name = sized("f".charCodeAt(0));
  const signature = [0x60, ...sized(...parameters.map((p) => VALUE_TYPES[p])), 1, VALUE_TYPES.i32];
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = [1, ...sized(1, ...signature)];
  const imports = [2, ...sized(1, ...name, ...name, 0, 0)];
  const exports = [7, ...sized(1, ...name, 0, 0)];
  return Uint8Array.of(...header, ...types, ...imports, ...exports);
}

/** Adds `target` to the module's table, and returns its address. */
export function addFunction(
  table: WebAssembly.Table,
  type: CallbackType,
  target: (...values: number[]) => number,
): number {
  const module = new WebAssembly.Module(passThrough(CALLBACKS[type]));
  const address = table.grow(1);
  table.set(address, new WebAssembly.Instance(module, { f: { f: target } }).exports.f);
  return address;
}
