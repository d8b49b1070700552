import { SPECTRUM, STATUSES, VERDICTS } from "./abi.js";
import type { Verdict } from "./abi.js";
import { input, output } from "./arguments.js";
import { DOUBLE, nameOf } from "./ctypes.js";
import { Handle } from "./handle.js";

export interface Spectrum {
  /** Largest first, 1/s. */
  exponents: number[];
  /** Of the largest exponent, 1/s. */
  uncertainty: number;
  /** The time covered so far, s. */
  duration: number;
  verdict: Verdict;
}

/** A running estimate of the Lyapunov spectrum. Make one with `System.createLyapunov`. */
export class Lyapunov {
  readonly #handle: Handle;

  /** @internal */
  constructor(system: Handle) {
    this.#handle = new Handle(system.runtime, "estimate", system);
  }

  /** Frees the estimate. Calling it again does nothing. */
  destroy(): void {
    this.#handle.destroy();
  }

  /** Extends the run to `duration` (s) in all. False if the budget ran out first: call again. */
  advanceTo(duration: number): boolean {
    return this.#handle.change("dp_lyapunov_advance_to", duration) === STATUSES.ok;
  }

  get spectrum(): Spectrum {
    const spectrum = this.#handle.get(SPECTRUM, "dp_lyapunov_get_spectrum");
    const { exponents, uncertainty, duration, verdict } = spectrum;
    return { exponents, uncertainty, duration, verdict: nameOf(VERDICTS, verdict) };
  }

  /** How long (s) a motion that has since settled was chaotic. 0 for any other. */
  get transient(): number {
    return this.#handle.get(DOUBLE, "dp_lyapunov_get_transient");
  }

  /** The time (s) in which `startError` grows to `allowedError` (rad); 0 means rounding alone.
   * Infinity for a regular motion. It throws while the verdict is "undecided". */
  horizon(startError: number, allowedError: number): number {
    const spectrum = input(SPECTRUM, this.#handle.get(SPECTRUM, "dp_lyapunov_get_spectrum"));
    const time = output(DOUBLE);
    this.#handle.runtime.call(
      "dp_predictability_horizon",
      spectrum,
      startError,
      allowedError,
      time,
    );
    return time.value;
  }
}
