// Where a model's points fall on a canvas.

import type { Point, System } from "dpend";
import type { Spot } from "./dom";

const MARGIN = 22;

export class Scene {
  readonly pivot: Spot;
  /** Pixels a metre. */
  readonly scale: number;
  /** Thins the lines and bobs on a small canvas. */
  readonly boldness: number;

  constructor(canvas: HTMLCanvasElement, system: System) {
    const [l1, l2, c1, c2] = (["l1", "l2", "c1", "c2"] as const).map((name) =>
      Math.abs(system.getParameter(name)),
    );
    this.pivot = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    const radius = Math.min(...this.pivot);
    this.boldness = Math.min(Math.sqrt(radius / 200), 1);
    this.scale = Math.max(radius - MARGIN * this.boldness, 1) / Math.max(c1, l1 + l2, l1 + c2);
  }

  toSpot({ x, y }: Pick<Point, "x" | "y">): Spot {
    return [this.pivot[0] + x * this.scale, this.pivot[1] - y * this.scale];
  }

  toMetres([left, top]: Spot): Spot {
    return [(left - this.pivot[0]) / this.scale, (this.pivot[1] - top) / this.scale];
  }
}
