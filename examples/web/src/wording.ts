// The library's messages in the page's words, and advice on settings that do nothing.

import { DpendError } from "dpend";
import { brief } from "./dom";
import { FIELDS, isFlag, isInDegrees } from "./fields";
import type { Flag } from "./fields";
import { SettingError, isDefault, textOf, toDegrees } from "./settings";
import type { Settings } from "./settings";

const PHRASES: [RegExp, string][] = [
  [/^t =/, "duration ="],
  [/, which the tangent equations do not take/, ", so the test for chaos cannot use it"],
  [/the tangent equations lose their/, "the test for chaos loses its"],
  [/the tangent equations lost their/, "the test for chaos lost its"],
  [
    /^dry friction .* can hold a joint.*/,
    "There is no exponent, since dry friction or a stop can hold a joint.",
  ],
  [/Use drag instead: .*/, "Choose a fixed-step integrator, or use drag instead."],
  // The ends of the range of a double say nothing about a wrong sign.
  [/(= (?:-\S+|0): must be (?:zero or )?positive), from .*/, "$1"],
];

function flagOf(name: string): Flag | undefined {
  const flag = name.replaceAll("_", "-");
  return isFlag(flag) ? flag : undefined;
}

/** "gravity" or "method" in a sentence is already a plain word. */
function relabel(text: string, name: string, value?: string): string {
  const flag = flagOf(name);
  if (!flag || (value === undefined && /^[a-z]{4,}$/.test(name))) return text;
  const { label } = FIELDS[flag];
  return value === undefined ? label : `${label} = ${value}${isInDegrees(flag) ? " rad" : ""}`;
}

function explainOutside([joint, angle, side, stop, limit]: string[]): SettingError {
  const degrees = (radians: string): string => `${brief(toDegrees(Number(radians)), 6)}°`;
  const isElbow = joint.includes("theta2");
  const start = `The start has ${isElbow ? "θ₂ − θ₁" : "θ₁"} = ${degrees(angle)}`;
  const message = `${start}, ${side} ${FIELDS[stop as Flag].label} = ${degrees(limit)}. Move one of them.`;
  return new SettingError(
    [stop as Flag, ...(isElbow ? ["theta2" as const] : []), "theta1"],
    message,
  );
}

/** Any failure, with the fields that it names, alone or as a family such as "drag". */
export function explain(error: unknown): SettingError {
  if (error instanceof SettingError) return error;
  if (!(error instanceof DpendError)) return new SettingError([], String(error));
  // It quotes the user's own names, which are not the page's to reword.
  if (error.status === "error_formula") return new SettingError(["formula"], error.message);
  const outside = /^(.*) = (\S+) lies (\w+) the stop (\w+) = (\S+)$/.exec(error.message);
  if (outside) return explainOutside(outside.slice(1));
  const text = PHRASES.reduce((text, phrase) => text.replace(...phrase), error.message);
  const suspects = text
    .split(/\W+/)
    .flatMap((word) => [word, `${word}1`, `${word}2`])
    .flatMap((name) => flagOf(name) ?? []);
  return new SettingError(suspects, text.replace(/\b([a-z]\w*)(?: = ([^\s:,;]+))?/g, relabel));
}

/** A setting acts only if one of these has left its default too. */
const NEEDS: Partial<Record<string, string[]>> = {
  bz: ["charge2"],
  charge1: ["bz"],
  charge2: ["bz"],
  "wind-angle": ["wind-force"],
  rest1: ["spring1"],
  rest2: ["spring2"],
  restitution: ["min1", "max1", "min2", "max2"],
};

/** Why a setting has no effect, or "". */
export function adviceOn(settings: Settings, flag: Flag): string {
  if (isDefault(settings, flag)) return "";
  const needs = NEEDS[flag]?.filter(isFlag);
  if (needs?.every((other) => isDefault(settings, other))) {
    return `This does nothing without ${needs.map((other) => FIELDS[other].label).join(" or ")}.`;
  }
  const isFixedStep = /^(rk4|gauss)/.test(textOf(settings, "method"));
  if (flag === "dt" && !isFixedStep) return "Only a fixed-step integrator uses this.";
  return "";
}
