// Two kinds of chart on uPlot: traces against time, and projections of the motion.
// Each is drawn once a run. Only a light overlay follows the clock.

import uPlot from "uplot";
import { brief, byId, create, disc, line, prepare } from "./dom";
import type { Spot } from "./dom";

export interface Curve {
  label: string;
  colour: string;
  dash?: number[];
}

const FONT = "11px system-ui, sans-serif";
const MAX_PROJECTED_ROWS = 12_000;
const RECENT_ROWS = 60;

function tickLabels(_: uPlot, ticks: number[]): string[] {
  return ticks.map((tick) => brief(tick, 8));
}

/** Round ticks at any magnitude; uPlot's own stop short of the size of rounding errors. */
function ticks(min: number, max: number, count: number): number[] {
  const rough = (max - min) / Math.max(count, 2);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10);
  const first = Math.ceil(min / step);
  const length = Math.min(Math.floor(max / step) - first + 1, 20);
  return Array.from({ length }, (_, index) => (first + index) * step);
}

function padded(min: number | null, max: number | null, leastMargin = 0): [number, number] {
  if (min === null || max === null) return [-1, 1];
  const margin = Math.max(0.06 * (max - min), 1e-6 * Math.abs(max), leastMargin) || 1;
  return [min - margin, max + margin];
}

function createChart(
  id: string,
  curves: Curve[],
  options: Partial<uPlot.Options>,
  yLabels = tickLabels,
): uPlot {
  const box = byId(id);
  const axis: uPlot.Axis = {
    font: FONT,
    stroke: "#566178",
    grid: { stroke: "#e9edf4", width: 1 },
    ticks: { show: false },
    gap: 4,
    // uPlot hides an axis unless one of these increments fits, even when it is given the ticks.
    incrs: [10],
    space: 0,
  };
  const chart = new uPlot(
    {
      width: box.clientWidth,
      height: box.clientHeight,
      padding: [6, 18, 0, 0],
      pxAlign: false,
      cursor: { show: false },
      legend: { show: false },
      axes: [
        {
          ...axis,
          size: 22,
          values: tickLabels,
          splits: (_chart, _axis, min, max) => ticks(min, max, box.clientWidth / 55),
        },
        {
          ...axis,
          size: (_chart, labels?: string[]) =>
            10 + 6.5 * Math.max(4, ...(labels ?? []).map((label) => label.length)),
          values: yLabels,
          splits: (_chart, _axis, min, max) => ticks(min, max, box.clientHeight / 24),
        },
      ],
      series: [
        {},
        ...curves.map(({ colour, dash }) => ({
          stroke: colour,
          dash,
          width: 1.5,
          points: { show: false },
        })),
      ],
      ...options,
    },
    [[], ...curves.map(() => [])],
    box,
  );
  const keys = curves.filter(({ label }) => label !== "").map(createKey);
  box.previousElementSibling?.append(create("span", { className: "keys" }, ...keys));
  new ResizeObserver(() =>
    chart.setSize({ width: box.clientWidth, height: box.clientHeight }),
  ).observe(box);
  return chart;
}

function createKey({ label, colour, dash }: Curve): HTMLElement {
  const key = create("span", { className: dash ? "key dashed" : "key" }, label);
  key.style.setProperty("--colour", colour);
  return key;
}

export class Traces {
  readonly #chart: uPlot;
  readonly #playhead = create("div", { className: "playhead" });
  #end = 1;
  #leastMargin = 0;

  /** A click calls `seek` with the time under the pointer. */
  constructor(
    id: string,
    curves: Curve[],
    seek: (elapsed: number) => void,
    yLabels?: typeof tickLabels,
  ) {
    const scales: uPlot.Scales = {
      x: { time: false, range: () => [0, this.#end] },
      y: { range: (_, min, max) => padded(min, max, this.#leastMargin) },
    };
    this.#chart = createChart(id, curves, { scales }, yLabels);
    const { over } = this.#chart;
    over.append(this.#playhead);
    over.classList.add("seekable");
    over.onclick = (event) => seek((event.offsetX / over.clientWidth) * this.#end);
  }

  /** `leastMargin` keeps the axis from zooming in on rounding noise. */
  show(elapsed: Float64Array, curves: (Float64Array | (number | null)[])[], leastMargin = 0): void {
    this.#leastMargin = leastMargin;
    this.#end = elapsed.at(-1) || 1;
    this.#chart.setData([elapsed, ...curves]);
  }

  mark(elapsed: number): void {
    this.#playhead.style.left = `${Math.min(elapsed / this.#end, 1) * 100}%`;
  }
}

export interface Path {
  x: Float64Array;
  y: Float64Array;
  /** Whether an angle wraps round between this row and the one before. */
  breaks(row: number): boolean;
}

export class Projection {
  readonly #chart: uPlot;
  readonly #overlay = create("canvas", { className: "overlay" });
  readonly #curves: Curve[];
  #paths: Path[] = [];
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

  show(paths: Path[]): void {
    this.#paths = paths;
    this.#chart.setData([extent(paths.map(({ x }) => x)), extent(paths.map(({ y }) => y))]);
  }

  #spot({ x, y }: Path, row: number, onCanvas: boolean): Spot {
    return [
      this.#chart.valToPos(x[row], "x", onCanvas),
      this.#chart.valToPos(y[row], "y", onCanvas),
    ];
  }

  #pieces(path: Path, first: number, last: number, onCanvas: boolean): Spot[][] {
    const pieces: Spot[][] = [];
    for (let row = first; row <= last; row++) {
      if (row === first || path.breaks(row) || row % 200 === 0) {
        // Short pieces stroke far faster than one long path that crosses itself.
        const joined = row > first && !path.breaks(row);
        pieces.push(joined ? [this.#spot(path, row - 1, onCanvas)] : []);
      }
      pieces[pieces.length - 1].push(this.#spot(path, row, onCanvas));
    }
    return pieces;
  }

  /** A long run would be a solid blot of lines, so it becomes evenly spaced dots. */
  #drawWhole(): void {
    const pen = this.#chart.ctx;
    const size = devicePixelRatio;
    pen.save();
    this.#paths.forEach((path, index) => {
      const rows = path.x.length;
      const colour = `${this.#curves[index].colour}90`;
      if (rows <= MAX_PROJECTED_ROWS) {
        for (const piece of this.#pieces(path, 0, rows - 1, true)) line(pen, piece, size, colour);
        return;
      }
      pen.fillStyle = colour;
      for (let row = 0; row < rows; row += Math.ceil(rows / MAX_PROJECTED_ROWS)) {
        pen.fillRect(...this.#spot(path, row, true), 1.5 * size, 1.5 * size);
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
      for (const piece of this.#pieces(path, Math.max(row - RECENT_ROWS, 0), row, false)) {
        line(pen, piece, 2, colour);
      }
      disc(pen, this.#spot(path, row, false), 5.5, "#ffffff");
      disc(pen, this.#spot(path, row, false), 4, colour);
    });
  }
}

function extent(columns: Float64Array[]): number[] {
  let [min, max] = [Infinity, -Infinity];
  for (const column of columns) {
    for (const value of column) {
      if (value < min) min = value;
      if (value > max) max = value;
    }
  }
  return [min, max];
}
