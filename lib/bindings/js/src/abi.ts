// Generated from include/dpend by tests/bindings/generate. Edit the headers instead.

import { DOUBLE, INT32, INT64, WORD, array, struct, text } from "./ctypes.js";

export const VERSION_MAJOR = 1;
export const VERSION_MINOR = 2;
export const VERSION_PATCH = 0;
export const MESSAGE_SIZE = 320;
export const FIELD_SIZE = 32;
export const MAX_EVENTS = 16;
export const MAX_FORCES = 16;
export const MAX_FORMULA_LENGTH = 4096;
export const MAX_FORMULA_PARAMETERS = 32;
export const MAX_FORMULA_STATES = 8;
export const FORMULA_PARAMETER = 1024;
export const MAX_DEGREE = 24;
export const WORKSPACE_SIZE = 64;
export const BY_ENERGY = -5;
export const BY_THETA1 = -4;
export const BY_THETA2 = -3;
export const BY_OMEGA1 = -2;
export const BY_OMEGA2 = -1;
export const BY_STATE = -256;
export const MAX_WIDTH = 14;
export const MAX_SURFACES = 16;
export const BOTH_ENDS = 0;
export const NO_LINK = -1;

export const STATUSES = {
  ok: 0,
  stopped_at_event: 1,
  budget_spent: 2,
  error_null: -1,
  error_argument: -2,
  error_parameter: -3,
  error_state: -4,
  error_memory: -5,
  error_capacity: -6,
  error_unsupported: -7,
  error_busy: -8,
  error_callback: -9,
  error_step_too_long: -10,
  error_too_many_steps: -11,
  error_diverged: -12,
  error_no_solution: -13,
  error_snapshot: -14,
  error_member: -15,
  error_formula: -16,
} as const;
export type Status = keyof typeof STATUSES;

export const VERDICTS = {
  undecided: 0,
  regular: 1,
  chaotic: 2,
} as const;
export type Verdict = keyof typeof VERDICTS;

export const EQUILIBRIUMS = {
  down_down: 0,
  down_up: 1,
  up_down: 2,
  up_up: 3,
} as const;
export type Equilibrium = keyof typeof EQUILIBRIUMS;

export const CONVENTIONS = {
  relative_elbow: 1,
  from_upright: 2,
} as const;
export type Convention = keyof typeof CONVENTIONS;

export const DIRECTIONS = {
  falling: -1,
  either: 0,
  rising: 1,
} as const;
export type Direction = keyof typeof DIRECTIONS;

export const EVENT_ACTIONS = {
  continue: 0,
  stop: 1,
} as const;
export type EventAction = keyof typeof EVENT_ACTIONS;

export const CONTACT_KINDS = {
  impact: 1,
  stick: 2,
  release: 4,
} as const;
export type ContactKind = keyof typeof CONTACT_KINDS;

export const STEP_CONTROLS = {
  fixed_step: 0,
  error_estimate: 1,
  own_length: 2,
} as const;
export type StepControl = keyof typeof STEP_CONTROLS;

export const STEP_VARIABLES = {
  selected: 0,
  rates: 1,
  canonical: 2,
} as const;
export type StepVariable = keyof typeof STEP_VARIABLES;

export const PARAMETERS = {
  l1: 0,
  l2: 1,
  m1: 2,
  m2: 3,
  c1: 4,
  c2: 5,
  i1: 6,
  i2: 7,
  gravity: 8,
  drag1: 9,
  drag2: 10,
  wind_force: 11,
  wind_angle: 12,
  charge1: 13,
  charge2: 14,
  bz: 15,
  friction1: 16,
  friction2: 17,
  torque1: 18,
  torque2: 19,
  pivot_ax: 20,
  pivot_ay: 21,
  pivot_vx: 22,
  pivot_vy: 23,
  spring1: 24,
  spring2: 25,
  rest1: 26,
  rest2: 27,
  armature1: 28,
  armature2: 29,
  armature12: 30,
  dry1: 31,
  dry2: 32,
  min1: 33,
  min2: 34,
  max1: 35,
  max2: 36,
  restitution: 37,
  cart_mass: 38,
  cart_force: 39,
  cart_friction: 40,
  cart_spring: 41,
  cart_dry: 42,
  cart_min: 43,
  cart_max: 44,
} as const;
export type Parameter = keyof typeof PARAMETERS;

export const SHAPES = {
  point_masses: 0,
  rods: 1,
  links: 2,
} as const;
export type Shape = keyof typeof SHAPES;

export const FORMULATIONS = {
  lagrangian: 0,
  hamiltonian: 1,
} as const;
export type Formulation = keyof typeof FORMULATIONS;

export const OPTIONS = {
  tolerance: 0,
  dt: 1,
  damping_factor: 2,
  budget: 3,
  event_resolution: 4,
  crawl_limit: 5,
  max_step: 6,
} as const;
export type Option = keyof typeof OPTIONS;

export const COUNTERS = {
  steps: 0,
  rejected: 1,
  evaluations: 2,
} as const;
export type Counter = keyof typeof COUNTERS;

