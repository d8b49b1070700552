import * as abi from "./abi.js";
import type {
  Canonical,
  Counter,
  Energy,
  Formulation,
  Ledger,
  Momentum,
  Option,
  Points,
  Reactions,
  Shape,
  State,
  Status,
} from "./abi.js";
import { Analysis } from "./analysis.js";
import { NULL, input, inputArray, inputText, output, outputArray } from "./arguments.js";
import {
  adaptEventFunction,
  adaptForce,
  adaptListener,
  publicHit,
  runAttempt,
} from "./callbacks.js";
import type {
  Contact,
  ContactOptions,
  EventFunction,
  EventOptions,
  Force,
  Hit,
  Integrator,
} from "./callbacks.js";
import { DOUBLE, INT32, UINT64, WORD, array, flagsOf, idOf, int32, nameOf } from "./ctypes.js";
import { Ensemble } from "./ensemble.js";
import { Handle } from "./handle.js";
import { Lyapunov } from "./lyapunov.js";
import { Orbits } from "./orbits.js";
import { formulaParameters, parameterIds } from "./parameters.js";
import type { ParameterName } from "./parameters.js";
import { Rows } from "./rows.js";
import type { Runtime } from "./runtime.js";
import { carryAmong } from "./surfaces.js";
import type { Frame, Surface } from "./surfaces.js";

function eventIds({ direction = "either", action = "stop" }: EventOptions): [number, number] {
  return [idOf(abi.DIRECTIONS, direction), idOf(abi.EVENT_ACTIONS, action)];
}

/** One double pendulum. Make one with `Library.createSystem`, and free it with `destroy`.
 *
 * Units are SI. Angles are absolute, in radians, counter-clockwise from hanging straight down.
 * A call that fails throws a DpendError and leaves the last good state. */
export class System {
  readonly #runtime: Runtime;
  readonly #handle: Handle;
  #outcome: number = abi.STATUSES.ok;

