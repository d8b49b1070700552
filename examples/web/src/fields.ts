// Every setting: its name in the address, its default, and how its control looks.
// Links depend on the names and defaults, so those never change.

import type { Parameter, ParameterInfo } from "dpend";
import { fieldOf } from "./parameters";

/** The minimum, maximum and step, in the unit shown. Typed values may go beyond. */
export type Slider = readonly [number, number, number];

export interface Field {
  label: string;
  unit?: string;
  /** The value of a missing key, as a link would write it. "" leaves it to the library. */
  fallback: string;
  slider?: Slider;
  /** Values and their captions, for a menu. */
  choices?: Record<string, string>;
  /** Several lines, kept exactly as it is written. */
  isText?: boolean;
  parameter?: Pick<ParameterInfo, "name" | "help" | "group">;
}

const ANGLE = [-180, 180, 1] as const;
const RATE = [-720, 720, 5] as const;

const BEFORE_PARAMETERS = {
  theta1: { label: "Angle θ₁", unit: "°", fallback: "120deg", slider: ANGLE },
  theta2: { label: "Angle θ₂", unit: "°", fallback: "-30deg", slider: ANGLE },
  omega1: { label: "Rate ω₁", unit: "°/s", fallback: "0", slider: RATE },
  omega2: { label: "Rate ω₂", unit: "°/s", fallback: "0", slider: RATE },
  duration: { label: "Duration", unit: "s", fallback: "10", slider: [1, 120, 1] },

  model: {
    label: "Model",
    fallback: "point-masses",
    choices: { "point-masses": "Point masses", rods: "Uniform rods" },
  },
} satisfies Record<string, Field>;

const AFTER_PARAMETERS = {
  "cart-x": { label: "Start position", unit: "m", fallback: "0", slider: [-3, 3, 0.05] },
  "cart-v": { label: "Start velocity", unit: "m/s", fallback: "0", slider: [-5, 5, 0.1] },
  formula: { label: "Formula", fallback: "", isText: true },
  method: {
    label: "Integrator",
    fallback: "auto",
    choices: {
      auto: "Automatic (Taylor)",
      taylor: "Taylor series, adaptive",
      dop853: "DOP853, adaptive",
      rk4: "RK4, fixed step",
      gauss2: "Gauss 2, fixed step",
      gauss4: "Gauss 4, fixed step",
      gauss8: "Gauss 8, fixed step",
    },
  },
  formulation: {
    label: "Formulation",
    fallback: "lagrangian",
    choices: { lagrangian: "Lagrangian (θ, ω)", hamiltonian: "Hamiltonian (θ, p)" },
  },
  tol: { label: "Tolerance", fallback: "2.2e-16" },
  dt: { label: "Fixed step", unit: "s", fallback: "0.001" },
  "damping-factor": { label: "Damping factor", fallback: "1" },
  "crawl-limit": { label: "Crawl limit", unit: "steps", fallback: "2e6" },
  interval: { label: "Output interval", unit: "s", fallback: "0.01" },

  members: { label: "Pendulums", fallback: "32", slider: [2, 200, 1] },
  spread: { label: "Apart in θ₁", unit: "°", fallback: "0.1deg" },
  period: { label: "Drive period", unit: "s", fallback: "" },
  map: {
    label: "Colour by",
    fallback: "flip",
    choices: { flip: "Time to flip", lyapunov: "Lyapunov exponent" },
  },
} satisfies Record<string, Field>;

type Dashed<Name> = Name extends `${infer Head}_${infer Tail}` ? `${Head}-${Dashed<Tail>}` : Name;

export type Flag =
  keyof typeof BEFORE_PARAMETERS | Dashed<Parameter> | keyof typeof AFTER_PARAMETERS;
export const FIELDS = {} as Record<Flag, Field>;
export const FLAGS: Flag[] = [];

/** Fills in FIELDS and FLAGS. The page and each worker call it once, before anything else. */
export function defineFields(parameters: readonly ParameterInfo[]): void {
  const fields = parameters.map((info) => [info.name.replaceAll("_", "-"), fieldOf(info)]);
  Object.assign(FIELDS, BEFORE_PARAMETERS, Object.fromEntries(fields), AFTER_PARAMETERS);
  FLAGS.push(...(Object.keys(FIELDS) as Flag[]));
}

export const START_FLAGS = ["theta1", "theta2", "omega1", "omega2", "cart-x", "cart-v"] as const;

export function isFlag(name: string): name is Flag {
  return Object.hasOwn(FIELDS, name);
}

export function isInDegrees(flag: Flag): boolean {
  return FIELDS[flag].unit?.startsWith("°") ?? false;
}
