// What needs no pendulum.

import { CONVENTIONS, STATE } from "./abi.js";
import type { Convention, State } from "./abi.js";
import { input, output } from "./arguments.js";
import { VECTOR } from "./analysis.js";
import { DOUBLE, flagsOf } from "./ctypes.js";
import { describeParameters } from "./parameters.js";
import type { ParameterInfo } from "./parameters.js";
import type { Runtime } from "./runtime.js";
import { System } from "./system.js";

export interface Library {
  /** Such as "1.0.0". */
  readonly version: string;
  /** The names that `System.method` takes. */
  readonly methods: readonly string[];
  /** The unit, default, range and help of each parameter. */
  readonly parameters: readonly ParameterInfo[];
  /** The default pendulum: 1 kg on each of two 1 m links, at rest at (120, -30) degrees. */
  createSystem(): System;
  /** Converts two angles and two rates in other people's coordinates. */
  stateFromConvention(conventions: readonly Convention[], coordinates: number[]): State;
  stateToConvention(conventions: readonly Convention[], state: State): number[];
  /** Converts a link's inertia about its joint to that about its centre of mass. */
  inertiaAboutCentre(mass: number, centre: number, aboutJoint: number): number;
  inertiaAboutJoint(mass: number, centre: number, aboutCentre: number): number;
}

/** @internal */
export function createLibrary(runtime: Runtime): Library {
  const methods: string[] = [];
  for (let name; (name = runtime.c.dp_method_name(methods.length)) !== 0;) {
    methods.push(runtime.text(name));
  }
  return {
    version: runtime.text(runtime.c.dp_version()),
    methods,
    parameters: describeParameters(runtime),
    createSystem: () => new System(runtime),
    stateFromConvention(conventions, coordinates) {
      const [flags, state] = [flagsOf(CONVENTIONS, conventions), output(STATE)];
      runtime.call("dp_state_from_convention", flags, input(VECTOR, coordinates), state);
      return state.value;
    },
    stateToConvention(conventions, state) {
      const [flags, coordinates] = [flagsOf(CONVENTIONS, conventions), output(VECTOR)];
      runtime.call("dp_state_to_convention", flags, input(STATE, state), coordinates);
      return coordinates.value;
    },
    inertiaAboutCentre(mass, centre, aboutJoint) {
      const inertia = output(DOUBLE);
      runtime.call("dp_inertia_about_centre", mass, centre, aboutJoint, inertia);
      return inertia.value;
    },
    inertiaAboutJoint(mass, centre, aboutCentre) {
      const inertia = output(DOUBLE);
      runtime.call("dp_inertia_about_joint", mass, centre, aboutCentre, inertia);
      return inertia.value;
    },
  };
}