  /** @internal */
  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    const reporter = runtime.trampoline("dp_failure_fn");
    this.#handle = new Handle(runtime, "system");
    this.#handle.change("dp_set_failure_reporter", reporter, NULL);
  }

  /** Frees the system. Calling it again does nothing. */
  destroy(): void {
    this.#handle.destroy();
  }

  /** Many pendulums at once, with this one's model and settings. */
  get ensemble(): Ensemble {
    return new Ensemble(this.#handle);
  }

  /** Derivatives, Poincare sections and control. */
  get analysis(): Analysis {
    return new Analysis(this.#handle);
  }

  /** Periodic orbits, and their families. */
  get orbits(): Orbits {
    return new Orbits(this.#handle);
  }

  /** The whole state, for a system with a cart or with states in its formula. */
  get rows(): Rows {
    return new Rows(this.#handle, (status) => this.#finished(status));
  }

  // The model and the settings.

  get shape(): Shape {
    return nameOf(abi.SHAPES, this.#handle.get(INT32, "dp_get_shape"));
  }

  set shape(shape: Shape) {
    this.#handle.change("dp_set_shape", idOf(abi.SHAPES, shape));
  }

  /** Forces as text, such as "a = 4; torque1 = a*sin(2*t)", or "" for none. Setting it puts its
   * parameters at the values in the text. */
  get formula(): string {
    return this.#runtime.text(this.#handle.get(WORD, "dp_get_formula"));
  }

  set formula(text: string) {
    if (typeof text !== "string") throw new TypeError("a formula must be a string");
    this.#handle.change("dp_set_formula", inputText(text));
  }

  /** The time (s) after which the formula's forces repeat: 0 if they do not depend on time, and
   * nothing if its text shows no period. */
  get drivePeriod(): number | undefined {
    const period = output(DOUBLE);
    const { status } = this.#handle.attempt("error_no_solution", "dp_get_drive_period", period);
    return status < 0 ? undefined : period.value;
  }

  /** The names that the formula sets to a plain number. They work wherever a parameter does. */
  get formulaParameters(): string[] {
    return formulaParameters(this.#handle);
  }

  getParameter(name: ParameterName): number {
    return this.#handle.get(DOUBLE, "dp_get_parameter", parameterIds(this.#handle, [name])[0]);
  }

  setParameter(name: ParameterName, value: number): void {
    this.#handle.change("dp_set_parameter", parameterIds(this.#handle, [name])[0], value);
  }

  /** Changes the named parameters, all or none. */
  setParameters(parameters: Partial<Record<ParameterName, number>>): void {
    const ids = parameterIds(this.#handle, Object.keys(parameters));
    const values = Float64Array.from(Object.values(parameters), Number);
    this.#handle.change("dp_set_parameters", ids.length, inputArray(ids), inputArray(values));
  }

  /** Takes a robot's inertias (kg m^2): each link's about its joint, and that of the motors' rotors.
   * Set the lengths, masses and centres first. */
  setJointInertias(inertia1: number, inertia2: number, rotorInertia = 0, gearRatio = 1): void {
    this.#handle.change("dp_set_joint_inertias", inertia1, inertia2, rotorInertia, gearRatio);
  }

  /** Takes any of `Library.methods`. Reads as the method in use, so never as "auto". */
  get method(): string {
    return this.#runtime.text(this.#handle.get(WORD, "dp_get_method"));
  }

  set method(name: string) {
    this.#handle.change("dp_set_method", inputText(name));
    this.#handle.detach("integrator");
  }

  /** Makes a method of your own the system's, until `method` is next set. */
  setIntegrator(integrator: Integrator): void {
    const { attempt, interpolate, control = "fixed_step", variables = "selected" } = integrator;
    const table = input(abi.INTEGRATOR, {
      size: abi.INTEGRATOR.size,
      control: idOf(abi.STEP_CONTROLS, control),
      variables: idOf(abi.STEP_VARIABLES, variables),
      error_order: int32("errorOrder", integrator.errorOrder ?? 0),
      min_tolerance: integrator.minTolerance ?? 0,
      attempt: this.#runtime.trampoline("dp_attempt_fn", 0),
      interpolate: interpolate ? this.#runtime.trampoline("dp_attempt_fn", 1) : NULL,
      takes_rows: Number(integrator.takesRows ?? false),
      reserved: 0,
    });
    const work = [attempt, interpolate ?? attempt].map((method) => method.bind(integrator));
    this.#handle.attach(
      (at, variant) => runAttempt(this.#runtime, work[variant], at),
      (user) => {
        this.#handle.change("dp_set_integrator", table, user);
        return "integrator";
      },
    );
  }

  get formulation(): Formulation {
    return nameOf(abi.FORMULATIONS, this.#handle.get(INT32, "dp_get_formulation"));
  }

  set formulation(formulation: Formulation) {
    this.#handle.change("dp_set_formulation", idOf(abi.FORMULATIONS, formulation));
  }

  getOption(name: Option): number {
    return this.#handle.get(DOUBLE, "dp_get_option", idOf(abi.OPTIONS, name));
  }

  setOption(name: Option, value: number): void {
    this.#handle.change("dp_set_option", idOf(abi.OPTIONS, name), value);
  }

  /** "wasm" or "scalar". Both give the same bits. */
  get instructionSet(): string {
    return this.#runtime.text(this.#handle.get(WORD, "dp_get_instruction_set"));
  }

  set instructionSet(name: string) {
    this.#handle.change("dp_set_instruction_set", inputText(name));
  }

  /** The work done since the system's creation. */
  getCount(counter: Counter): number {
    return this.#handle.get(UINT64, "dp_get_count", idOf(abi.COUNTERS, counter));
  }

  // Motion.

  /** The angles and rates. It reads as a copy: assign a whole state to start a new motion. */
  get state(): Readonly<State> {
    return this.#handle.get(abi.STATE, "dp_get_state");
  }

  set state(state: Readonly<State>) {
    this.#handle.change("dp_set_state", input(abi.STATE, state));
  }

  /** As `state`, with momenta. */
  get canonical(): Canonical {
    return this.#handle.get(abi.CANONICAL, "dp_get_canonical");
  }

  set canonical(canonical: Canonical) {
    this.#handle.change("dp_set_canonical", input(abi.CANONICAL, canonical));
  }

  /** The clock, s. Setting it leaves the pendulum where it is. */
  get time(): number {
    return this.#handle.get(DOUBLE, "dp_get_time");
  }

  set time(t: number) {
    this.#handle.change("dp_set_time", t);
  }

  #finished(status: number): boolean {
    this.#outcome = status;
    return status === abi.STATUSES.ok;
  }

  /** Why the latest advance on this object returned: "ok", "stopped_at_event" or "budget_spent". */
  get outcome(): Status {
    return nameOf(abi.STATUSES, this.#outcome);
  }

  /** Advances to time `t` (s). False after an early stop: see `outcome` and `resume`. */
  advanceTo(t: number): boolean {
    return this.#finished(this.#handle.change("dp_advance_to", t));
  }

  /** As `advanceTo`, by `duration` (s) from now. */
  advanceBy(duration: number): boolean {
    return this.#finished(this.#handle.change("dp_advance_by", duration));
  }

  /** As `advanceBy`, while the pivot moves by (dx, dy) (m). Its change of velocity jolts the links. */
  carry(dx: number, dy: number, duration: number): boolean {
    return this.#finished(this.#handle.change("dp_carry", dx, dy, duration));
  }

  /** As `carry`, among surfaces, while the torso turns by `turn` (rad) with the first joint's stops. */
  carryAmong(dx: number, dy: number, duration: number, among: readonly Surface[], turn = 0): Frame {
    return carryAmong(this.#handle, [dx, dy, turn, duration], among);
  }

  /** Goes on to the end of the latest advance. False if it stopped early again. */
  resume(): boolean {
    return this.#finished(this.#handle.change("dp_resume"));
  }

  /** Advances to the end of the method's next step. False at a stopping event. */
  step(): boolean {
    return this.#finished(this.#handle.change("dp_step"));
  }

  /** Advances through `times` (s), and returns the state at each: fewer after an early stop. */
  sample(times: ArrayLike<number>): State[] {
    const [states, filled] = [output(array(abi.STATE, times.length)), output(WORD)];
    const wanted = inputArray(Float64Array.from(times));
    this.#finished(this.#handle.change("dp_sample", times.length, wanted, states, filled));
    return states.value.slice(0, filled.value);
  }

  // Observables.

  get energy(): Energy {
    return this.#handle.get(abi.ENERGY, "dp_get_energy");
  }

  /** The change of total energy since the motion started, J. */
  get energyVariation(): number {
    return this.#handle.get(DOUBLE, "dp_get_energy_variation");
  }

  get momentum(): Momentum {
    return this.#handle.get(abi.MOMENTUM, "dp_get_momentum");
  }

  get points(): Points {
    return this.#handle.get(abi.POINTS, "dp_get_points");
  }

  /** The forces that the joints carry, N. */
  get reactions(): Reactions {
    return this.#handle.get(abi.REACTIONS, "dp_get_reactions");
  }

  /** What dry friction and the stops now put on each joint, N m. */
  get contactTorques(): number[] {
    return this.#handle.get(array(DOUBLE, 2), "dp_get_contact_torques");
  }

  /** The joints and centres of mass that this model has at `state`. */
  pointsOf(state: State): Points {
    return this.#handle.get(abi.POINTS, "dp_points_of", 1, input(abi.STATE, state));
  }

  energyOf(state: State): Energy {
    return this.#handle.get(abi.ENERGY, "dp_energy_of", 1, input(abi.STATE, state));
  }

  momentumOf(state: State): Momentum {
    return this.#handle.get(abi.MOMENTUM, "dp_momentum_of", 1, input(abi.STATE, state));
  }

  canonicalOf(state: State): Canonical {
    return this.#handle.get(abi.CANONICAL, "dp_canonical_of", 1, input(abi.STATE, state));
  }

  stateOf(canonical: Canonical): State {
    return this.#handle.get(abi.STATE, "dp_state_of", 1, input(abi.CANONICAL, canonical));
  }

  /** Switches the energy ledger on or off. Switching it on starts it from zero. */
  setLedger(enabled: boolean): void {
    this.#handle.change("dp_set_ledger", Number(enabled));
  }

  /** Where the change of energy came from. It throws while the ledger is off. */
  get ledger(): Ledger {
    return this.#handle.get(abi.LEDGER, "dp_get_ledger");
  }

  // Interaction.

  /** Strikes link 1 or 2 with the impulse (x, y) (N s), at `at` (m) from its own joint. */
  applyImpulse(link: number, at: number, x: number, y: number): void {
    this.#handle.change("dp_apply_impulse", int32("link", link), at, x, y);
  }

  /** The two poses that put the tip at (x, y) (m), or as near as the links reach. */
  solveTip(x: number, y: number): { poses: State[]; reached: boolean } {
    const poses = output(array(abi.STATE, 2));
    const { status } = this.#handle.attempt("error_no_solution", "dp_solve_tip", x, y, poses);
    return { poses: poses.value, reached: status === abi.STATUSES.ok };
  }

  /** Attaches a force of your own, and returns its id. */
  addForce(force: Force): number {
    const id = output(INT32);
    this.#handle.attach(adaptForce(this.#runtime, force), (user) => {
      this.#handle.change("dp_add_force", this.#runtime.trampoline("dp_force_fn"), user, id);
      return `force ${id.value}`;
    });
    return id.value;
  }

  removeForce(id: number): void {
    this.#handle.change("dp_remove_force", int32("id", id));
    this.#handle.detach(`force ${id}`);
  }

  // Events.

  /** Watches for link 1 or 2 crossing `angle` (rad) modulo a turn. Returns the event's id. */
  addAngleEvent(link: number, angle: number, options: EventOptions = {}): number {
    const id = output(INT32);
    this.#handle.change("dp_add_angle_event", int32("link", link), angle, ...eventIds(options), id);
    return id.value;
  }

  /** Watches for either link passing the upright. */
  addFlipEvent(options: EventOptions = {}): number {
    const id = output(INT32);
    this.#handle.change("dp_add_flip_event", ...eventIds(options), id);
    return id.value;
  }

  /** Watches for `watched` changing sign. */
  addFunctionEvent(watched: EventFunction, options: EventOptions = {}): number {
    const [id, address] = [output(INT32), this.#runtime.trampoline("dp_event_fn")];
    this.#handle.attach(adaptEventFunction(this.#runtime, watched), (user) => {
      this.#handle.change("dp_add_function_event", address, user, ...eventIds(options), id);
      return `event ${id.value}`;
    });
    return id.value;
  }

  /** Watches for impacts, sticking and release in a joint or the cart. See `latestContact`. */
  addContactEvent({
    kinds = ["impact", "stick", "release"],
    action = "stop",
  }: ContactOptions = {}): number {
    const [id, flags] = [output(INT32), flagsOf(abi.CONTACT_KINDS, kinds)];
    this.#handle.change("dp_add_contact_event", flags, idOf(abi.EVENT_ACTIONS, action), id);
    return id.value;
  }

  removeEvent(id: number): void {
    this.#handle.change("dp_remove_event", int32("id", id));
    this.#handle.detach(`event ${id}`);
  }

  /** Sets the function that hears of every hit, while the system is at it. Null removes it. */
  setListener(listener: ((hit: Hit) => void) | null): void {
    const address = listener ? this.#runtime.trampoline("dp_listener_fn") : NULL;
    this.#handle.attach(
      adaptListener(this.#runtime, (hit) => listener?.(hit)),
      (user) => {
        this.#handle.change("dp_set_listener", address, user);
        return "listener";
      },
    );
  }

  /** Hears every few milliseconds which share of a long call is done. Throw to cancel the call. */
  setMonitor(monitor: ((done: number) => void) | null): void {
    const address = monitor ? this.#runtime.trampoline("dp_monitor_fn") : NULL;
    this.#handle.attach(
      (done) => void monitor?.(done),
      (user) => {
        this.#handle.change("dp_set_monitor", address, user);
        return "monitor";
      },
    );
  }

  /** The latest firing of an event, if there has been one. */
  get latestHit(): Hit | undefined {
    const hit = output(abi.HIT);
    const { status } = this.#handle.attempt("error_no_solution", "dp_get_hit", hit);
    return status === abi.STATUSES.ok ? publicHit(hit.value) : undefined;
  }

  /** More about the latest hit, if that was of a contact event. A listener may read it. */
  get latestContact(): Contact | undefined {
    const contact = output(abi.CONTACT);
    const { status } = this.#handle.attempt("error_no_solution", "dp_get_contact", contact);
    if (status !== abi.STATUSES.ok) return undefined;
    return { ...contact.value, kind: nameOf(abi.CONTACT_KINDS, contact.value.kind) };
  }

  // Rollback.

  /** Becomes the same as `source`, with its callbacks: the fast way to roll back. */
  copyFrom(source: System): void {
    if (source.#runtime !== this.#runtime) {
      throw new TypeError("the source comes from another load(): use save and restore");
    }
    this.#handle.change("dp_copy", source.#handle.pointer);
    this.#handle.copyCallbacks(source.#handle);
  }

  /** A snapshot that any platform restores, and continues bit for bit. */
  save(): Uint8Array<ArrayBuffer> {
    const snapshot = new Uint8Array(this.#handle.get(WORD, "dp_save", 0, NULL));
    this.#handle.get(WORD, "dp_save", snapshot.length, outputArray(snapshot));
    return snapshot;
  }

  /** A snapshot holds no code: first attach the callbacks that the saved system had, in order. */
  restore(snapshot: Uint8Array | ArrayBuffer): void {
    if (typeof snapshot?.byteLength !== "number") {
      throw new TypeError("a snapshot must be a Uint8Array or an ArrayBuffer");
    }
    const bytes = ArrayBuffer.isView(snapshot) ? snapshot : new Uint8Array(snapshot);
    this.#handle.change("dp_restore", bytes.byteLength, inputArray(bytes));
  }

  // Chaos.

  /** The time (s) of the first flip from each start, within `duration` (s): Infinity if there is
   * none, and NaN for a start that failed or spent the budget. */
  firstFlips(starts: State[], duration: number): number[] {
    const packed = new Float64Array(4 * starts.length);
    array(abi.STATE, starts.length).write(new DataView(packed.buffer), 0, starts);
    return Array.from(this.ensemble.firstFlips({ starts: packed }, duration).times);
  }

  /** Starts a Lyapunov estimate from a copy of the model, state, forces, tolerance and budget. */
  createLyapunov(): Lyapunov {
    return new Lyapunov(this.#handle);
  }
}
