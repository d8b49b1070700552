// How the library's parameters look as fields. One that is not named here gets a field all the same.

import type { Parameter, ParameterInfo } from "dpend";
import type { Field, Slider } from "./fields";

const LABELS: Partial<Record<string, string>> = {
  ...{ l1: "Length l₁", l2: "Length l₂", m1: "Mass m₁", m2: "Mass m₂" },
  ...{ c1: "Centre c₁", c2: "Centre c₂", i1: "Inertia i₁", i2: "Inertia i₂" },
  ...{ bz: "Field Bz", charge1: "Charge q₁", charge2: "Charge q₂" },
  ...{
    spring1: "Pivot spring",
    spring2: "Elbow spring",
    rest1: "Pivot slack at",
    rest2: "Elbow slack at",
  },
  ...{ armature1: "Pivot rotor", armature2: "Elbow rotor", armature12: "Rotor coupling" },
  ...{ dry1: "Dry at pivot", dry2: "Dry at elbow", pivot_vx: "Airspeed x", pivot_vy: "Airspeed y" },
  ...{ min1: "Pivot min", min2: "Elbow min", max1: "Pivot max", max2: "Elbow max" },
  ...{ cart_dry: "Dry on rail", cart_min: "Left end", cart_max: "Right end" },
};

/** By name without its digits, or else by unit. The library's lowest value cuts a slider short. */
const SLIDERS: Partial<Record<string, Slider>> = {
  l: [0.1, 3, 0.05],
  c: [-1, 3, 0.05],
  kg: [0.1, 10, 0.1],
  gravity: [0, 25, 0.1],
  wind_force: [0, 20, 0.1],
  spring: [0, 50, 0.5],
  cart_spring: [0, 50, 0.5],
  cart_min: [-5, 0, 0.1],
  cart_max: [0, 5, 0.1],
  rad: [-180, 180, 1],
  ...Object.fromEntries(["", "kg/s", "kg m^2", "N m s"].map((unit) => [unit, [0, 1, 0.01]])),
};

export const GROUPS: Partial<Record<string, { title: string; hint: string }>> = {
  links: {
    title: "Pendulum",
    hint: "c runs from a link's joint to its centre of mass; i is about that centre. Left empty, they follow the model.",
  },
  forces: {
    title: "Gravity, air and magnetism",
    hint: "Wind at 0° blows to the right. The field points out of the screen; q₁ only loads the pivot.",
  },
  joints: {
    title: "Joint friction and motors",
    hint: "Joint 1 is the pivot, and joint 2 the elbow. This friction grows with the rate.",
  },
  springs: { title: "Springs", hint: "The pivot's spring acts on θ₁, and the elbow's on θ₂ − θ₁." },
  rotors: { title: "Rotors", hint: "The inertia that a geared motor adds to a joint." },
  pivot: { title: "Moving pivot", hint: "The view moves with the pivot, and so does the air." },
  cart: {
    title: "Cart",
    hint: "Give it a mass, and the pivot rides on a level rail. A formula can read cart_x and cart_v, and set cart_force.",
  },
  contact: {
    title: "Dry friction and stops",
    hint: "Dry friction holds a joint up to that torque. The stops limit θ₁ and the elbow's angle, θ₂ − θ₁; left empty, there are none. Restitution is the share of the rate that a stop gives back.",
  },
};

/** Giving any of these makes the model "general links". */
export const LINK_FLAGS = ["c1", "c2", "i1", "i2"] as const satisfies Parameter[];

/** "wind_force" as "Wind force", and "drag1" as "Drag 1". */
export function asWords(name: string): string {
  return name[0].toUpperCase() + name.slice(1).replaceAll("_", " ").replace(/\d+$/, " $&");
}

export function fieldOf({ name, unit, help, group, initial, lowest }: ParameterInfo): Field {
  const [min, max, step] = SLIDERS[name.replace(/\d+$/, "")] ?? SLIDERS[unit] ?? [-10, 10, 0.1];
  const isLeftEmpty = !Number.isFinite(initial) || LINK_FLAGS.some((flag) => flag === name);
  return {
    label: LABELS[name] ?? asWords(name),
    unit: unit.replace("rad", "°").replace("^2", "²"),
    fallback: isLeftEmpty ? "" : String(initial),
    slider: [Math.max(min, lowest), max, step],
    parameter: { name, help, group },
  };
}
