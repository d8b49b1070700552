// A chart of one variable against another: the whole run, and on top of it the latest moments.

import type uPlot from "uplot";
import { createChart, padded } from "./charts";
import type { Curve } from "./charts";
import { create, disc, line, prepare } from "./dom";
import type { Spot } from "./dom";
import { colourOf } from "./theme";

/** A longer run would be a solid blot of lines. */
const MAX_JOINED_ROWS = 8000;
const RECENT_ROWS = 60;
/** Short pieces stroke far faster than one long line that crosses itself. */
const PIECE_ROWS = 100;

export interface Path {
  x: Float64Array;
  y: Float64Array;
  /** Whether an angle wraps round between this row and the one before. */
  breaks(row: number): boolean;
}

function extent(columns: Float64Array[]): [number, number] {
  let [min, max] = [Infinity, -Infinity];
  for (const column of columns) {
    for (let row = 0; row < column.length; row++) {
      min = Math.min(min, column[row]);
      max = Math.max(max, column[row]);
    }
  }
  return [min, max];
}

export class Projection {
  readonly #chart: uPlot;
  readonly #overlay = create("canvas", { className: "overlay" });
  readonly #curves: Curve[];
  #paths: Path[] = [];
  #isSmooth = true;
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

  /** Rows are joined only if `isSmooth`: otherwise the lines would be chords across the motion. */
  show(paths: Path[], isSmooth: boolean): void {
    this.#paths = paths;
    this.#isSmooth = isSmooth;
    this.#chart.setData([extent(paths.map(({ x }) => x)), extent(paths.map(({ y }) => y))]);
  }

  #toPixels({ x, y }: Path, row: number, onCanvas: boolean): Spot {
    const chart = this.#chart;
    return [chart.valToPos(x[row], "x", onCanvas), chart.valToPos(y[row], "y", onCanvas)];
  }

  #pieces(path: Path, first: number, last: number, onCanvas: boolean): Spot[][] {
    const pieces: Spot[][] = [];
    for (let row = first; row <= last; row++) {
      const spot = this.#toPixels(path, row, onCanvas);
      if (row === first || path.breaks(row)) pieces.push([]);
      pieces[pieces.length - 1].push(spot);
      if (row % PIECE_ROWS === 0) pieces.push([spot]);
    }
    return pieces;
  }

  /** Every row counts, but each dot is drawn once. */
  #drawDots({ x, y }: Path, size: number): void {
    const chart = this.#chart;
    const { width, height } = chart.ctx.canvas;
    const isTaken = new Uint8Array(width * height);
    for (let row = 0; row < x.length; row++) {
      const left = Math.round(chart.valToPos(x[row], "x", true) - size / 2);
      const top = Math.round(chart.valToPos(y[row], "y", true) - size / 2);
      if (isTaken[top * width + left]) continue;
      isTaken[top * width + left] = 1;
      chart.ctx.fillRect(left, top, size, size);
    }
  }

  #drawWhole(): void {
    const pen = this.#chart.ctx;
    const pixel = devicePixelRatio;
    pen.save();
    this.#paths.forEach((path, index) => {
      const rows = path.x.length;
      const colour = (pen.fillStyle = `${colourOf(this.#curves[index].hue)}90`);
      if (rows > MAX_JOINED_ROWS) return this.#drawDots(path, 1.5 * pixel);
      if (!this.#isSmooth) return this.#drawDots(path, 3 * pixel);
      for (const piece of this.#pieces(path, 0, rows - 1, true)) line(pen, piece, pixel, colour);
    });
    pen.restore();
    this.mark(this.#row);
  }

  mark(row: number): void {
    this.#row = row;
    const pen = prepare(this.#overlay);
    const first = this.#isSmooth ? Math.max(row - RECENT_ROWS, 0) : row;
    this.#paths.forEach((path, index) => {
      const colour = colourOf(this.#curves[index].hue);
      const now = this.#toPixels(path, row, false);
      for (const piece of this.#pieces(path, first, row, false)) line(pen, piece, 2, colour);
      disc(pen, now, 5.5, colourOf("card"));
      disc(pen, now, 4, colour);
    });
  }
}