export interface Failure {
  /** The time at which the motion failed, s. NaN if the cause has none. */
  t: number;
  /** The index of the ensemble's member that failed, or -1. */
  member: number;
  /** The cause's status: for a member its own. DP_OK if nothing has failed. */
  status: number;
  /** The place in the formula, counting from 1. 0 if the cause is not there. */
  line: number;
  /** In characters, counting from 1. 0 if `line` is. */
  column: number;
  /** 0. */
  reserved: number;
  /** The parameter, option, state variable or argument that is at fault, such as "m2", or "". */
  field: string;
  /** The message, for people. */
  text: string;
}
export const FAILURE = struct<Failure>(384, {
  t: [0, DOUBLE],
  member: [8, INT64],
  status: [16, INT32],
  line: [20, INT32],
  column: [24, INT32],
  reserved: [28, INT32],
  field: [32, text(32)],
  text: [64, text(320)],
});

export interface Allocator {
  /** Returns `size` bytes, aligned as malloc's are, or NULL. */
  allocate: number;
  /** Takes back a block, with the size that it was allocated with. */
  release: number;
  /** Passed to both. */
  user: number;
}
export const ALLOCATOR = struct<Allocator>(12, {
  allocate: [0, WORD],
  release: [4, WORD],
  user: [8, WORD],
});

export interface State {
  /** Absolute angle of link 1, rad. At most 1e15 in size. */
  theta1: number;
  /** Absolute angle of link 2 (not relative to link 1), rad. */
  theta2: number;
  /** Rate of theta1, rad/s. At most 1e40 in size. */
  omega1: number;
  /** Rate of theta2, rad/s. */
  omega2: number;
}
export const STATE = struct<State>(32, {
  theta1: [0, DOUBLE],
  theta2: [8, DOUBLE],
  omega1: [16, DOUBLE],
  omega2: [24, DOUBLE],
});

export interface Canonical {
  /** Absolute angle of link 1, rad. */
  theta1: number;
  /** Absolute angle of link 2, rad. */
  theta2: number;
  /** Momentum conjugate to theta1, kg m^2/s. */
  p1: number;
  /** Momentum conjugate to theta2, kg m^2/s. */
  p2: number;
}
export const CANONICAL = struct<Canonical>(32, {
  theta1: [0, DOUBLE],
  theta2: [8, DOUBLE],
  p1: [16, DOUBLE],
  p2: [24, DOUBLE],
});

export interface Spectrum {
  /** Largest first, 1/s. */
  exponents: number[];
  /** Of the largest exponent, 1/s. Infinite before the first step. */
  uncertainty: number;
  /** The time covered so far, s. */
  duration: number;
  /** DP_UNDECIDED, DP_REGULAR or DP_CHAOTIC. */
  verdict: number;
  /** 0. */
  reserved: number;
}
export const SPECTRUM = struct<Spectrum>(56, {
  exponents: [0, array(DOUBLE, 4)],
  uncertainty: [32, DOUBLE],
  duration: [40, DOUBLE],
  verdict: [48, INT32],
  reserved: [52, INT32],
});

export interface SectionBox {
  /** rad. */
  theta2_min: number;
  /** rad; without a spring, at most a turn above theta2_min. */
  theta2_max: number;
  /** p2 runs from -p2_max to p2_max, kg m^2/s. */
  p2_max: number;
}
export const SECTION_BOX = struct<SectionBox>(24, {
  theta2_min: [0, DOUBLE],
  theta2_max: [8, DOUBLE],
  p2_max: [16, DOUBLE],
});

export interface Modes {
  /** Ascending, 1/s^2. A positive one is the square of an angular frequency; a negative one is
   * minus the square of a growth rate. */
  omega_squared: number[];
  /** Each mode's (theta1, theta2), with length 1 and theta1 >= 0. */
  shapes: number[][];
  /** 1 if both modes oscillate, else 0. */
  stable: number;
  /** 0. */
  reserved: number;
}
export const MODES = struct<Modes>(56, {
  omega_squared: [0, array(DOUBLE, 2)],
  shapes: [16, array(array(DOUBLE, 2), 2)],
  stable: [48, INT32],
  reserved: [52, INT32],
});

export interface Members {
  /** sizeof(dp_members). */
  size: number;
  /** The number of members. */
  count: number;
  /** One start a member. */
  starts: number;
  /** How many parameters differ between members; may be 0. */
  varied_count: number;
  /** Their ids, such as DP_M2 or DP_TORQUE1. */
  varied: number;
  /** One row of `varied_count` values a member. */
  values: number;
  /** May be NULL. It is called every few milliseconds of work, and can cancel the call by failing;
   * the unfinished members then get DP_ERROR_CALLBACK, as does the call. */
  progress: number;
  /** Passed to `progress`. */
  user: number;
  /** The time at which every member starts, s. */
  start_time: number;
  /** The width of a row, as in states.h; 0 means 4. Each dp_state of the call, the starts too, is
   * then a row of so many doubles, and each 4 in the shape of a matrix is this number. */
  width: number;
  /** 0. */
  reserved: number;
}
export const MEMBERS = struct<Members>(48, {
  size: [0, WORD],
  count: [4, WORD],
  starts: [8, WORD],
  varied_count: [12, WORD],
  varied: [16, WORD],
  values: [20, WORD],
  progress: [24, WORD],
  user: [28, WORD],
  start_time: [32, DOUBLE],
  width: [40, INT32],
  reserved: [44, INT32],
});

export interface Indicators {
  /** The largest finite-time Lyapunov exponent, 1/s. */
  exponent: number;
  /** The mean MEGNO. It tends to 2 or less on a regular orbit, and grows on a chaotic one. */
  megno: number;
}
export const INDICATORS = struct<Indicators>(16, {
  exponent: [0, DOUBLE],
  megno: [8, DOUBLE],
});

