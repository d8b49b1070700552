// Every setting: its name in the address, its default, and how its control looks.
// Links depend on the names and defaults, so those never change.

export interface Field {
  label: string;
  unit?: string;
  /** The value of a missing key, as a link would write it. "" leaves it to the model. */
  fallback: string;
  /** The slider's minimum, maximum and step, in the unit shown. Typed values may go beyond. */
  slider?: readonly [number, number, number];
  /** Values and their captions, for a menu. */
  choices?: Record<string, string>;
}

const ANGLE = [-180, 180, 1] as const;
const RATE = [-720, 720, 5] as const;
const SIZE = [0.1, 3, 0.05] as const;
const MASS = [0.1, 10, 0.1] as const;
const SMALL = [0, 1, 0.01] as const;
const SIGNED = [-10, 10, 0.1] as const;

const TABLE = {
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
  l1: { label: "Length l₁", unit: "m", fallback: "1", slider: SIZE },
  l2: { label: "Length l₂", unit: "m", fallback: "1", slider: SIZE },
  m1: { label: "Mass m₁", unit: "kg", fallback: "1", slider: MASS },
  m2: { label: "Mass m₂", unit: "kg", fallback: "1", slider: MASS },
  c1: { label: "Centre c₁", unit: "m", fallback: "", slider: [-1, 3, 0.05] },
  c2: { label: "Centre c₂", unit: "m", fallback: "", slider: [-1, 3, 0.05] },
  i1: { label: "Inertia i₁", unit: "kg m²", fallback: "", slider: SMALL },
  i2: { label: "Inertia i₂", unit: "kg m²", fallback: "", slider: SMALL },
  gravity: { label: "Gravity", unit: "m/s²", fallback: "9.80665", slider: [0, 25, 0.1] },

  drag1: { label: "Drag 1", unit: "kg/s", fallback: "0", slider: SMALL },
  drag2: { label: "Drag 2", unit: "kg/s", fallback: "0", slider: SMALL },
  "wind-force": { label: "Wind force", unit: "N", fallback: "0", slider: [0, 20, 0.1] },
  "wind-angle": { label: "Wind angle", unit: "°", fallback: "0", slider: ANGLE },
  bz: { label: "Field Bz", unit: "T", fallback: "0", slider: SIGNED },
  charge1: { label: "Charge q₁", unit: "C", fallback: "0", slider: SIGNED },
  charge2: { label: "Charge q₂", unit: "C", fallback: "0", slider: SIGNED },

  friction1: { label: "Friction 1", unit: "N m s", fallback: "0", slider: SMALL },
  friction2: { label: "Friction 2", unit: "N m s", fallback: "0", slider: SMALL },
  torque1: { label: "Torque 1", unit: "N m", fallback: "0", slider: SIGNED },
  torque2: { label: "Torque 2", unit: "N m", fallback: "0", slider: SIGNED },
  "pivot-ax": { label: "Pivot ax", unit: "m/s²", fallback: "0", slider: SIGNED },
  "pivot-ay": { label: "Pivot ay", unit: "m/s²", fallback: "0", slider: SIGNED },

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
} satisfies Record<string, Field>;

export type Flag = keyof typeof TABLE;
export const FIELDS: Record<Flag, Field> = TABLE;
export const FLAGS = Object.keys(FIELDS) as Flag[];

/** Giving any of these makes the model "general links". */
export const LINK_FLAGS = ["c1", "c2", "i1", "i2"] as const;
export const START_FLAGS = ["theta1", "theta2", "omega1", "omega2"] as const;

export function isFlag(name: string): name is Flag {
  return Object.hasOwn(FIELDS, name);
}

export function isInDegrees(flag: Flag): boolean {
  return FIELDS[flag].unit?.startsWith("°") ?? false;
}
