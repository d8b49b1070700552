// Settings as text, in the syntax of the example programs' flags, and the address that holds them.
// They stay text until a run starts, so that a link replays the same bits.

import { FIELDS, FLAGS, START_FLAGS, isFlag, isInDegrees } from "./fields";
import type { Flag } from "./fields";

export type Settings = Partial<Record<Flag, string>>;

/** A bad value, and the fields that may be to blame, the likeliest first. */
export class SettingError extends Error {
  constructor(
    readonly suspects: Flag[],
    message: string,
    /** In the formula, counting from 1. */
    readonly place?: { line: number; column: number },
  ) {
    super(message);
  }

  beside(flag: Flag): SettingError {
    return new SettingError([flag], this.message, this.place);
  }
}

const NUMBER = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)\s*(.*)$/;

/** The example programs multiply by this same number, so degrees give the same bits. */
const DEGREE = Math.PI / 180;
const ANGLE_UNITS = { rad: 1, deg: DEGREE, degrees: DEGREE, "°": DEGREE, º: DEGREE };

/** The units that a number may carry besides its field's own. */
const UNITS: Partial<Record<string, Record<string, number>>> = {
  s: { s: 1, ms: 1e-3 },
  m: { cm: 1e-2, mm: 1e-3 },
  kg: { g: 1e-3 },
  "°": ANGLE_UNITS,
  "°/s": { ...ANGLE_UNITS, "rad/s": 1, "deg/s": DEGREE, "°/s": DEGREE, "º/s": DEGREE },
};

/** So that "kg m²", "kg·m^2" and "kgm2" are one unit. */
function normalUnit(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s·*^]/g, "")
    .replace("²", "2");
}

/** A number's digits, and its unit's name and size. Pasted text often has a typographic minus. */
function split(
  flag: Flag,
  text: string,
): { digits: string; unit: string; size: number } | undefined {
  if (FIELDS[flag].isText) return undefined;
  const match = NUMBER.exec(text.trim().toLowerCase().replace(/[−–]/g, "-"));
  if (!match) return undefined;
  const [digits, unit] = [match[1], normalUnit(match[2])];
  const shown = FIELDS[flag].unit ?? "";
  const sizes: Record<string, number> = { "": 1, [normalUnit(shown)]: 1, ...UNITS[shown] };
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

export function isDefault(settings: Settings, flag: Flag): boolean {
  const text = textOf(settings, flag);
  return (
    text === FIELDS[flag].fallback || (FIELDS[flag].fallback === "0" && parseFloat(text) === 0)
  );
}

/** A numeric setting, in SI units and radians. */
export function numberOf(settings: Settings, flag: Flag): number {
  const text = textOf(settings, flag);
  const parts = split(flag, text.replace(/inf(inity)?$/i, "1e999"));
  if (!parts) {
    const { label, unit } = FIELDS[flag];
    const hint = /\d,\d/.test(text) ? ": write a decimal point, and no commas" : "";
    const kind = unit ? `a number, in ${unit}` : "a number";
    throw new SettingError([flag], `${label} must be ${kind}, not ${quote(text)}${hint}`);
  }
  return Number(parts.digits) * parts.size;
}

export function choiceOf(settings: Settings, flag: Flag): string {
  const text = textOf(settings, flag);
  const choices = Object.keys(FIELDS[flag].choices ?? {});
  if (choices.includes(text)) return text;
  const message = `${FIELDS[flag].label} must be one of ${choices.join(", ")}, not ${quote(text)}`;
  throw new SettingError([flag], message);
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
  if (!parts) return FIELDS[flag].isText ? typed : typed.trim();
  const { digits, unit, size } = parts;
  // The example programs take no other unit than ms, and a link must suit them.
  if (!isInDegrees(flag)) return unit === "ms" ? digits + unit : inUnits(digits, size, 15);
  return unit.startsWith("rad") || digits === "0" ? digits : `${digits}deg`;
}

/** Start angles in degrees, as settings. */
export function anglesAsSettings(theta1: number, theta2: number): Settings {
  return {
    theta1: fromTyped("theta1", String(theta1)),
    theta2: fromTyped("theta2", String(theta2)),
  };
}

/** An angle's setting, `degrees` further on. */
export function turned(settings: Settings, flag: Flag, degrees: number): string {
  const sum = toDegrees(numberOf(settings, flag)) + degrees;
  return fromTyped(flag, String(Number(sum.toFixed(11))));
}

/** A setting, as its field shows it. */
export function toTyped(flag: Flag, text: string): string {
  const parts = split(flag, text);
  if (!parts) return text;
  const shown = isInDegrees(flag) ? DEGREE : 1;
  if (parts.size === shown) return parts.digits;
  return inUnits(parts.digits, parts.size / shown, 7);
}

function inUnits(digits: string, size: number, precision: number): string {
  return size === 1 ? digits : String(Number((Number(digits) * size).toPrecision(precision)));
}

/** A plus before a digit is a sign, as in 1e+3, and not an encoded space. In a formula, every plus
 * is a space if its = is encoded too, and none is if it was written by hand. */
function keepPluses(pair: string): string {
  if (!/^formula=/i.test(pair)) return pair.replace(/\+(?=\d)/g, "%2B");
  return /=.*=/.test(pair) ? pair.replaceAll("+", "%2B") : pair;
}

/** Format 2 of a link differs from format 1 in these words, which are plain names there. */
const LATER_WORDS = /(?<!#.*)\b(potential|cart_(x|v|force|mass|friction|spring|dry|min|max))\b/g;

/** The settings in a query string, and a notice of whatever else it holds. */
export function readAddress(query: string): { settings: Settings; notice: string } {
  const settings: Settings = {};
  const unknown: string[] = [];
  let version = "1";
  for (const [key, value] of new URLSearchParams(query.replace(/[^?&][^&]*/g, keepPluses))) {
    const name = normalName(key);
    if (isFlag(name)) settings[name] = FIELDS[name].choices ? normalChoice(name, value) : value;
    else if (name !== "v") unknown.push(quote(key));
    else version = value;
  }
  if (version !== "1" && version !== "2") {
    const notice = `This link has format ${quote(version)}; this page reads 1 and 2.`;
    return { settings: {}, notice };
  }
  const notices = unknown.length
    ? [`Ignored in the address: ${unknown.slice(0, 8).join(", ")}.`]
    : [];
  // A link with a cart is no older than these words are.
  const isOld = version === "1" && !settings["cart-mass"];
  for (const word of new Set((isOld && settings.formula?.match(LATER_WORDS)) || [])) {
    const formula = settings.formula ?? "";
    let name = "own_value";
    while (formula.includes(name)) name += "_";
    settings.formula = formula.replace(LATER_WORDS, (found) => (found === word ? name : found));
    notices.push(`In a link without v=2, "${word}" is a plain name. It is now "${name}".`);
  }
  return { settings, notice: notices.join(" ") };
}

/** Equal for settings that give the same motion from the same state. */
export function modelOf(settings: Settings): string {
  const ignored = [...START_FLAGS, "duration", "interval", "members", "spread", "period", "map"];
  return writeAddress({ ...settings, ...Object.fromEntries(ignored.map((flag) => [flag, ""])) });
}

export function writeAddress(settings: Settings): string {
  const query = new URLSearchParams();
  for (const flag of FLAGS) {
    const text = textOf(settings, flag);
    if (text !== FIELDS[flag].fallback) query.set(flag, text);
  }
  if (settings.formula?.match(LATER_WORDS) && !settings["cart-mass"]) query.set("v", "2");
  return query.toString();
}
