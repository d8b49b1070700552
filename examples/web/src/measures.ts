// What the map can show of each start: its time to flip, or its Lyapunov exponent.

import { brief } from "./dom";
import { choiceOf, numberOf } from "./settings";
import type { Settings } from "./settings";

const MAX_DURATION = 60;
/** Over less, s, an exponent says nothing of chaos; over more, the map is slow to fill. */
const [SHORTEST_EXPONENT, LONGEST_EXPONENT] = [10, 20];

export interface Measure {
  kind: "flip" | "lyapunov";
  duration: number;
  /** The captions of the colour ramp's ends. */
  ends: [string, string];
  /** A finite value's place on the ramp, from 0 to 1. */
  shadeOf(value: number): number;
  describe(value: number): string;
}

function flipTime(asked: number): Measure {
  const latest = Math.min(Math.abs(asked), MAX_DURATION);
  const earliest = Math.min(latest / 30, 0.3);
  return {
    kind: "flip",
    duration: Math.sign(asked) * latest,
    ends: [`${brief(earliest, 2)} s`, `${brief(latest)} s`],
    shadeOf: (time) => Math.log(Math.abs(time) / earliest) / Math.log(latest / earliest),
    describe: (time) =>
      Number.isFinite(time)
        ? `flips at ${brief(Math.abs(time), 4)} s`
        : `no flip in ${brief(latest)} s`,
  };
}

function exponent(asked: number, settings: Settings): Measure {
  const duration = Math.min(Math.max(Math.abs(asked), SHORTEST_EXPONENT), LONGEST_EXPONENT);
  const length = Math.min(numberOf(settings, "l1"), numberOf(settings, "l2"));
  const highest = Math.max(0.8 * Math.sqrt(Math.abs(numberOf(settings, "gravity")) / length), 1);
  return {
    kind: "lyapunov",
    duration,
    ends: [`${brief(highest, 2)} /s`, "0 or less"],
    shadeOf: (rate) => 1 - rate / highest,
    describe: (rate) =>
      rate === -Infinity
        ? "comes to a dead stop"
        : `exponent ${brief(rate)} /s over ${brief(duration)} s`,
  };
}

export function measureOf(settings: Settings): Measure {
  const duration = numberOf(settings, "duration");
  return choiceOf(settings, "map") === "flip" ? flipTime(duration) : exponent(duration, settings);
}
