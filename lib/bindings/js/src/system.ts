import {
  DOUBLE,
  FORMULATIONS,
  INT32,
  OPTIONS,
  PARAMETERS,
  SHAPES,
  STATUSES,
  STRUCTS,
  WORD,
  array,
  idOf,
  nameOf,
} from "./abi.js";
import type {
  CType,
  Canonical,
  Energy,
  Formulation,
  FunctionName,
  Ledger,
  Option,
  Parameter,
  Points,
  Shape,
  State,
} from "./abi.js";
import { Lyapunov } from "./lyapunov.js";
import type { Runtime } from "./runtime.js";

/** One double pendulum. Make one with `Library.createSystem`, and free it with `destroy`.
 *
 * Units are SI. Angles are absolute, in radians, counter-clockwise from hanging straight down.
 * A call that fails throws a DpendError and leaves the last good state. */
export class System {
  readonly #runtime: Runtime;
  #pointer: number;

  /** @internal */
  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#pointer = runtime.create("dp_create", 0);
  }

  get #handle(): number {
    if (this.#pointer === 0) throw new TypeError("this system has been destroyed");
    return this.#pointer;
  }

  #change(name: FunctionName, ...values: number[]): number {
    const { c } = this.#runtime;
    return this.#runtime.check(c[name](this.#handle, ...values), () =>
      c.dp_get_message(this.#handle),
    );
  }

  #get<Value>(name: FunctionName, type: CType<Value>, ...values: number[]): Value {
    return this.#runtime.output(type, (out) => this.#runtime.c[name](this.#handle, ...values, out));
  }

  /** Frees the system. Calling it again does nothing. */
  destroy(): void {
    this.#runtime.c.dp_destroy(this.#pointer);
    this.#pointer = 0;
  }

  get shape(): Shape {
    return nameOf(SHAPES, this.#get("dp_get_shape", INT32));
  }

  set shape(shape: Shape) {
    this.#change("dp_set_shape", idOf(SHAPES, shape));
  }

  getParameter(name: Parameter): number {
    return this.#get("dp_get_parameter", DOUBLE, idOf(PARAMETERS, name));
  }

  /** Changes the named parameters, all or none. */
  setParameters(parameters: Partial<Record<Parameter, number>>): void {
    const ids = Object.keys(parameters).map((name) => idOf(PARAMETERS, name as Parameter));
    const count = ids.length;
    this.#runtime.withScratch((scratch) =>
      this.#change(
        "dp_set_parameters",
        count,
        scratch.put(array(INT32, count), ids),
        scratch.put(array(DOUBLE, count), Object.values(parameters)),
      ),
    );
  }

  /** Takes any of `Library.methods`. Reads as the method in use, so never as "auto". */
  get method(): string {
    return this.#runtime.text(this.#get("dp_get_method", WORD));
  }

  set method(name: string) {
    this.#runtime.withScratch((scratch) => this.#change("dp_set_method", scratch.putText(name)));
  }

  get formulation(): Formulation {
    return nameOf(FORMULATIONS, this.#get("dp_get_formulation", INT32));
  }

  set formulation(formulation: Formulation) {
    this.#change("dp_set_formulation", idOf(FORMULATIONS, formulation));
  }

  getOption(name: Option): number {
    return this.#get("dp_get_option", DOUBLE, idOf(OPTIONS, name));
  }

  setOption(name: Option, value: number): void {
    this.#change("dp_set_option", idOf(OPTIONS, name), value);
  }

  /** The angles and rates. It reads as a copy: assign a whole state to start a new motion. */
  get state(): Readonly<State> {
    return this.#get("dp_get_state", STRUCTS.state);
  }

  set state(state: Readonly<State>) {
    this.#runtime.withScratch((scratch) =>
      this.#change("dp_set_state", scratch.put(STRUCTS.state, state)),
    );
  }

  /** The clock, s. Setting it leaves the pendulum where it is. */
  get time(): number {
    return this.#get("dp_get_time", DOUBLE);
  }

  set time(t: number) {
    this.#change("dp_set_time", t);
  }

  /** Advances to time `t` (s). False if the "budget" option ran out first: see `resume`. */
  advanceTo(t: number): boolean {
    return this.#change("dp_advance_to", t) === STATUSES.ok;
  }

  /** As `advanceTo`, by `duration` (s) from now. */
  advanceBy(duration: number): boolean {
    return this.#change("dp_advance_by", duration) === STATUSES.ok;
  }

  /** Goes on to the end of the latest advance. False if the budget ran out again. */
  resume(): boolean {
    return this.#change("dp_resume") === STATUSES.ok;
  }

  /** Advances through `times` (s), and returns the state at each: fewer if the budget ran out. */
  sample(times: number[]): State[] {
    const count = times.length;
    return this.#runtime.withScratch((scratch) => {
      const states = scratch.reserve(count * STRUCTS.state.size);
      const filled = scratch.reserve(WORD.size);
      this.#change("dp_sample", count, scratch.put(array(DOUBLE, count), times), states, filled);
      return this.#runtime.read(array(STRUCTS.state, this.#runtime.read(WORD, filled)), states);
    });
  }

  get canonical(): Canonical {
    return this.#get("dp_get_canonical", STRUCTS.canonical);
  }

  get energy(): Energy {
    return this.#get("dp_get_energy", STRUCTS.energy);
  }

  get points(): Points {
    return this.#get("dp_get_points", STRUCTS.points);
  }

  /** The joints and centres of mass that this model has at `state`. */
  pointsOf(state: State): Points {
    return this.#runtime.output(STRUCTS.points, (out, scratch) =>
      this.#runtime.c.dp_points_of(this.#handle, 1, scratch.put(STRUCTS.state, state), out),
    );
  }

  /** Switches the energy ledger on or off. Switching it on starts it from zero. */
  setLedger(enabled: boolean): void {
    this.#change("dp_set_ledger", Number(enabled));
  }

  /** Where the change of energy came from. It throws while the ledger is off. */
  get ledger(): Ledger {
    return this.#get("dp_get_ledger", STRUCTS.ledger);
  }

  /** The two poses that put the tip at (x, y) (m), or as near as the links reach. */
  solveTip(x: number, y: number): { poses: State[]; reached: boolean } {
    let reached = true;
    const poses = this.#runtime.output(array(STRUCTS.state, 2), (out) => {
      const status = this.#runtime.c.dp_solve_tip(this.#handle, x, y, out);
      reached = status !== STATUSES.error_no_solution;
      return reached ? status : STATUSES.ok;
    });
    return { poses, reached };
  }

  /** The time (s) of the first flip from each start, within `duration` (s): Infinity if there is
   * none, and NaN for a start that failed or spent the budget. */
  firstFlips(starts: State[], duration: number): number[] {
    const count = starts.length;
    return this.#runtime.output(array(DOUBLE, count), (times, scratch) => {
      const members = scratch.put(STRUCTS.members, {
        size: STRUCTS.members.size,
        count,
        starts: scratch.put(array(STRUCTS.state, count), starts),
        varied_count: 0,
        varied: 0,
        values: 0,
        progress: 0,
        user: 0,
      });
      const { c } = this.#runtime;
      const status = c.dp_ensemble_first_flip(this.#handle, members, duration, times, 0);
      return status === STATUSES.error_member ? STATUSES.ok : status;
    });
  }

  /** Starts a Lyapunov estimate from a copy of the model, state, tolerance and budget. */
  createLyapunov(): Lyapunov {
    return new Lyapunov(this.#runtime, this.#handle);
  }
}
