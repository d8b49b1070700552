// The period at which a driven section is taken.

import type { Library } from "dpend";
import { numberOf } from "./settings";
import type { Settings } from "./settings";
import { createSystem, isLeftEmpty } from "./setup";

/** In s: the one that the settings give, or else the formula's. Nothing if its force ignores the
 * time, or has no known period. */
export function drivePeriod(library: Library, settings: Settings): number | undefined {
  if (!isLeftEmpty(settings, "period")) return numberOf(settings, "period");
  const system = createSystem(library, settings);
  const period = system.drivePeriod;
  system.destroy();
  return period || undefined;
}
