// A chart of one variable against another: the whole run, and on top of it the latest moments.

import type uPlot from "uplot";
import { createChart, padded } from "./charts";
import type { Curve } from "./charts";
import { create, disc, line, prepare } from "./dom";
import type { Spot } from "./dom";

const MAX_DRAWN_ROWS = 8000;
const RECENT_ROWS = 60;
/** Short pieces stroke far faster than one long line that crosses itself. */
const PIECE_ROWS = 100;

export interface Path {
  at(row: number): Spot;
  /** Whether an angle wraps round between this row and the one before. */
  breaks(row: number): boolean;
}

export class Projection {
  readonly #chart: uPlot;
  readonly #overlay = create("canvas", { className: "overlay" });
  readonly #curves: Curve[];
  #paths: Path[] = [];
  #rows = 0;
  #row = 0;

  constructor(id: string, curves: Curve[]) {
    this.#curves = curves;
    // uPlot draws the axes, from two corner points. Its own lines cannot double back.
    const range: uPlot.Range.Function = (_, min, max) => padded(min, max);
    this.#chart = createChart(id, curves, {
      scales: { x: { time: false, range }, y: { range } },
      series: [{}, { paths: () => null, points: { show: false } }],
      hooks: { draw: [() => this.#drawWhole()] },
    });
    this.#chart.over.append(this.#overlay);
  }

  show(rows: number, paths: Path[]): void {
    this.#rows = rows;
    this.#paths = paths;
    const spots = paths.flatMap((path) => this.#sample(path));
    const [xs, ys] = [spots.map(([x]) => x), spots.map(([, y]) => y)];
    this.#chart.setData([
      [Math.min(...xs), Math.max(...xs)],
      [Math.min(...ys), Math.max(...ys)],
    ]);
  }

  /** Every row of a short run, and evenly spaced rows of a long one. */
  #sample(path: Path): Spot[] {
    const stride = Math.ceil(this.#rows / MAX_DRAWN_ROWS);
    return Array.from({ length: Math.ceil(this.#rows / stride) }, (_, k) => path.at(k * stride));
  }

  #toPixels([x, y]: Spot, onCanvas: boolean): Spot {
    return [this.#chart.valToPos(x, "x", onCanvas), this.#chart.valToPos(y, "y", onCanvas)];
  }

  #pieces(path: Path, first: number, last: number, onCanvas: boolean): Spot[][] {
    const pieces: Spot[][] = [];
    for (let row = first; row <= last; row++) {
      const spot = this.#toPixels(path.at(row), onCanvas);
      if (row === first || path.breaks(row)) pieces.push([]);
      pieces[pieces.length - 1].push(spot);
      if (row % PIECE_ROWS === 0) pieces.push([spot]);
    }
    return pieces;
  }

  /** A long run would be a solid blot of lines, so it becomes dots. */
  #drawWhole(): void {
    const pen = this.#chart.ctx;
    const size = devicePixelRatio;
    pen.save();
    this.#paths.forEach((path, index) => {
      const colour = (pen.fillStyle = `${this.#curves[index].colour}90`);
      if (this.#rows > MAX_DRAWN_ROWS) {
        for (const spot of this.#sample(path)) {
          pen.fillRect(...this.#toPixels(spot, true), 1.5 * size, 1.5 * size);
        }
      } else {
        for (const piece of this.#pieces(path, 0, this.#rows - 1, true)) {
          line(pen, piece, size, colour);
        }
      }
    });
    pen.restore();
    this.mark(this.#row);
  }

  mark(row: number): void {
    this.#row = row;
    const pen = prepare(this.#overlay);
    this.#paths.forEach((path, index) => {
      const { colour } = this.#curves[index];
      const now = this.#toPixels(path.at(row), false);
      for (const piece of this.#pieces(path, Math.max(row - RECENT_ROWS, 0), row, false)) {
        line(pen, piece, 2, colour);
      }
      disc(pen, now, 5.5, "#ffffff");
      disc(pen, now, 4, colour);
    });
  }
}