export interface Carried {
  /** Its angles and rates. */
  state: State;
  /** Its pivot's velocity in the latest frame, m/s. */
  pivot_vx: number;
  /** The same along y, m/s. */
  pivot_vy: number;
}
export const CARRIED = struct<Carried>(48, {
  state: [0, STATE],
  pivot_vx: [32, DOUBLE],
  pivot_vy: [40, DOUBLE],
});

export interface Hit {
  /** s. */
  t: number;
  /** The state at that time. */
  state: State;
  /** The event's id. */
  event: number;
  /** 1 or 2 for an angle, flip or joint; 3 for the cart; 0 for a function. */
  link: number;
  /** DP_RISING or DP_FALLING; DP_EITHER for a contact event. */
  direction: number;
  /** 0. */
  reserved: number;
}
export const HIT = struct<Hit>(56, {
  t: [0, DOUBLE],
  state: [8, STATE],
  event: [40, INT32],
  link: [44, INT32],
  direction: [48, INT32],
  reserved: [52, INT32],
});

export interface Contact {
  /** Of an impact, toward larger angles (N m s) or cart_x (N s). Else 0. */
  impulse: number;
  /** DP_IMPACT, DP_STICK or DP_RELEASE. */
  kind: number;
  /** 1, 2 or 3. */
  joint: number;
}
export const CONTACT = struct<Contact>(16, {
  impulse: [0, DOUBLE],
  kind: [8, INT32],
  joint: [12, INT32],
});

export interface Load {
  /** Generalised torque on theta1: a couple on link 1 alone, N m. */
  q1: number;
  /** Generalised torque on theta2. An elbow motor u is q1 = -u, q2 = u. */
  q2: number;
  /** Force on link 1 along x, N. */
  fx1: number;
  /** Force on link 1 along y, N. */
  fy1: number;
  /** Force on link 2 along x, N. */
  fx2: number;
  /** Force on link 2 along y, N. */
  fy2: number;
  /** Where link 1's force acts: its distance along the link from the pivot, m. */
  at1: number;
  /** Where link 2's force acts: its distance along the link from the elbow, m. */
  at2: number;
}
export const LOAD = struct<Load>(64, {
  q1: [0, DOUBLE],
  q2: [8, DOUBLE],
  fx1: [16, DOUBLE],
  fy1: [24, DOUBLE],
  fx2: [32, DOUBLE],
  fy2: [40, DOUBLE],
  at1: [48, DOUBLE],
  at2: [56, DOUBLE],
});

export interface Attempt {
  /** In: the time at the start, s. */
  t: number;
  /** In: the length, s; negative going backward. See DP_CONTROL_OWN_LENGTH. */
  h: number;
  /** In: the tolerance, raised to the method's floor. */
  tolerance: number;
  /** In: the start. Angles, less whole turns; then rates or momenta. */
  y: number[];
  /** Out: the end minus the start. It is added by compensated summation. */
  change: number[];
  /** Out, with DP_CONTROL_ERROR_ESTIMATE: the error of `change`. */
  error: number[];
  /** Out, optional: y(t + x * unit) = y + dense[0] x + ... + dense[degree - 1] x^degree. */
  dense: number[][];
  /** Out, of `attempt` only: the time per unit of x. Left at 0, it is h. */
  unit: number;
  /** Out, optional. Left at 0, the step gets cubic Hermite interpolation. */
  degree: number;
  /** In: 1 if this step does not continue the one before, else 0. */
  restarted: number;
  /** The method's memory between attempts, rejected ones too. It is zeroed whenever `restarted` is
   * 1. Copies and snapshots include it. */
  workspace: number[];
  /** In: the number of states. A method that `takes_rows` uses the next five in place of `y`,
   * `change`, `error`, `dense` and `workspace`. They last until its function returns. */
  width: number;
  /** `width` numbers. */
  row: number;
  /** `width` numbers. */
  row_change: number;
  /** `width` numbers. */
  row_error: number;
  /** DP_MAX_DEGREE rows of `width`. */
  row_dense: number;
  /** 16 rows of `width`. */
  row_workspace: number;
}
export const ATTEMPT = struct<Attempt>(1440, {
  t: [0, DOUBLE],
  h: [8, DOUBLE],
  tolerance: [16, DOUBLE],
  y: [24, array(DOUBLE, 4)],
  change: [56, array(DOUBLE, 4)],
  error: [88, array(DOUBLE, 4)],
  dense: [120, array(array(DOUBLE, 4), 24)],
  unit: [888, DOUBLE],
  degree: [896, INT32],
  restarted: [900, INT32],
  workspace: [904, array(DOUBLE, 64)],
  width: [1416, WORD],
  row: [1420, WORD],
  row_change: [1424, WORD],
  row_error: [1428, WORD],
  row_dense: [1432, WORD],
  row_workspace: [1436, WORD],
});

