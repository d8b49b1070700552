// The library's messages in the page's words, and advice on settings that do nothing.

import { DpendError } from "dpend";
import { brief } from "./dom";
import { FIELDS, isFlag, isInDegrees } from "./fields";
import type { Flag } from "./fields";
import { SettingError, isDefault, textOf, toDegrees } from "./settings";
import type { Settings } from "./settings";

const PHRASES: [RegExp, string][] = [
  [/^t =/, "duration ="],
  [/^(.* = \S+) lies (\w+) the stop (.*)/, "The start has $1, $2 $3. Move one of them."],
  [/\btheta2 - theta1 =/, "elbow ="],
  [/, which the tangent equations do not take/, ", so the test for chaos cannot use it"],
  [/the tangent equations lose their/, "the test for chaos loses its"],
  [/the tangent equations lost their/, "the test for chaos lost its"],
  [
    /^dry friction .* can hold a joint.*/,
    "There is no exponent, since dry friction or a stop can hold a joint.",
  ],
  [/Use drag\d? .*instead: .*/, "Choose a fixed-step integrator, or use drag instead."],
  // The ends of the range of a double say nothing about a wrong sign.
  [/(= (?:-\S+|0): must be (?:zero or )?positive), from .*/, "$1"],
];

function flagOf(name = ""): Flag | undefined {
  const flag = name === "t" ? "duration" : name.replaceAll("_", "-");
  return isFlag(flag) ? flag : undefined;
}

/** "gravity" or "method" in a sentence is already a plain word. A value before a colon is followed
 * by the library's range for it, which is in radians. */
function relabel(text: string, name: string, value?: string, colon = ""): string {
  const flag = name === "elbow" ? "theta2" : name === "t" ? undefined : flagOf(name);
  if (!flag || (value === undefined && /^[a-z]{4,}$/.test(name))) return text;
  const { label, unit } = name === "elbow" ? { label: "θ₂ − θ₁", unit: "°" } : FIELDS[flag];
  if (value === undefined) return label;
  if (!isInDegrees(flag)) return `${label} = ${value}${colon}`;
  if (colon) return `${label} = ${value} rad:`;
  return `${label} = ${brief(toDegrees(Number(value)), 6)}${unit}`;
}

/** Any failure, with the field that its record names. */
export function explain(error: unknown): SettingError {
  if (error instanceof SettingError) return error;
  if (!(error instanceof DpendError)) return new SettingError([], String(error));
  // It quotes the user's own names, which are not the page's to reword.
  if (error.status === "error_formula")
    return new SettingError(["formula"], error.message, error.place);
  const text = PHRASES.reduce((text, phrase) => text.replace(...phrase), error.message);
  const flag = flagOf(error.field);
  const message = text.replace(/\b([a-z]\w*)(?: = ([^\s:,;]*[^\s:,;.])(:)?)?/g, relabel);
  return new SettingError(flag ? [flag] : [], message);
}

/** A setting acts only if one of these has left its default too. */
const NEEDS: Partial<Record<string, string[]>> = {
  bz: ["charge2"],
  charge1: ["bz"],
  charge2: ["bz"],
  "wind-angle": ["wind-force"],
  rest1: ["spring1"],
  rest2: ["spring2"],
  restitution: ["min1", "max1", "min2", "max2", "cart-min", "cart-max"],
};

/** Why a setting has no effect, or "". */
export function adviceOn(settings: Settings, flag: Flag): string {
  if (isDefault(settings, flag)) return "";
  const isOfCart = flag.startsWith("cart-") && flag !== "cart-mass";
  const needs = (isOfCart ? ["cart-mass"] : NEEDS[flag])?.filter(isFlag);
  if (needs?.every((other) => isDefault(settings, other))) {
    return `This does nothing without ${needs
      .slice(0, 4)
      .map((other) => FIELDS[other].label)
      .join(" or ")}.`;
  }
  const isFixedStep = /^(rk4|gauss)/.test(textOf(settings, "method"));
  if (flag === "dt" && !isFixedStep) return "Only a fixed-step integrator uses this.";
  return "";
}
