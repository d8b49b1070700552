// From settings to a configured system.

import type { Formulation, Library, Parameter, System } from "dpend";
import { FIELDS, FLAGS, START_FLAGS } from "./fields";
import type { Flag } from "./fields";
import { SettingError, choiceOf, numberOf, textOf } from "./settings";
import type { Settings } from "./settings";

const MAX_ROWS = 1_000_001;
const MAX_MEMBERS = 200;

export function hasCart(system: System): boolean {
  return Number.isFinite(system.getParameter("cart_mass"));
}

/** The formula's states start as its text says. */
function startOf(settings: Settings, system: System): number[] {
  const given = START_FLAGS.map((flag) => numberOf(settings, flag)).slice(
    0,
    hasCart(system) ? 6 : 4,
  );
  return [...given, ...system.rows.get().slice(given.length)];
}

/** The system that dp-simulate makes from the same flags. The caller destroys it. */
export function createSystem(library: Library, settings: Settings): System {
  const system = library.createSystem();
  try {
    system.shape = choiceOf(settings, "model") === "rods" ? "rods" : "point_masses";
    const parameters: Partial<Record<Parameter, number>> = {};
    for (const flag of FLAGS.filter((flag) => !isLeftEmpty(settings, flag))) {
      const { parameter } = FIELDS[flag];
      if (parameter) parameters[parameter.name] = numberOf(settings, flag);
    }
    system.setParameters(parameters);
    system.formula = textOf(settings, "formula");
    system.formulation = choiceOf(settings, "formulation") as Formulation;
    system.method = choiceOf(settings, "method");
    system.setOption("tolerance", numberOf(settings, "tol"));
    system.setOption("dt", numberOf(settings, "dt"));
    system.setOption("damping_factor", numberOf(settings, "damping-factor"));
    system.setOption("crawl_limit", numberOf(settings, "crawl-limit"));
    system.rows.set(startOf(settings, system));
    return system;
  } catch (error) {
    system.destroy();
    throw error;
  }
}

export function isLeftEmpty(settings: Settings, flag: Flag): boolean {
  return FIELDS[flag].fallback === "" && textOf(settings, flag) === "";
}

/** The times of dp-simulate's rows: every interval from 0, and then the end. */
export function rowTimes(settings: Settings): { count: number; at(row: number): number } {
  const duration = numberOf(settings, "duration");
  const interval = numberOf(settings, "interval");
  if (!Number.isFinite(duration)) throw new SettingError(["duration"], "Duration must be finite");
  if (!(interval > 0 && interval < Infinity)) {
    throw new SettingError(
      ["interval"],
      `Output interval must be positive and finite, not ${interval}`,
    );
  }
  // 0.07 / 0.01 rounds to just above 7, and must not earn an eighth row.
  const intervals = Math.ceil((Math.abs(duration) / interval) * (1 - 1e-14));
  const last = duration === 0 ? 0 : Math.max(intervals, 1);
  if (last >= MAX_ROWS) {
    throw new SettingError(
      Math.abs(duration) > 1000 ? ["duration", "interval"] : ["interval", "duration"],
      "A run holds at most a million output intervals: shorten the duration or lengthen the interval",
    );
  }
  const step = duration < 0 ? -interval : interval;
  return { count: last + 1, at: (row) => (row === 0 ? 0 : row < last ? row * step : duration) };
}

/** Refuses bad settings of the map and the section. */
export function checkViews(settings: Settings): void {
  choiceOf(settings, "map");
  if (isLeftEmpty(settings, "period")) return;
  const period = numberOf(settings, "period");
  if (!(period > 0 && period < Infinity)) {
    throw new SettingError(["period"], "Drive period must be positive and finite, or left empty");
  }
}

export function fanOf(settings: Settings): { members: number; spread: number } {
  const members = numberOf(settings, "members");
  const spread = numberOf(settings, "spread");
  if (!Number.isInteger(members) || members < 2 || members > MAX_MEMBERS) {
    throw new SettingError(
      ["members"],
      `Pendulums must be a whole number from 2 to ${MAX_MEMBERS}`,
    );
  }
  if (!(spread !== 0 && Math.abs(spread) <= Math.PI)) {
    throw new SettingError(["spread"], "Apart in θ₁ must be at most half a turn, and not zero");
  }
  return { members, spread };
}