export interface Integrator {
  /** sizeof(dp_integrator). */
  size: number;
  /** A DP_CONTROL_*. */
  control: number;
  /** A DP_VARIABLES_*. */
  variables: number;
  /** With DP_CONTROL_ERROR_ESTIMATE: `error` shrinks as this power of h. */
  error_order: number;
  /** The tightest tolerance that the method can reach, or 0. */
  min_tolerance: number;
  /** Attempts a step. */
  attempt: number;
  /** Fills in `dense` and `degree` for the accepted step, when they are first needed. May be NULL;
   * `attempt` may also fill them in itself. */
  interpolate: number;
  /** 1 if it works on rows of any width. Otherwise a system with over four states refuses to step.
   * */
  takes_rows: number;
  /** 0. */
  reserved: number;
}
export const INTEGRATOR = struct<Integrator>(40, {
  size: [0, WORD],
  control: [4, INT32],
  variables: [8, INT32],
  error_order: [12, INT32],
  min_tolerance: [16, DOUBLE],
  attempt: [24, WORD],
  interpolate: [28, WORD],
  takes_rows: [32, INT32],
  reserved: [36, INT32],
});

export interface Reactions {
  /** On link 1 from the pivot, along x. */
  pivot_x: number;
  /** On link 1 from the pivot, along y. */
  pivot_y: number;
  /** On link 2 from link 1, along x. */
  elbow_x: number;
  /** On link 2 from link 1, along y. */
  elbow_y: number;
}
export const REACTIONS = struct<Reactions>(32, {
  pivot_x: [0, DOUBLE],
  pivot_y: [8, DOUBLE],
  elbow_x: [16, DOUBLE],
  elbow_y: [24, DOUBLE],
});

export interface ParameterInfo {
  /** Its value in a new system. */
  initial: number;
  /** The least value allowed. */
  lowest: number;
  /** The greatest value allowed. */
  highest: number;
  /** As dp_parameter_name. */
  name: number;
  /** The SI unit, such as "kg m^2"; "rad" for an angle, "" for a ratio. */
  unit: number;
  /** A few words on what it is. */
  help: number;
  /** The heading that it belongs under, such as "links" or "joints". */
  group: number;
}
export const PARAMETER_INFO = struct<ParameterInfo>(40, {
  initial: [0, DOUBLE],
  lowest: [8, DOUBLE],
  highest: [16, DOUBLE],
  name: [24, WORD],
  unit: [28, WORD],
  help: [32, WORD],
  group: [36, WORD],
});

export interface Energy {
  /** T. */
  kinetic: number;
  /** V, zero at the pivot's height with slack springs. */
  potential: number;
  /** T + V. */
  total: number;
  /** T - V. */
  lagrangian: number;
  /** The total less the lowest V, with full precision for tiny swings. */
  above_rest: number;
}
export const ENERGY = struct<Energy>(40, {
  kinetic: [0, DOUBLE],
  potential: [8, DOUBLE],
  total: [16, DOUBLE],
  lagrangian: [24, DOUBLE],
  above_rest: [32, DOUBLE],
});

export interface Momentum {
  /** About the pivot, kg m^2/s. It equals p1 + p2. */
  angular: number;
  /** kg m/s. */
  linear_x: number;
  /** kg m/s. */
  linear_y: number;
}
export const MOMENTUM = struct<Momentum>(24, {
  angular: [0, DOUBLE],
  linear_x: [8, DOUBLE],
  linear_y: [16, DOUBLE],
});

export interface Point {
  /** m. */
  x: number;
  /** m. */
  y: number;
  /** m/s. */
  vx: number;
  /** m/s. */
  vy: number;
}
export const POINT = struct<Point>(32, {
  x: [0, DOUBLE],
  y: [8, DOUBLE],
  vx: [16, DOUBLE],
  vy: [24, DOUBLE],
});

export interface Points {
  /** The far end of link 1. */
  elbow: Point;
  /** The far end of link 2. */
  tip: Point;
  /** Link 1's centre of mass. */
  centre1: Point;
  /** Link 2's centre of mass. */
  centre2: Point;
}
export const POINTS = struct<Points>(128, {
  elbow: [0, POINT],
  tip: [32, POINT],
  centre1: [64, POINT],
  centre2: [96, POINT],
});

export interface Ledger {
  /** As dp_get_energy_variation. */
  variation: number;
  /** Work of drag, joint friction, impacts and the damping factor. */
  dissipation: number;
  /** Work of wind, motors, the formula and the pivot's motion. */
  drive: number;
  /** Work of force callbacks. */
  callbacks: number;
  /** Jumps from impulses, and from parameters changed mid-run. */
  edits: number;
  /** What is left: the numerical error. */
  error: number;
}
export const LEDGER = struct<Ledger>(48, {
  variation: [0, DOUBLE],
  dissipation: [8, DOUBLE],
  drive: [16, DOUBLE],
  callbacks: [24, DOUBLE],
  edits: [32, DOUBLE],
  error: [40, DOUBLE],
});

export interface Orbit {
  /** A point on it, at the system's time. */
  state: State;
  /** s. */
  period: number;
  /** The total energy at that point, J. */
  energy: number;
  /** In a family, that of the parameter or energy that is followed. */
  value: number;
  /** The whole turns that each link makes in a period. */
  turns: number[];
  /** The state-transition matrix over a period, in angles and rates. */
  monodromy: number[];
  /** Its eigenvalues' real and imaginary parts, largest first. */
  multipliers: number[][];
  /** 1 if no multiplier lies outside the unit circle, else 0. */
  stable: number;
  /** In a family, 1 if the stability changes at this orbit, else 0. */
  bifurcates: number;
}
export const ORBIT = struct<Orbit>(272, {
  state: [0, STATE],
  period: [32, DOUBLE],
  energy: [40, DOUBLE],
  value: [48, DOUBLE],
  turns: [56, array(DOUBLE, 2)],
  monodromy: [72, array(DOUBLE, 16)],
  multipliers: [200, array(array(DOUBLE, 2), 4)],
  stable: [264, INT32],
  bifurcates: [268, INT32],
});

