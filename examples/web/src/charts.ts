// Charts on uPlot. Each is drawn once a run, and only a light overlay follows the clock.

import uPlot from "uplot";
import { brief, byId, create } from "./dom";
import { colourOf, onThemeChange } from "./theme";
import type { Hue } from "./theme";

export interface Curve {
  label: string;
  hue: Hue;
  dash?: number[];
}

const FONT = "11px system-ui, sans-serif";
const STRETCHES = 1500;

function tickLabels(_: uPlot, ticks: number[]): string[] {
  return ticks.map((tick) => brief(tick, 8));
}

/** Round ticks at any magnitude; uPlot's own stop short of the size of rounding errors. */
export function ticks(min: number, max: number, count: number): number[] {
  const rough = (max - min) / Math.max(count, 2);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10);
  const first = Math.ceil(min / step);
  const length = Math.min(Math.floor(max / step) - first + 1, 20);
  return Array.from({ length }, (_, index) => (first + index) * step);
}

export function padded(min: number | null, max: number | null, leastMargin = 0): [number, number] {
  if (min === null || max === null) return [-1, 1];
  const margin = Math.max(0.06 * (max - min), 1e-6 * Math.abs(max), leastMargin) || 1;
  return [min - margin, max + margin];
}

export function createChart(
  id: string,
  curves: Curve[],
  options: Partial<uPlot.Options>,
  yLabels = tickLabels,
): uPlot {
  const box = byId(id);
  const axis: uPlot.Axis = {
    font: FONT,
    stroke: () => colourOf("muted"),
    grid: { stroke: () => colourOf("grid"), width: 1 },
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
        ...curves.map(({ hue, dash }) => ({
          stroke: () => colourOf(hue),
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
  onThemeChange(() => chart.redraw());
  return chart;
}

function createKey({ label, hue, dash }: Curve): HTMLElement {
  const key = create("span", { className: dash ? "key dashed" : "key" }, label);
  key.style.setProperty("--colour", `var(--${hue})`);
  return key;
}

/** A long column as the least and greatest value of each stretch. It plots the same, far sooner. */
export function envelope(column: Float64Array): Float64Array {
  if (column.length <= 4 * STRETCHES) return column;
  const bounds = new Float64Array(2 * STRETCHES);
  for (let stretch = 0, row = 0; stretch < STRETCHES; stretch++) {
    let min = Infinity;
    let max = -Infinity;
    for (const end = ((stretch + 1) * column.length) / STRETCHES; row < end; row++) {
      if (column[row] < min) min = column[row];
      if (column[row] > max) max = column[row];
    }
    // Keeping their order keeps a steady climb smooth.
    const falls = column[row - 1] - min < max - column[row - 1];
    bounds.set(falls ? [max, min] : [min, max], 2 * stretch);
  }
  return bounds;
}

export class Traces {
  readonly #chart: uPlot;
  readonly #playhead = create("div", { className: "playhead" });
  readonly #moment = create("div", { className: "playhead moment", hidden: true });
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
    over.append(this.#playhead, this.#moment);
    over.classList.add("seekable");
    over.onclick = (event) => seek((event.offsetX / over.clientWidth) * this.#end);
  }

  /** `leastMargin` keeps the axis from zooming in on rounding noise. */
  show(elapsed: Float64Array, curves: (Float64Array | (number | null)[])[], leastMargin = 0): void {
    this.#leastMargin = leastMargin;
    this.#end = elapsed.at(-1) || 1;
    this.#chart.setData([elapsed, ...curves]);
  }

  /** Puts the playhead at `elapsed`, and a second line at `moment`. */
  mark(elapsed: number, moment?: number): void {
    this.#moment.hidden = moment === undefined;
    this.#moment.style.left = `${((moment ?? 0) / this.#end) * 100}%`;
    this.#playhead.style.left = `${Math.min(elapsed / this.#end, 1) * 100}%`;
  }
}
