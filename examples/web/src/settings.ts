// Settings as text, in the syntax of the example programs' flags, and the address that holds them.
// They stay text until a run starts, so that a link replays the same bits.

import { FIELDS, FLAGS, isFlag, isInDegrees } from "./fields";
import type { Flag } from "./fields";

export type Settings = Partial<Record<Flag, string>>;

/** A bad value, and the field to show it beside, where one is to blame. */
export class SettingError extends Error {
  constructor(
    readonly flag: Flag | undefined,
    message: string,
  ) {
    super(message);
  }
}

const NUMBER = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)\s*(\S*)$/;

/** The example programs multiply by this same number, so degrees give the same bits. */
const DEGREE = Math.PI / 180;
const ANGLE_UNITS = { rad: 1, deg: DEGREE, degrees: DEGREE, "°": DEGREE, º: DEGREE };

/** The units that a number may carry, by the unit that its field shows. */
const UNITS: Partial<Record<string, Record<string, number>>> = {
  s: { s: 1, ms: 1e-3 },
  "°": ANGLE_UNITS,
  "°/s": { ...ANGLE_UNITS, "rad/s": 1, "deg/s": DEGREE, "°/s": DEGREE, "º/s": DEGREE },
};

/** A number's digits, and its unit's name and size. Pasted text often has a typographic minus. */
function split(
  flag: Flag,
  text: string,
): { digits: string; unit: string; size: number } | undefined {
  const match = NUMBER.exec(text.trim().toLowerCase().replace(/[−–]/g, "-"));
  if (!match) return undefined;
  const [, digits, unit] = match;
  const sizes: Record<string, number> = { "": 1, ...UNITS[FIELDS[flag].unit ?? ""] };
  return Object.hasOwn(sizes, unit) ? { digits, unit, size: sizes[unit] } : undefined;
}

/** A name as the example programs read it: in any case, and with _ for -. */
function normalName(text: string): string {
  return text.trim().toLowerCase().replaceAll("_", "-");
}

export function toDegrees(radians: number): number {
  return radians / DEGREE;
}

export function toRadians(degrees: number): number {
  return degrees * DEGREE;
}

export function textOf(settings: Settings, flag: Flag): string {
  return settings[flag] ?? FIELDS[flag].fallback;
}

/** A numeric setting, in SI units and radians. */
export function numberOf(settings: Settings, flag: Flag): number {
  const text = textOf(settings, flag);
  const parts = split(flag, text);
  if (!parts) {
    const hint = /\d,\d/.test(text) ? ": write a decimal point, and no commas" : "";
    throw new SettingError(flag, `${flag} must be a number, not ${quote(text)}${hint}`);
  }
  return Number(parts.digits) * parts.size;
}

export function choiceOf(settings: Settings, flag: Flag): string {
  const text = textOf(settings, flag);
  const choices = Object.keys(FIELDS[flag].choices ?? {});
  if (choices.includes(text)) return text;
  throw new SettingError(flag, `${flag} must be one of ${choices.join(", ")}, not ${quote(text)}`);
}

function normalChoice(flag: Flag, text: string): string {
  return Object.hasOwn(FIELDS[flag].choices ?? {}, normalName(text)) ? normalName(text) : text;
}

function quote(text: string): string {
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
}

/** What was typed into a field, as a setting. A bare angle is degrees there, radians in a link. */
export function fromTyped(flag: Flag, typed: string): string {
  const parts = split(flag, typed);
  if (!parts) return typed.trim();
  const { digits, unit, size } = parts;
  if (!isInDegrees(flag)) return size === 1 ? digits : digits + unit;
  return unit.startsWith("rad") || digits === "0" ? digits : `${digits}deg`;
}

/** A setting, as its field shows it. */
export function toTyped(flag: Flag, text: string): string {
  const parts = split(flag, text);
  if (!parts) return text;
  const shown = isInDegrees(flag) ? DEGREE : 1;
  if (parts.size === shown) return parts.digits;
  return String(Number(((Number(parts.digits) * parts.size) / shown).toPrecision(7)));
}

/** The settings in a query string, and a notice of whatever else it holds. */
export function readAddress(query: string): { settings: Settings; notice: string } {
  const settings: Settings = {};
  const unknown: string[] = [];
  // A plus before a digit is a sign, as in 1e+3, and not an encoded space.
  for (const [key, value] of new URLSearchParams(query.replace(/\+(?=\d)/g, "%2B"))) {
    const name = normalName(key);
    if (isFlag(name)) settings[name] = FIELDS[name].choices ? normalChoice(name, value) : value;
    else if (name !== "v") unknown.push(quote(key));
    else if (value !== "1") {
      return { settings: {}, notice: `This link has format ${quote(value)}; this page reads 1.` };
    }
  }
  const notice = unknown.length ? `Ignored in the address: ${unknown.slice(0, 8).join(", ")}.` : "";
  return { settings, notice };
}

export function writeAddress(settings: Settings): string {
  const query = new URLSearchParams();
  for (const flag of FLAGS) {
    const text = textOf(settings, flag);
    if (text !== FIELDS[flag].fallback) query.set(flag, text);
  }
  return query.toString();
}
