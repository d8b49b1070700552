// The numbers and struct layouts of include/dpend, as wasm32 sees them.
// tests/web/abi.test.js has the C compiler confirm every one.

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
} as const;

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
} as const;

export const OPTIONS = {
  tolerance: 0,
  dt: 1,
  damping_factor: 2,
  budget: 3,
  event_resolution: 4,
  crawl_limit: 5,
} as const;

export const SHAPES = { point_masses: 0, rods: 1, links: 2 } as const;
export const FORMULATIONS = { lagrangian: 0, hamiltonian: 1 } as const;
export const VERDICTS = { undecided: 0, regular: 1, chaotic: 2 } as const;
export const MESSAGE_SIZE = 320;

export type Status = keyof typeof STATUSES;
export type Parameter = keyof typeof PARAMETERS;
export type Option = keyof typeof OPTIONS;
export type Shape = keyof typeof SHAPES;
export type Formulation = keyof typeof FORMULATIONS;
export type Verdict = keyof typeof VERDICTS;

/** The id of `name` in one of the tables above. */
export function idOf<Name extends string>(table: Record<Name, number>, name: Name): number {
  if (!Object.hasOwn(table, name)) {
    throw new RangeError(`"${name}" is not one of ${Object.keys(table).join(", ")}`);
  }
  return table[name];
}

/** The name of `id` in one of the tables above. */
export function nameOf<Name extends string>(table: Record<Name, number>, id: number): Name {
  const name = (Object.keys(table) as Name[]).find((key) => table[key] === id);
  if (name === undefined) throw new RangeError(`dpend.wasm gave the unknown id ${id}`);
  return name;
}

/** A C type: its size, and how a value crosses into and out of the module's memory. */
export interface CType<Value> {
  readonly size: number;
  read(memory: DataView, at: number): Value;
  write(memory: DataView, at: number, value: Value): void;
}

type ValueOf<Type> = Type extends CType<infer Value> ? Value : never;

export const DOUBLE: CType<number> = {
  size: 8,
  read: (memory, at) => memory.getFloat64(at, true),
  write: (memory, at, value) => memory.setFloat64(at, value, true),
};

export const INT32: CType<number> = {
  size: 4,
  read: (memory, at) => memory.getInt32(at, true),
  write: (memory, at, value) => memory.setInt32(at, value, true),
};

/** A pointer or a size_t. */
export const WORD: CType<number> = {
  size: 4,
  read: (memory, at) => memory.getUint32(at, true),
  write: (memory, at, value) => memory.setUint32(at, value, true),
};

export function array<Value>(item: CType<Value>, count: number): CType<Value[]> {
  return {
    size: item.size * count,
    read: (memory, at) =>
      Array.from({ length: count }, (_, index) => item.read(memory, at + index * item.size)),
    write(memory, at, values) {
      for (let index = 0; index < count; index++) {
        item.write(memory, at + index * item.size, values[index]);
      }
    },
  };
}

interface Field {
  name: string;
  type: CType<unknown>;
  offset: number;
}

/** The public structs have no padding, so each field follows the one before. */
function struct<Types extends Record<string, CType<unknown>>>(
  types: Types,
): CType<{ [Name in keyof Types]: ValueOf<Types[Name]> }> & { fields: Field[] } {
  type Value = { [Name in keyof Types]: ValueOf<Types[Name]> };
  const fields: Field[] = [];
  let size = 0;
  for (const [name, type] of Object.entries(types)) {
    fields.push({ name, type, offset: size });
    size += type.size;
  }
  return {
    size,
    fields,
    read(memory, at) {
      const value: Record<string, unknown> = {};
      for (const { name, type, offset } of fields) value[name] = type.read(memory, at + offset);
      return value as Value;
    },
    write(memory, at, value) {
      for (const { name, type, offset } of fields) type.write(memory, at + offset, value[name]);
    },
  };
}

const point = struct({ x: DOUBLE, y: DOUBLE, vx: DOUBLE, vy: DOUBLE });

export const STRUCTS = {
  state: struct({ theta1: DOUBLE, theta2: DOUBLE, omega1: DOUBLE, omega2: DOUBLE }),
  canonical: struct({ theta1: DOUBLE, theta2: DOUBLE, p1: DOUBLE, p2: DOUBLE }),
  energy: struct({
    kinetic: DOUBLE,
    potential: DOUBLE,
    total: DOUBLE,
    lagrangian: DOUBLE,
    above_rest: DOUBLE,
  }),
  point,
  points: struct({ elbow: point, tip: point, centre1: point, centre2: point }),
  ledger: struct({
    variation: DOUBLE,
    dissipation: DOUBLE,
    drive: DOUBLE,
    callbacks: DOUBLE,
    edits: DOUBLE,
    error: DOUBLE,
  }),
  spectrum: struct({
    exponents: array(DOUBLE, 4),
    uncertainty: DOUBLE,
    duration: DOUBLE,
    verdict: INT32,
    reserved: INT32,
  }),
  members: struct({
    size: WORD,
    count: WORD,
    starts: WORD,
    varied_count: WORD,
    varied: WORD,
    values: WORD,
    progress: WORD,
    user: WORD,
  }),
};

export type State = ValueOf<typeof STRUCTS.state>;
export type Canonical = ValueOf<typeof STRUCTS.canonical>;
export type Energy = ValueOf<typeof STRUCTS.energy>;
export type Point = ValueOf<typeof STRUCTS.point>;
export type Points = ValueOf<typeof STRUCTS.points>;
export type Ledger = ValueOf<typeof STRUCTS.ledger>;

/** The functions that the wrapper calls, and how many arguments each takes. */
export const FUNCTIONS = {
  dp_version: 0,
  dp_status_text: 1,
  dp_method_name: 1,
  dp_create: 4,
  dp_destroy: 1,
  dp_get_message: 1,
  dp_set_shape: 2,
  dp_get_shape: 2,
  dp_set_parameters: 4,
  dp_get_parameter: 3,
  dp_set_method: 2,
  dp_get_method: 2,
  dp_set_formulation: 2,
  dp_get_formulation: 2,
  dp_set_option: 3,
  dp_get_option: 3,
  dp_set_state: 2,
  dp_get_state: 2,
  dp_get_canonical: 2,
  dp_set_time: 2,
  dp_get_time: 2,
  dp_advance_to: 2,
  dp_advance_by: 2,
  dp_resume: 1,
  dp_sample: 5,
  dp_get_energy: 2,
  dp_get_points: 2,
  dp_points_of: 4,
  dp_set_ledger: 2,
  dp_get_ledger: 2,
  dp_solve_tip: 4,
  dp_ensemble_first_flip: 5,
  dp_lyapunov_create: 4,
  dp_lyapunov_destroy: 1,
  dp_lyapunov_advance_to: 2,
  dp_lyapunov_get_spectrum: 2,
  dp_lyapunov_get_message: 1,
  dp_predictability_horizon: 4,
} as const;

export type FunctionName = keyof typeof FUNCTIONS;
