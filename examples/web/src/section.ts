// The Poincaré section at the run's energy: the run's own crossings, among those of other orbits.

import type { Library, State, System } from "dpend";
import { brief, byId, wrap } from "./dom";
import type { Spot } from "./dom";
import type { Crossings } from "./jobs";
import { Plane } from "./plane";
import { Runner } from "./runner";
import { modelOf, toDegrees } from "./settings";
import type { Settings } from "./settings";
import { createSystem } from "./setup";
import { Shell } from "./shell";

const OWN_DURATION = 2000;
const OTHER_DURATION = 400;
const MAX_OTHERS = 40;
/** An orbit that strays by more than this share of its energy is not on one section. */
const MAX_DRIFT = 0.01;

export class Section {
  readonly #library: Library;
  readonly #plane: Plane;
  readonly #ownRunner: Runner<"crossings">;
  readonly #otherRunner: Runner<"crossings">;
  /** Settings that wait until someone looks. */
  #due?: Settings;
  #model?: string;
  #shell?: Shell;
  #own?: Spot[];
  #others: Spot[][] = [];
  #isSurveyed = false;

  constructor(library: Library, module: WebAssembly.Module, play: (start: Settings) => void) {
    this.#library = library;
    this.#ownRunner = new Runner(module, "crossings");
    this.#otherRunner = new Runner(module, "crossings");
    this.#plane = new Plane("section", Shell.NO_BOUNDS, {
      draw: (pen) => this.#draw(pen),
      describe: (point) => this.#describe(point),
      choose: (point) => {
        const start = this.#shell?.startAt(point);
        if (!start) return;
        const [omega1, omega2] = [start.omega1, start.omega2].map(String);
        play({ theta1: "0", theta2: `${point[0]}deg`, omega1, omega2 });
      },
      look: () => this.#compute(),
    });
  }

  start(settings: Settings): void {
    this.#due = settings;
    this.#ownRunner.stop();
    this.#plane.setBusy(true, "");
    this.#compute();
  }

  #compute(): void {
    const settings = this.#due;
    if (!settings || !this.#plane.isInSight) return;
    this.#due = this.#own = undefined;
    const system = createSystem(this.#library, settings);
    const { state, canonical, energy } = system;
    // A start chosen here has the section's energy, and keeps the other orbits and the zoom.
    if (modelOf(settings) === this.#model && this.#shell?.has(energy.total, 1e-9)) system.destroy();
    else this.#survey(settings, system);

    const isOnSection = state.theta1 === 0 && state.omega1 > 0;
    this.#plane.markStart(isOnSection ? this.#toPoint(state.theta2, canonical.p2) : undefined);
    this.#follow(this.#ownRunner, settings, state, OWN_DURATION, (points) => (this.#own = points));
    this.#showProgress();
  }

  /** Starts each further orbit where no other has been. */
  #survey(settings: Settings, system: System): void {
    this.#shell?.destroy();
    const shell = (this.#shell = new Shell(system));
    this.#model = modelOf(settings);
    this.#others = [];
    this.#isSurveyed = false;
    this.#otherRunner.stop();
    this.#plane.setBounds(shell.bounds);
    byId("section-energy").textContent = `${brief(shell.energy, 6)} J`;
    byId("section-warning").textContent = shell.isEmpty
      ? "There is too little energy for link 1 to swing through the bottom."
      : "";
    const next = (): void => {
      const start = this.#others.length < MAX_OTHERS ? shell.takeUnvisited() : undefined;
      this.#isSurveyed = !start;
      if (!start) return;
      this.#follow(this.#otherRunner, settings, start, OTHER_DURATION, (points) => {
        this.#others.push(points);
        shell.visit(points);
        next();
      });
    };
    next();
  }

  #follow(
    runner: Runner<"crossings">,
    settings: Settings,
    start: State,
    duration: number,
    done: (points: Spot[]) => void,
  ): void {
    const finish = (points: Spot[], warning?: string): void => {
      if (warning) byId("section-warning").textContent = warning;
      done(points);
      this.#showProgress();
    };
    const update = ({ points, endEnergy }: Crossings): void =>
      finish(
        points.map((point) => this.#toPoint(...point)),
        this.#shell?.has(endEnergy, MAX_DRIFT)
          ? undefined
          : "The energy changes along these orbits, so they only start with this one.",
      );
    const fail = ({ message }: Error): void => finish([], message);
    runner.start(settings, { update, fail }, { start, duration });
  }

  #toPoint(theta2: number, p2: number): Spot {
    const [left, right] = (this.#shell?.bounds ?? Shell.NO_BOUNDS)[0];
    const middle = (left + right) / 2;
    return [middle + wrap(toDegrees(theta2) - middle), p2];
  }

  #showProgress(): void {
    const isBusy = !this.#own || !this.#isSurveyed || this.#due !== undefined;
    this.#plane.setBusy(isBusy, isBusy ? "…" : "");
    this.#plane.redraw();
  }

  #describe(point: Spot): string {
    const outcome = this.#shell?.startAt(point) ? "" : ": this needs more energy";
    return `θ₂ = ${point[0]}°, p₂ = ${point[1]}${outcome}`;
  }

  #draw(pen: CanvasRenderingContext2D): void {
    pen.beginPath();
    for (const point of this.#shell?.outline ?? []) pen.lineTo(...this.#plane.toPixels(point));
    pen.fillStyle = "#ffffff14";
    pen.fill();
    const dots = (points: Spot[], size: number, colour: string): void => {
      pen.fillStyle = colour;
      for (const [x, y] of points.map((point) => this.#plane.toPixels(point))) {
        pen.fillRect(x - size / 2, y - size / 2, size, size);
      }
    };
    this.#others.forEach((points, orbit) => dots(points, 1.3, `hsl(${orbit * 137.5} 75% 62%)`));
    dots(this.#own ?? [], 2, "#ffffff");
  }
}
