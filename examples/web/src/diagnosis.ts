// The job that tests for chaos: the Lyapunov spectrum where there is one, and the horizons.

import { DpendError } from "dpend";
import type { Lyapunov, Spectrum, System } from "dpend";
import { numberOf } from "./settings";
import type { Settings } from "./settings";
import { explain } from "./wording";

const STEPS_PER_CHUNK = 1000;
/** A measured horizon cannot pause, so it gives up at this many steps between its samples. */
const MAX_STEPS_TO_MEASURE = 20_000;
const DURATIONS = [100, 250, 500, 1000, 2000, 5000, 10_000];
const [SHORTEST_WATCH, LONGEST_WATCH] = [100, 1000];
/** An error of this size, rad, means that a prediction has failed. */
const LOST = 1;

/** For the fan's spread and for rounding alone, s. */
export interface Horizons {
  spread: number;
  rounding: number;
  /** How long real neighbours were watched, s. Missing if the exponent gave the horizons. */
  watched?: number;
  /** Whether the gap between them grows in proportion to the time, as on a regular orbit. */
  isSteady?: boolean;
}

export interface Diagnosis {
  /** Or why the model has none. */
  spectrum: Spectrum | string;
  /** How long a motion that has settled was chaotic, s. */
  transient: number;
  horizons?: Horizons;
  finished: boolean;
}

function measureHorizons(system: System, spread: number, duration: number): Horizons | undefined {
  const { theta1, theta2 } = system.state;
  const rounding = Number.EPSILON * Math.max(1, Math.abs(theta1), Math.abs(theta2));
  const watched = Math.min(Math.max(duration, SHORTEST_WATCH), LONGEST_WATCH);
  if (system.getOption("damping_factor") === 1) system.method = "taylor";
  system.setOption("budget", MAX_STEPS_TO_MEASURE);
  const measure = (error: number, span = watched): number =>
    system.analysis.measureHorizon(error, LOST, span);
  try {
    const horizon = measure(spread);
    // Then half the error takes twice as long.
    const ratio =
      horizon > 0 && horizon < Infinity ? measure(spread / 2, 3 * horizon) / horizon : 2;
    return {
      spread: horizon,
      rounding: measure(rounding),
      watched,
      isSteady: ratio > 1.5 && ratio < 3,
    };
  } catch (error) {
    if (error instanceof DpendError) return undefined;
    throw error;
  }
}

/** Runs for 2000 s, and on to 10,000 s while it is undecided. */
export function* diagnose(
  system: System,
  settings: Settings,
): Generator<Diagnosis | undefined, void> {
  const spread = Math.min(Math.abs(numberOf(settings, "spread")), LOST);
  const shown = Math.abs(numberOf(settings, "duration"));
  if (system.rows.names.length > 4) {
    const spectrum =
      "This test does not take a cart or a formula's states. The fan and the map of Lyapunov exponents do.";
    yield { spectrum, transient: 0, finished: true };
    return;
  }
  let estimate: Lyapunov | undefined;
  system.setOption("budget", STEPS_PER_CHUNK);
  try {
    estimate = system.createLyapunov();
    for (const duration of DURATIONS) {
      while (!estimate.advanceTo(duration)) yield;
      const { spectrum, transient } = estimate;
      const { verdict } = spectrum;
      const finished =
        (verdict !== "undecided" && duration >= 2000) || duration === DURATIONS.at(-1);
      let horizons: Horizons | undefined;
      if (verdict === "chaotic") {
        horizons = { spread: estimate.horizon(spread, LOST), rounding: estimate.horizon(0, LOST) };
      } else if (finished) horizons = measureHorizons(system, spread, LONGEST_WATCH);
      yield { spectrum, transient, horizons, finished };
      if (finished) return;
    }
  } catch (error) {
    if (!(error instanceof DpendError && error.status === "error_unsupported")) throw error;
    const horizons = measureHorizons(system, spread, shown);
    yield { spectrum: explain(error).message, transient: 0, horizons, finished: true };
  } finally {
    estimate?.destroy();
  }
}
