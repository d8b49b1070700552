// The period of a formula's drive, found by trying those that its numbers suggest.

import type { Library } from "dpend";
import { numberOf, textOf } from "./settings";
import type { Settings } from "./settings";
import { createSystem, isLeftEmpty } from "./setup";

const PROBES = 48;
/** Irrational, so that the probes fall on every phase of any drive, s. */
const SPACING = Math.SQRT2 / 3;
const DIVISORS = [12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];
const NO_STOPS = { min1: "", min2: "", max1: "", max2: "" };

/** In s: the one that the settings give, or else the formula's. Nothing if its force ignores the
 * time, or does not repeat. */
export function drivePeriod(library: Library, settings: Settings): number | undefined {
  if (!isLeftEmpty(settings, "period")) return numberOf(settings, "period");
  const formula = textOf(settings, "formula");
  const system = createSystem(library, { ...settings, ...NO_STOPS });
  const slopeAt = (probe: number, shift: number): number[] => {
    try {
      return system.analysis.derivative((probe + 1) * SPACING + shift, [probe, -2 * probe, 1, -1]);
    } catch {
      return []; // The formula has no value there.
    }
  };
  const slopes = Array.from({ length: PROBES }, (_, probe) => slopeAt(probe, 0));
  const repeats = (period: number): boolean =>
    slopes.every((slope, probe) =>
      slopeAt(probe, (probe + 1) * period).every(
        (entry, at) => !(Math.abs(entry - slope[at]) > 1e-7 * Math.hypot(...slope)),
      ),
    );
  // As in sin(w*t), sin(2*pi*f*t), sin(pi*f*t) and sin(2*pi*t/T).
  const numbers = [1, ...(formula.match(/(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/gi) ?? []).map(Number)];
  const guesses = numbers.flatMap((n) => [(2 * Math.PI) / n, 1 / n, 2 / n, n, 2 * Math.PI * n]);
  const found = repeats(Math.E)
    ? undefined
    : guesses
        .filter((guess) => guess > 1e-6 && guess < 1e6)
        .sort((a, b) => a - b)
        .find(repeats);
  const period = found && DIVISORS.map((divisor) => found / divisor).find(repeats);
  system.destroy();
  return period;
}