export interface Schedule {
  /** sizeof(dp_schedule). */
  size: number;
  /** At least 1. There is one interval fewer. */
  knot_count: number;
  /** Their times, in order, s. The first replaces the members' start time. */
  knots: number;
  /** How many parameters are inputs; may be 0. */
  input_count: number;
  /** Their ids, such as DP_TORQUE2 or a formula's. None may be varied too. */
  inputs: number;
  /** For each member, one row of `input_count` values an interval. */
  values: number;
}
export const SCHEDULE = struct<Schedule>(24, {
  size: [0, WORD],
  knot_count: [4, WORD],
  knots: [8, WORD],
  input_count: [12, WORD],
  inputs: [16, WORD],
  values: [20, WORD],
});

export interface Surface {
  /** A point on it along x, from the pivot at the frame's start, m. */
  x: number;
  /** The same along y, m. */
  y: number;
  /** Its normal along x. It points into the open, and has any length. */
  normal_x: number;
  /** The same along y. */
  normal_y: number;
  /** Its velocity through the world along x, m/s. */
  vx: number;
  /** The same along y, m/s. */
  vy: number;
  /** The share of an impact's impulse that it gives back, from 0 to 1. */
  restitution: number;
  /** Coulomb's coefficient, from 0 to 100. */
  friction: number;
  /** Each place that it stops is a ball of this radius on its link, m. */
  radius: number;
  /** With `link` 1 or 2, the place's distance from that link's joint, m. */
  at: number;
  /** 1, 2, DP_BOTH_ENDS or DP_NO_LINK. */
  link: number;
  /** 0. */
  reserved: number;
}
export const SURFACE = struct<Surface>(88, {
  x: [0, DOUBLE],
  y: [8, DOUBLE],
  normal_x: [16, DOUBLE],
  normal_y: [24, DOUBLE],
  vx: [32, DOUBLE],
  vy: [40, DOUBLE],
  restitution: [48, DOUBLE],
  friction: [56, DOUBLE],
  radius: [64, DOUBLE],
  at: [72, DOUBLE],
  link: [80, INT32],
  reserved: [84, INT32],
});

export interface Touch {
  /** Where they touched along x, from the pivot at the frame's start, m. */
  x: number;
  /** The same along y, m. */
  y: number;
  /** On the link along x, N s. The surface's body takes the opposite. */
  impulse_x: number;
  /** The same along y, N s. */
  impulse_y: number;
  /** Of the hardest impact, along the normal, m/s. 0 if it only lay or slid. */
  speed: number;
  /** How far the place is still inside at the frame's end, m. */
  depth: number;
}
export const TOUCH = struct<Touch>(48, {
  x: [0, DOUBLE],
  y: [8, DOUBLE],
  impulse_x: [16, DOUBLE],
  impulse_y: [24, DOUBLE],
  speed: [32, DOUBLE],
  depth: [40, DOUBLE],
});

/** The arguments of each type of callback. All return an i32. */
export const CALLBACKS = {
  dp_monitor_fn: ["f64", "i32"],
  dp_report_fn: ["i32", "i32"],
  dp_failure_fn: ["i32", "i32"],
  dp_progress_fn: ["i32", "i32"],
  dp_event_fn: ["f64", "i32", "i32", "i32"],
  dp_listener_fn: ["i32", "i32"],
  dp_force_fn: ["f64", "i32", "i32", "i32"],
  dp_attempt_fn: ["i32", "i32"],
} as const;

