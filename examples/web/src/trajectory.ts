// One solution, column by column. Every view and the CSV read from it.

import type { State } from "dpend";

// prettier-ignore
const CSV_COLUMNS = [
  "t", "theta1", "theta2", "omega1", "omega2", "p1", "p2",
  "x1", "y1", "x2", "y2", "kinetic", "potential", "energy",
] as const;
const COLUMNS = [...CSV_COLUMNS, "variation", "dissipation", "drive", "error"] as const;

type Columns = Record<(typeof COLUMNS)[number], Float64Array>;

export interface Trajectory extends Columns {
  /** Any cart's states, and then the formula's. */
  further: Map<string, Float64Array>;
}

/** As much of a motion as it takes to draw it. */
export type Angles = Pick<Trajectory, "theta1" | "theta2" | "further">;

export function columnsFor(names: readonly string[], rows: number): Map<string, Float64Array> {
  return new Map(names.map((name) => [name, new Float64Array(rows)]));
}

export function createTrajectory(rows: number, further: string[]): Trajectory {
  const columns = Object.fromEntries(columnsFor(COLUMNS, rows)) as Columns;
  return { ...columns, further: columnsFor(further, rows) };
}

/** A column's value at a fractional row. */
export function valueAt(column: Float64Array | undefined, position: number): number {
  if (!column) return 0;
  const row = Math.min(Math.floor(position), column.length - 1);
  const next = Math.min(row + 1, column.length - 1);
  return column[row] + (position - row) * (column[next] - column[row]);
}

/** The pose to draw at a fractional row. It blends close rows, so that slow motion is smooth. */
export function poseAt({ theta1, theta2 }: Angles, position: number): State {
  const row = Math.min(Math.floor(position), theta1.length - 1);
  const next = Math.min(row + 1, theta1.length - 1);
  const turn1 = theta1[next] - theta1[row];
  const turn2 = theta2[next] - theta2[row];
  const blend = Math.hypot(turn1, turn2) < 0.5 ? position - row : 0;
  return {
    theta1: theta1[row] + blend * turn1,
    theta2: theta2[row] + blend * turn2,
    omega1: 0,
    omega2: 0,
  };
}

const smoothness = new WeakMap<Trajectory, boolean>();

/** Whether the rows are close enough to be joined by lines: then the rates at the two ends of an
 * interval account for its change of angle. */
export function isSmooth(run: Trajectory): boolean {
  const follows = (theta: Float64Array, omega: Float64Array): boolean => {
    let [missed, swept] = [0, 0];
    for (let row = 1; row < theta.length; row++) {
      const turn = theta[row] - theta[row - 1];
      missed += Math.abs(
        turn - ((run.t[row] - run.t[row - 1]) * (omega[row] + omega[row - 1])) / 2,
      );
      swept += Math.abs(turn);
    }
    return missed <= 0.05 * swept;
  };
  const smooth =
    smoothness.get(run) ?? (follows(run.theta1, run.omega1) && follows(run.theta2, run.omega2));
  smoothness.set(run, smooth);
  return smooth;
}

/** dp-simulate's columns, each value in the fewest digits that give back its bits. */
export async function toCsv(run: Trajectory): Promise<Blob> {
  const rowsPerPart = 1000;
  const further = [...run.further.keys()].map((name) =>
    CSV_COLUMNS.some((taken) => taken === name) ? `state.${name}` : name,
  );
  const columns = [...CSV_COLUMNS.map((name) => run[name]), ...run.further.values()];
  const parts = [new Blob([`${[...CSV_COLUMNS, ...further].join(",")}\n`])];
  for (let first = 0; first < run.t.length; first += rowsPerPart) {
    let text = "";
    for (let row = first; row < Math.min(first + rowsPerPart, run.t.length); row++) {
      const values = columns.map((column) => column[row]);
      text += `${values.map((value) => (Object.is(value, -0) ? "-0" : value)).join(",")}\n`;
    }
    parts.push(new Blob([text]));
    await new Promise((resolve) => setTimeout(resolve));
  }
  return new Blob(parts, { type: "text/csv" });
}
