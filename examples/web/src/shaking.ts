// How a formula that accelerates the pivot moves it, so that the stage can show that.

import { DpendError } from "dpend";
import type { Library, System } from "dpend";
import type { Spot } from "./dom";
import { valueAt } from "./trajectory";

const SAMPLES = 256;
const SETS_THE_PIVOT = /(?<!#.*)\bpivot_a([xy])(?=\s*=)/g;

/** The pivot's place (m) at a time (s). */
export type Shaking = (t: number) => Spot;

/** The integral over time of what is periodic, without its mean before or after. */
function integral(samples: Float64Array, period: number): Float64Array {
  const centred = (values: Float64Array): Float64Array => {
    const mean = values.reduce((sum, value) => sum + value) / SAMPLES;
    return values.map((value) => value - mean);
  };
  let sum = 0;
  return centred(centred(samples).map((rate) => ((sum += rate) - rate / 2) * (period / SAMPLES)));
}

/** Nothing, unless the pivot's acceleration is periodic, and depends on the time alone. */
export function shakingOf(library: Library, system: System): Shaking | undefined {
  const period = system.drivePeriod;
  if (!period || !system.formula.match(SETS_THE_PIVOT)) return undefined;
  const probe = library.createSystem();
  try {
    // As the rates of two further states, the library evaluates the accelerations for us.
    probe.copyFrom(system);
    probe.formula = system.formula.replace(SETS_THE_PIVOT, "pivot_shake_$1'");
    const [names, start] = [probe.rows.names, probe.rows.get()];
    const elsewhere = start.map((value) => value + 0.37);
    const tables = ["x", "y"].map((axis) => {
      const index = names.indexOf(`pivot_shake_${axis}`);
      const [here, there] = [start, elsewhere].map((row) =>
        new Float64Array(SAMPLES).map(
          (_, n) => probe.analysis.derivative((n * period) / SAMPLES, row)[index] ?? 0,
        ),
      );
      const isSteady = here.every((value, n) => value === there[n]);
      const places = integral(integral(here, period), period).map((x) => (isSteady ? x : 0));
      return Float64Array.of(...places, places[0]);
    });
    return (t) => {
      const position = SAMPLES * (t / period - Math.floor(t / period));
      return [valueAt(tables[0], position), valueAt(tables[1], position)];
    };
  } catch (error) {
    if (error instanceof DpendError) return undefined;
    throw error;
  } finally {
    probe.destroy();
  }
}