/** The length of each array of a function, in numbers. */
// prettier-ignore
export const LENGTHS = {
  dp_surface_starts: (count: number): Record<"states", number> => ({ states: count * 4 }),
  dp_section_starts: (count: number): Record<"starts", number> => ({ starts: count * 4 }),
  dp_ensemble_advance: (members_count: number, members_width: number): Record<"ends" | "statuses", number> => ({ ends: members_count * members_width, statuses: members_count }),
  dp_ensemble_sample: (time_count: number, members_count: number, members_width: number): Record<"times" | "samples" | "statuses", number> => ({ times: time_count, samples: members_count * time_count * members_width, statuses: members_count }),
  dp_ensemble_first_flip: (members_count: number): Record<"times" | "statuses", number> => ({ times: members_count, statuses: members_count }),
  dp_ensemble_section: (members_count: number, capacity: number, members_width: number): Record<"times" | "states" | "statuses", number> => ({ times: members_count * capacity, states: members_count * capacity * members_width, statuses: members_count }),
  dp_ensemble_strobe: (members_count: number, count: number, members_width: number): Record<"periods" | "states" | "statuses", number> => ({ periods: members_count, states: members_count * count * members_width, statuses: members_count }),
  dp_ensemble_confine: (members_count: number, members_width: number): Record<"states", number> => ({ states: members_count * members_width }),
  dp_ensemble_indicators: (members_count: number): Record<"indicators" | "statuses", number> => ({ indicators: members_count * 2, statuses: members_count }),
  dp_ensemble_carry: (members_count: number): Record<"moves" | "crowd" | "points" | "statuses", number> => ({ moves: members_count * 2, crowd: members_count * 6, points: members_count * 4, statuses: members_count }),
  dp_exact: (count: number): Record<"times" | "states", number> => ({ times: count, states: count * 4 }),
  dp_attempt_derivative: (attempt_width: number): Record<"y" | "derivative", number> => ({ y: attempt_width, derivative: attempt_width }),
  dp_set_parameters: (count: number): Record<"parameters" | "values", number> => ({ parameters: count, values: count }),
  dp_canonical_of: (count: number): Record<"states" | "canonicals", number> => ({ states: count * 4, canonicals: count * 4 }),
  dp_state_of: (count: number): Record<"canonicals" | "states", number> => ({ canonicals: count * 4, states: count * 4 }),
  dp_energy_of: (count: number): Record<"states" | "energies", number> => ({ states: count * 4, energies: count * 5 }),
  dp_momentum_of: (count: number): Record<"states" | "momenta", number> => ({ states: count * 4, momenta: count * 3 }),
  dp_points_of: (count: number): Record<"states" | "points", number> => ({ states: count * 4, points: count * 16 }),
  dp_follow_orbit: (capacity: number): Record<"family", number> => ({ family: capacity * 35 }),
  dp_ensemble_rollout: (members_count: number, schedule_knot_count: number, members_width: number): Record<"states" | "statuses", number> => ({ states: members_count * schedule_knot_count * members_width, statuses: members_count }),
  dp_ensemble_sensitivities: (time_count: number, by_count: number, members_count: number, members_width: number): Record<"times" | "by" | "samples" | "derivatives" | "statuses", number> => ({ times: time_count, by: by_count, samples: members_count * time_count * members_width, derivatives: members_count * time_count * members_width * by_count, statuses: members_count }),
  dp_ensemble_linearise: (by_count: number, members_count: number, schedule_knot_count: number, members_width: number): Record<"by" | "states" | "matrices" | "statuses", number> => ({ by: by_count, states: members_count * schedule_knot_count * members_width, matrices: members_count * (schedule_knot_count - 1) * members_width * (members_width + by_count), statuses: members_count }),
  dp_backpropagate: (count: number, knot_count: number, by_count: number): Record<"matrices" | "by_states" | "by_starts" | "by_parameters", number> => ({ matrices: count * (knot_count - 1) * 4 * (4 + by_count), by_states: count * knot_count * 4, by_starts: count * 4, by_parameters: count * (knot_count - 1) * by_count }),
  dp_save: (capacity: number): Record<"buffer", number> => ({ buffer: capacity }),
  dp_restore: (size: number): Record<"buffer", number> => ({ buffer: size }),
  dp_get_row: (width: number): Record<"row", number> => ({ row: width }),
  dp_set_row: (width: number): Record<"row", number> => ({ row: width }),
  dp_sample_rows: (count: number, width: number): Record<"times" | "rows", number> => ({ times: count, rows: count * width }),
  dp_observe_rows: (count: number, width: number): Record<"rows" | "converted" | "energies" | "momenta", number> => ({ rows: count * width, converted: count * width, energies: count * 5, momenta: count * 3 }),
  dp_derivative_of_row: (width: number): Record<"row" | "derivative", number> => ({ row: width, derivative: width }),
  dp_linearisation_of_row: (width: number, by_count: number): Record<"row" | "by" | "matrix", number> => ({ row: width, by: by_count, matrix: width * (width + by_count) }),
  dp_backpropagate_rows: (count: number, knot_count: number, width: number, by_count: number): Record<"matrices" | "by_rows" | "by_starts" | "by_parameters", number> => ({ matrices: count * (knot_count - 1) * width * (width + by_count), by_rows: count * knot_count * width, by_starts: count * width, by_parameters: count * (knot_count - 1) * by_count }),
  dp_sample: (count: number): Record<"times" | "states", number> => ({ times: count, states: count * 4 }),
  dp_carry_among: (surface_count: number): Record<"surfaces" | "touches" | "pivot_impulse", number> => ({ surfaces: surface_count * 12, touches: surface_count * 2 * 6, pivot_impulse: 2 }),
  dp_ensemble_carry_among: (members_count: number, surface_count: number): Record<"moves" | "turns" | "surfaces" | "crowd" | "points" | "touches" | "pivot_impulses" | "statuses", number> => ({ moves: members_count * 2, turns: members_count, surfaces: members_count * surface_count * 12, crowd: members_count * 6, points: members_count * 4, touches: members_count * surface_count * 2 * 6, pivot_impulses: members_count * 2, statuses: members_count }),
};

