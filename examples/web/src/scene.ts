// Where a model's points fall on a canvas.

import type { Point, System } from "dpend";
import type { Spot } from "./dom";
import { hasCart } from "./setup";

const MARGIN = 22;
/** With a cart, the view is so much wider than the links reach. */
const ROOM_FOR_A_CART = 1.3;

export class Scene {
  readonly pivot: Spot;
  /** Pixels a metre. */
  readonly scale: number;
  /** Thins the lines and bobs on a small canvas. */
  readonly boldness: number;

  /** The pivot is at `place` (m). The view follows a cart that would leave it. */
  constructor(
    canvas: HTMLCanvasElement,
    system: System,
    readonly place: Spot = [0, 0],
  ) {
    const [l1, l2, c1, c2] = (["l1", "l2", "c1", "c2"] as const).map((name) =>
      Math.abs(system.getParameter(name)),
    );
    const [middle, centre] = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    const [radius, reach] = [Math.min(middle, centre), Math.max(c1, l1 + l2, l1 + c2)];
    this.boldness = Math.min(Math.sqrt(radius / 200), 1);
    const extent = reach * (hasCart(system) ? ROOM_FOR_A_CART : 1);
    this.scale = Math.max(radius - MARGIN * this.boldness, 1) / extent;
    const room = Math.max(middle - reach * this.scale, 0);
    const [x, y] = place.map((metres) => Math.min(Math.max(metres * this.scale, -room), room));
    this.pivot = [middle + x, centre - y];
  }

  /** From the pivot. */
  toSpot({ x, y }: Pick<Point, "x" | "y">): Spot {
    return [this.pivot[0] + x * this.scale, this.pivot[1] - y * this.scale];
  }

  /** From where the pivot is at rest, or where cart_x is 0. */
  inWorld(x: number, y: number): Spot {
    return this.toSpot({ x: x - this.place[0], y: y - this.place[1] });
  }

  toMetres([left, top]: Spot): Spot {
    return [(left - this.pivot[0]) / this.scale, (this.pivot[1] - top) / this.scale];
  }
}
