// The starts on the section θ₁ = 0, ω₁ > 0 that have one energy. A point is (θ₂ in degrees, p₂).

import { DpendError } from "dpend";
import type { SectionBox, State, System } from "dpend";
import type { Spot } from "./dom";
import type { Box } from "./plane";
import { toDegrees, toRadians } from "./settings";
import { stopsOf } from "./stops";
import type { Stops } from "./stops";

const MARGIN = 1.03;
const OUTLINE_COLUMNS = 90;
/** Along each side of the grid that records where orbits have been. */
const CELLS = 21;

function ifPossible<Value>(solve: () => Value): Value | undefined {
  try {
    return solve();
  } catch (error) {
    if (error instanceof DpendError) return undefined;
    throw error;
  }
}

export class Shell {
  // prettier-ignore
  static readonly NO_BOUNDS: Box = [[-180, 180], [-1, 1]];
  readonly energy: number;
  /** Why there is no section, or "". */
  readonly obstacle: string = "";
  readonly bounds = Shell.NO_BOUNDS;
  readonly outline: Spot[] = [];
  readonly #system: System;
  readonly #stops: Stops;
  readonly #unvisited = new Set<number>();

  /** Takes over `system`, whose state gives the energy. */
  constructor(system: System) {
    this.#system = system;
    this.energy = system.energy.total;
    const [[min1, max1]] = (this.#stops = stopsOf(system));
    if (system.rows.names.length > 4) {
      this.obstacle =
        "With a cart or a formula's states, an energy does not fix a plane. Set a Drive period to see the run once a period.";
      return;
    }
    let box: SectionBox | undefined;
    try {
      box = system.analysis.sectionBounds(this.energy);
    } catch (error) {
      if (!(error instanceof DpendError)) throw error;
      if (error.status === "error_unsupported") {
        this.obstacle =
          "This formula keeps no energy, and has no known period. Give its force as a potential, or set a Drive period.";
        return;
      }
    }
    if (min1 >= 0 || max1 <= 0) {
      this.obstacle = "A stop keeps link 1 from swinging through the bottom.";
      return;
    }
    if (!(box && box.p2_max > 0 && box.theta2_max > box.theta2_min)) {
      this.obstacle = "There is too little energy for link 1 to swing through the bottom.";
      return;
    }
    const middle = toDegrees(box.theta2_min + box.theta2_max) / 2;
    const half = toDegrees(box.theta2_max - box.theta2_min) / 2;
    this.bounds = [
      [middle - MARGIN * half, middle + MARGIN * half],
      [-MARGIN * box.p2_max, MARGIN * box.p2_max],
    ];
    for (let column = 0; column <= OUTLINE_COLUMNS; column++) {
      // The columns crowd at the ends, where the edge is steep.
      const theta2 = middle + half * Math.cos((Math.PI * column) / OUTLINE_COLUMNS);
      const p2 = this.#edgeAt(theta2, box.p2_max);
      this.outline.push([theta2, p2]);
      this.outline.unshift([theta2, -p2]);
    }
    // Islands centre on the middle column, so its cells go first.
    for (let offset = 0; offset < CELLS ** 2; offset++) {
      const column = ((CELLS - 1) / 2 + 8 * Math.floor(offset / CELLS)) % CELLS;
      this.#unvisited.add(column * CELLS + ((8 * offset) % CELLS));
    }
  }

  destroy(): void {
    this.#system.destroy();
  }

  /** Whether `energy` is this one, to within a share of the energy above rest. */
  has(energy: number, share: number): boolean {
    return Math.abs(energy - this.energy) <= share * this.#system.energy.above_rest;
  }

  allows([theta2]: Spot): boolean {
    return [0, toRadians(theta2)].every(
      (angle, joint) => angle >= this.#stops[joint][0] && angle <= this.#stops[joint][1],
    );
  }

  startAt([theta2, p2]: Spot): State | undefined {
    if (!this.allows([theta2, p2])) return undefined;
    return ifPossible(() => this.#system.analysis.sectionStart(this.energy, toRadians(theta2), p2));
  }

  #edgeAt(theta2: number, most: number): number {
    let p2 = 0;
    for (let step = most / 2; step > most / 2000; step /= 2) {
      if (this.startAt([theta2, p2 + step])) p2 += step;
    }
    return p2;
  }

  visit(points: Spot[]): void {
    for (const point of points) {
      const [column, row] = this.bounds.map(([min, max], axis) =>
        Math.floor((CELLS * (point[axis] - min)) / (max - min)),
      );
      if (row >= 0 && row < CELLS) this.#unvisited.delete(column * CELLS + row);
    }
  }

  takeUnvisited(): State | undefined {
    for (const cell of this.#unvisited) {
      this.#unvisited.delete(cell);
      const place = [Math.floor(cell / CELLS), cell % CELLS];
      const [theta2, p2] = this.bounds.map(
        ([min, max], axis) => min + ((max - min) * (place[axis] + 0.5)) / CELLS,
      );
      const start = this.startAt([theta2, p2]);
      if (start) return start;
    }
    return undefined;
  }
}