export interface Functions {
  dp_version: () => number;
  dp_status_text: (status: number) => number;
  dp_create: (allocator: number, system: number, message_size: number, message: number) => number;
  dp_destroy: (system: number) => number;
  dp_get_message: (system: number) => number;
  dp_get_failure: (system: number, failure: number) => number;
  dp_set_reporter: (system: number, reporter: number, user: number) => number;
  dp_set_failure_reporter: (system: number, reporter: number, user: number) => number;
  dp_set_monitor: (system: number, monitor: number, user: number) => number;
  dp_set_state: (system: number, state: number) => number;
  dp_get_state: (system: number, state: number) => number;
  dp_set_canonical: (system: number, canonical: number) => number;
  dp_get_canonical: (system: number, canonical: number) => number;
  dp_set_time: (system: number, t: number) => number;
  dp_get_time: (system: number, t: number) => number;
  dp_jacobian_of: (
    system: number,
    formulation: number,
    t: number,
    y: number,
    jacobian: number,
  ) => number;
  dp_transition_matrix: (
    system: number,
    formulation: number,
    duration: number,
    matrix: number,
    end: number,
  ) => number;
  dp_verdict_name: (verdict: number) => number;
  dp_lyapunov_create: (
    system: number,
    lyapunov: number,
    message_size: number,
    message: number,
  ) => number;
  dp_lyapunov_destroy: (lyapunov: number) => number;
  dp_lyapunov_advance_to: (lyapunov: number, duration: number) => number;
  dp_lyapunov_get_spectrum: (lyapunov: number, spectrum: number) => number;
  dp_lyapunov_get_transient: (lyapunov: number, duration: number) => number;
  dp_lyapunov_get_message: (lyapunov: number) => number;
  dp_lyapunov_get_failure: (lyapunov: number, failure: number) => number;
  dp_predictability_horizon: (
    spectrum: number,
    start_error: number,
    allowed_error: number,
    horizon: number,
  ) => number;
  dp_measure_horizon: (
    system: number,
    start_error: number,
    allowed_error: number,
    duration: number,
    horizon: number,
  ) => number;
  dp_surface_starts: (
    system: number,
    energy: number,
    seed: bigint,
    count: number,
    states: number,
  ) => number;
  dp_section_start: (
    system: number,
    energy: number,
    theta2: number,
    p2: number,
    state: number,
  ) => number;
  dp_section_bounds: (system: number, energy: number, box: number) => number;
  dp_section_starts: (
    system: number,
    energy: number,
    duration: number,
    count: number,
    starts: number,
  ) => number;
  dp_mass_matrix_of: (system: number, state: number, matrix: number) => number;
  dp_bias_of: (system: number, t: number, state: number, bias: number) => number;
  dp_inverse_dynamics_of: (
    system: number,
    t: number,
    state: number,
    accelerations: number,
    torques: number,
  ) => number;
  dp_linearisation_of: (
    system: number,
    t: number,
    state: number,
    torques: number,
    a: number,
    b: number,
  ) => number;
  dp_normal_modes: (system: number, equilibrium: number, modes: number) => number;
  dp_set_joint_inertias: (
    system: number,
    inertia1: number,
    inertia2: number,
    rotor_inertia: number,
    gear_ratio: number,
  ) => number;
  dp_state_from_convention: (convention: number, coordinates: number, state: number) => number;
  dp_state_to_convention: (convention: number, state: number, coordinates: number) => number;
  dp_inertia_about_centre: (
    mass: number,
    centre: number,
    about_joint: number,
    about_centre: number,
  ) => number;
  dp_inertia_about_joint: (
    mass: number,
    centre: number,
    about_centre: number,
    about_joint: number,
  ) => number;
  dp_ensemble_advance: (
    system: number,
    members: number,
    duration: number,
    ends: number,
    statuses: number,
  ) => number;
  dp_ensemble_sample: (
    system: number,
    members: number,
    time_count: number,
    times: number,
    samples: number,
    statuses: number,
  ) => number;
  dp_ensemble_first_flip: (
    system: number,
    members: number,
    duration: number,
    times: number,
    statuses: number,
  ) => number;
  dp_ensemble_section: (
    system: number,
    members: number,
    link: number,
    angle: number,
    direction: number,
    duration: number,
    capacity: number,
    times: number,
    states: number,
    statuses: number,
  ) => number;
  dp_ensemble_strobe: (
    system: number,
    members: number,
    periods: number,
    skip: number,
    count: number,
    states: number,
    statuses: number,
  ) => number;
  dp_ensemble_confine: (
    system: number,
    members: number,
    rounding: number,
    states: number,
  ) => number;
  dp_ensemble_indicators: (
    system: number,
    members: number,
    duration: number,
    indicators: number,
    statuses: number,
  ) => number;
  dp_ensemble_carry: (
    system: number,
    members: number,
    duration: number,
    moves: number,
    crowd: number,
    points: number,
    statuses: number,
  ) => number;
  dp_can_flip: (system: number, state: number, possible: number) => number;
  dp_add_angle_event: (
    system: number,
    link: number,
    angle: number,
    direction: number,
    action: number,
    id: number,
  ) => number;
  dp_add_flip_event: (system: number, direction: number, action: number, id: number) => number;
  dp_add_function_event: (
    system: number,
    callback: number,
    user: number,
    direction: number,
    action: number,
    id: number,
  ) => number;
  dp_add_contact_event: (system: number, kinds: number, action: number, id: number) => number;
  dp_get_contact: (system: number, contact: number) => number;
  dp_remove_event: (system: number, id: number) => number;
  dp_set_listener: (system: number, listener: number, user: number) => number;
  dp_get_hit: (system: number, hit: number) => number;
  dp_exact: (system: number, count: number, times: number, states: number) => number;
  dp_add_force: (system: number, force: number, user: number, id: number) => number;
  dp_remove_force: (system: number, id: number) => number;
  dp_set_formula: (system: number, text: number) => number;
  dp_get_drive_period: (system: number, period: number) => number;
  dp_get_formula: (system: number, text: number) => number;
  dp_get_formula_parameter: (system: number, index: number, name: number) => number;
  dp_find_parameter: (system: number, name: number, parameter: number) => number;
  dp_attempt_derivative: (attempt: number, t: number, y: number, derivative: number) => number;
  dp_set_integrator: (system: number, integrator: number, user: number) => number;
  dp_apply_impulse: (
    system: number,
    link: number,
    at: number,
    impulse_x: number,
    impulse_y: number,
  ) => number;
  dp_carry: (system: number, dx: number, dy: number, duration: number) => number;
  dp_solve_tip: (system: number, x: number, y: number, poses: number) => number;
  dp_get_reactions: (system: number, reactions: number) => number;
  dp_get_contact_torques: (system: number, torques: number) => number;
  dp_parameter_name: (parameter: number) => number;
  dp_describe_parameter: (parameter: number, info: number) => number;
  dp_set_shape: (system: number, shape: number) => number;
  dp_get_shape: (system: number, shape: number) => number;
  dp_set_parameter: (system: number, parameter: number, value: number) => number;
  dp_set_parameters: (system: number, count: number, parameters: number, values: number) => number;
  dp_get_parameter: (system: number, parameter: number, value: number) => number;
  dp_derivative_of: (
    system: number,
    formulation: number,
    t: number,
    y: number,
    derivative: number,
  ) => number;
  dp_canonical_of: (system: number, count: number, states: number, canonicals: number) => number;
  dp_state_of: (system: number, count: number, canonicals: number, states: number) => number;
  dp_get_energy: (system: number, energy: number) => number;
  dp_get_momentum: (system: number, momentum: number) => number;
  dp_get_points: (system: number, points: number) => number;
  dp_energy_of: (system: number, count: number, states: number, energies: number) => number;
  dp_momentum_of: (system: number, count: number, states: number, momenta: number) => number;
  dp_points_of: (system: number, count: number, states: number, points: number) => number;
  dp_get_energy_variation: (system: number, variation: number) => number;
  dp_set_ledger: (system: number, enabled: number) => number;
  dp_get_ledger: (system: number, ledger: number) => number;
  dp_find_orbit: (
    system: number,
    guess: number,
    period: number,
    energy: number,
    turns: number,
    orbit: number,
  ) => number;
  dp_follow_orbit: (
    system: number,
    start: number,
    by: number,
    limit: number,
    step: number,
    capacity: number,
    family: number,
    count: number,
  ) => number;
  dp_ensemble_rollout: (
    system: number,
    members: number,
    schedule: number,
    states: number,
    statuses: number,
  ) => number;
  dp_ensemble_sensitivities: (
    system: number,
    members: number,
    time_count: number,
    times: number,
    by_count: number,
    by: number,
    samples: number,
    derivatives: number,
    statuses: number,
  ) => number;
  dp_ensemble_linearise: (
    system: number,
    members: number,
    schedule: number,
    by_count: number,
    by: number,
    states: number,
    matrices: number,
    statuses: number,
  ) => number;
  dp_backpropagate: (
    count: number,
    knot_count: number,
    by_count: number,
    matrices: number,
    by_states: number,
    by_starts: number,
    by_parameters: number,
  ) => number;
  dp_copy: (system: number, source: number) => number;
  dp_save: (system: number, capacity: number, buffer: number, size: number) => number;
  dp_restore: (system: number, size: number, buffer: number) => number;
  dp_get_state_name: (system: number, index: number, name: number) => number;
  dp_get_row: (system: number, formulation: number, width: number, row: number) => number;
  dp_set_row: (system: number, formulation: number, width: number, row: number) => number;
  dp_sample_rows: (
    system: number,
    count: number,
    times: number,
    width: number,
    rows: number,
    filled: number,
  ) => number;
  dp_observe_rows: (
    system: number,
    formulation: number,
    count: number,
    width: number,
    rows: number,
    converted: number,
    energies: number,
    momenta: number,
  ) => number;
  dp_derivative_of_row: (
    system: number,
    formulation: number,
    t: number,
    width: number,
    row: number,
    derivative: number,
  ) => number;
  dp_linearisation_of_row: (
    system: number,
    formulation: number,
    t: number,
    width: number,
    row: number,
    by_count: number,
    by: number,
    matrix: number,
  ) => number;
  dp_backpropagate_rows: (
    count: number,
    knot_count: number,
    width: number,
    by_count: number,
    matrices: number,
    by_rows: number,
    by_starts: number,
    by_parameters: number,
  ) => number;
  dp_advance_to: (system: number, t: number) => number;
  dp_advance_by: (system: number, duration: number) => number;
  dp_resume: (system: number) => number;
  dp_step: (system: number) => number;
  dp_sample: (
    system: number,
    count: number,
    times: number,
    states: number,
    filled: number,
  ) => number;
  dp_method_name: (index: number) => number;
  dp_set_method: (system: number, name: number) => number;
  dp_get_method: (system: number, name: number) => number;
  dp_set_formulation: (system: number, formulation: number) => number;
  dp_get_formulation: (system: number, formulation: number) => number;
  dp_option_name: (option: number) => number;
  dp_set_option: (system: number, option: number, value: number) => number;
  dp_get_option: (system: number, option: number, value: number) => number;
  dp_get_count: (system: number, counter: number, count: number) => number;
  dp_set_instruction_set: (system: number, name: number) => number;
  dp_get_instruction_set: (system: number, name: number) => number;
  dp_carry_among: (
    system: number,
    dx: number,
    dy: number,
    turn: number,
    duration: number,
    surface_count: number,
    surfaces: number,
    touches: number,
    pivot_impulse: number,
  ) => number;
  dp_ensemble_carry_among: (
    system: number,
    members: number,
    duration: number,
    moves: number,
    turns: number,
    surface_count: number,
    surfaces: number,
    crowd: number,
    points: number,
    touches: number,
    pivot_impulses: number,
    statuses: number,
  ) => number;
}
