// Pendulums from nearby starts, and how fast the first two part.

import type { System } from "dpend";
import { Traces, envelope } from "./charts";
import { brief, byId, disc, line, prepare } from "./dom";
import type { Fanned } from "./jobs";
import { Runner } from "./runner";
import { Scene } from "./scene";
import { toDegrees } from "./settings";
import type { Settings } from "./settings";
import { poseAt, valueAt } from "./trajectory";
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
      update: (fanned) => this.#show(fanned, run),
      fail: ({ message }) => this.#setNote(message, false),
    });
  }

  #setNote(text: string, busy: boolean): void {
    this.#note.textContent = text;
    this.#canvas.ariaBusy = String(busy);
  }

  #show({ paths, remark }: Fanned, run: Trajectory): void {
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
    const covers = gaps.length < run.t.length ? `The fan covers the first ${end} s.` : "";
    this.#setNote(`${covers} ${remark}`.trim(), false);
    this.#redraw();
  }

  draw(system: System, run: Trajectory, position: number): void {
    const pen = prepare(this.#canvas);
    const cartOf = ({ further }: Angles): number => valueAt(further.get("cart_x"), position);
    const scene = new Scene(this.#canvas, system, [cartOf(run), 0]);
    const paths = this.#paths[0]?.theta1.length > position ? this.#paths : [run];
    // Member 0 is the run itself. It goes on top, in white.
    for (let member = paths.length - 1; member >= 0; member--) {
      const { elbow, tip } = system.pointsOf(poseAt(paths[member], position));
      const hue = 190 + (220 * member) / paths.length;
      const colour = member === 0 ? "#ffffff" : `hsl(${hue} 90% 66% / 0.8)`;
      const cart = cartOf(paths[member]);
      const joints = [{ x: 0, y: 0 }, elbow, tip].map(({ x, y }) => scene.inWorld(cart + x, y));
      line(pen, joints, member ? 1.5 : 2, colour);
      disc(pen, joints[2], 4, colour);
    }
    this.#gap.mark(Math.abs(run.t[Math.floor(position)]));
  }
}
