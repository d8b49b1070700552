// dpend for JavaScript: a typed wrapper around the C library, compiled to WebAssembly.

import { Runtime } from "./runtime.js";
import { System } from "./system.js";

export { DpendError } from "./runtime.js";
export type { System };
export type { Lyapunov, Spectrum } from "./lyapunov.js";
export type {
  Canonical,
  Energy,
  Formulation,
  Ledger,
  Option,
  Parameter,
  Point,
  Points,
  Shape,
  State,
  Status,
  Verdict,
} from "./abi.js";

export interface Library {
  /** Such as "1.0.0". */
  readonly version: string;
  /** The names that `System.method` takes. */
  readonly methods: readonly string[];
  /** The default pendulum: 1 kg on each of two 1 m links, at rest at (120, -30) degrees. */
  createSystem(): System;
}

const ENOSYS = 52;

/** Starts the library from the bytes of dpend.wasm, or from a module compiled from them. */
export async function load(wasm: BufferSource | WebAssembly.Module): Promise<Library> {
  const module = wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(wasm);
  // snprintf links the C library's file calls in, but dpend never makes one.
  const refuse = (): number => ENOSYS;
  const runtime = new Runtime(
    await WebAssembly.instantiate(module, {
      wasi_snapshot_preview1: { fd_close: refuse, fd_seek: refuse, fd_write: refuse },
    }),
  );
  const methods: string[] = [];
  for (let name; (name = runtime.c.dp_method_name(methods.length)) !== 0;) {
    methods.push(runtime.text(name));
  }
  return {
    version: runtime.text(runtime.c.dp_version()),
    methods,
    createSystem: () => new System(runtime),
  };
}
