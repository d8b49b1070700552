// dpend for JavaScript: a typed wrapper around the C library, compiled to WebAssembly.

import { createLibrary } from "./library.js";
import type { Library } from "./library.js";
import { Runtime } from "./runtime.js";

export { STATUSES } from "./abi.js";
export { DpendError } from "./runtime.js";
export type { Library };
export type {
  Canonical,
  ContactKind,
  Convention,
  Counter,
  Direction,
  Energy,
  Equilibrium,
  EventAction,
  Formulation,
  Ledger,
  Load,
  Momentum,
  Option,
  Parameter,
  Point,
  Points,
  Reactions,
  SectionBox,
  Shape,
  State,
  Status,
  StepControl,
  StepVariable,
  Verdict,
} from "./abi.js";
export type { Analysis, Modes } from "./analysis.js";
export type {
  Attempt,
  Contact,
  ContactOptions,
  EventFunction,
  EventOptions,
  Force,
  Hit,
  Integrator,
} from "./callbacks.js";
export type { Ensemble, EnsembleReport, Linearised, SectionOptions } from "./ensemble.js";
export type { Lyapunov, Spectrum } from "./lyapunov.js";
export type { Crowd, Members, Schedule } from "./members.js";
export type { Family, FamilyOptions, Orbit, OrbitOptions, Orbits } from "./orbits.js";
export type { ParameterInfo, ParameterName } from "./parameters.js";
export type { Rows } from "./rows.js";
export type { Frame, Surface, Touch } from "./surfaces.js";
export type { System } from "./system.js";

const ENOSYS = 52;

/** Starts the library from the bytes of dpend.wasm, or from a module compiled from them. */
export async function load(wasm: BufferSource | WebAssembly.Module): Promise<Library> {
  const module = wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(wasm);
  // snprintf links the C library's file calls in, but dpend never makes one.
  const refuse = (): number => ENOSYS;
  const instance = await WebAssembly.instantiate(module, {
    wasi_snapshot_preview1: { fd_close: refuse, fd_seek: refuse, fd_write: refuse },
  });
  return createLibrary(new Runtime(instance));
}
