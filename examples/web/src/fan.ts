// Pendulums from nearby starts, and how fast the first two part.

import type { System } from "dpend";
import { Traces, envelope } from "./charts";
import { brief, byId, disc, line, prepare } from "./dom";
import { Runner } from "./runner";
import { Scene } from "./scene";
import { toDegrees } from "./settings";
import type { Settings } from "./settings";
import { poseAt } from "./trajectory";
import type { Angles, Trajectory } from "./trajectory";

export class Fan {
  readonly #canvas = byId<HTMLCanvasElement>("fan");
  readonly #note = byId("fan-note");
  readonly #runner: Runner<"fan">;
  readonly #gap: Traces;
  readonly #redraw: () => void;
  #paths: Angles[] = [];

  constructor(module: WebAssembly.Module, seek: (elapsed: number) => void, redraw: () => void) {
    this.#runner = new Runner(module, "fan");
    this.#redraw = redraw;
    this.#gap = new Traces("gap", [{ label: "", hue: "purple" }], seek, (_, exponents) =>
      exponents.map((exponent) => (Number.isInteger(exponent) ? brief(10 ** exponent) : "")),
    );
  }

  start(settings: Settings, run: Trajectory): void {
    this.#paths = [];
    this.#gap.show(new Float64Array(), [[]]);
    this.#setNote("Computing…", true);
    this.#runner.start(settings, {
      update: (paths) => this.#show(paths, run),
      fail: ({ message }) => this.#setNote(message, false),
    });
  }

  #setNote(text: string, busy: boolean): void {
    this.#note.textContent = text;
    this.#canvas.ariaBusy = String(busy);
  }

  #show(paths: Angles[], run: Trajectory): void {
    const [a, b] = paths;
    const gaps = new Float64Array(a.theta1.length);
    for (let row = 0; row < gaps.length; row++) {
      gaps[row] = Math.hypot(a.theta1[row] - b.theta1[row], a.theta2[row] - b.theta2[row]);
    }
    const elapsed = envelope(run.t.subarray(0, gaps.length)).map(Math.abs);
    const exponents = Array.from(envelope(gaps), (gap) =>
      gap ? Math.log10(toDegrees(gap)) : null,
    );
    this.#paths = paths;
    this.#gap.show(elapsed, [exponents], 0.5);
    const end = brief(elapsed[elapsed.length - 1]);
    this.#setNote(gaps.length < run.t.length ? `The fan covers the first ${end} s.` : "", false);
    this.#redraw();
  }

  draw(system: System, run: Trajectory, position: number): void {
    const pen = prepare(this.#canvas);
    const scene = new Scene(this.#canvas, system);
    const paths = this.#paths[0]?.theta1.length > position ? this.#paths : [run];
    // Member 0 is the run itself. It goes on top, in white.
    for (let member = paths.length - 1; member >= 0; member--) {
      const { elbow, tip } = system.pointsOf(poseAt(paths[member], position));
      const hue = 190 + (220 * member) / paths.length;
      const colour = member === 0 ? "#ffffff" : `hsl(${hue} 90% 66% / 0.8)`;
      line(pen, [scene.pivot, scene.toSpot(elbow), scene.toSpot(tip)], member ? 1.5 : 2, colour);
      disc(pen, scene.toSpot(tip), 4, colour);
    }
    this.#gap.mark(Math.abs(run.t[Math.floor(position)]));
  }
}
