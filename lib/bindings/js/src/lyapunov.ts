import { DOUBLE, STATUSES, STRUCTS, VERDICTS, nameOf } from "./abi.js";
import type { Verdict } from "./abi.js";
import type { Runtime } from "./runtime.js";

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
  readonly #runtime: Runtime;
  #pointer: number;

  /** @internal */
  constructor(runtime: Runtime, system: number) {
    this.#runtime = runtime;
    this.#pointer = runtime.create("dp_lyapunov_create", system);
  }

  get #handle(): number {
    if (this.#pointer === 0) throw new TypeError("this estimate has been destroyed");
    return this.#pointer;
  }

  /** Frees the estimate. Calling it again does nothing. */
  destroy(): void {
    this.#runtime.c.dp_lyapunov_destroy(this.#pointer);
    this.#pointer = 0;
  }

  /** Extends the run to `duration` (s) in all. False if the budget ran out first: call again. */
  advanceTo(duration: number): boolean {
    const { c } = this.#runtime;
    const status = c.dp_lyapunov_advance_to(this.#handle, duration);
    this.#runtime.check(status, () => c.dp_lyapunov_get_message(this.#handle));
    return status === STATUSES.ok;
  }

  get spectrum(): Spectrum {
    const { exponents, uncertainty, duration, verdict } = this.#runtime.output(
      STRUCTS.spectrum,
      (out) => this.#runtime.c.dp_lyapunov_get_spectrum(this.#handle, out),
    );
    return { exponents, uncertainty, duration, verdict: nameOf(VERDICTS, verdict) };
  }

  /** The time (s) in which `startError` grows to `allowedError` (rad); 0 means rounding alone.
   * Infinity for a regular motion. It throws while the verdict is "undecided". */
  horizon(startError: number, allowedError: number): number {
    const { c } = this.#runtime;
    return this.#runtime.output(DOUBLE, (out, scratch) => {
      const spectrum = scratch.reserve(STRUCTS.spectrum.size);
      this.#runtime.check(c.dp_lyapunov_get_spectrum(this.#handle, spectrum));
      return c.dp_predictability_horizon(spectrum, startError, allowedError, out);
    });
  }
}
