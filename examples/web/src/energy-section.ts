// The Poincaré section at the run's energy: the run's own crossings, among those of other orbits.

import type { Library, State, System } from "dpend";
import { brief, byId, wrap } from "./dom";
import type { Spot } from "./dom";
import type { Crossings } from "./jobs";
import type { Plane } from "./plane";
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

export class EnergySection {
  own?: Spot[];
  others: Spot[][] = [];

  readonly #library: Library;
  readonly #plane: Plane;
  readonly #ownRunner: Runner<"crossings">;
  readonly #otherRunner: Runner<"crossings">;
  #model?: string;
  #shell?: Shell;
  #isSurveyed = false;

  constructor(library: Library, module: WebAssembly.Module, plane: Plane) {
    this.#library = library;
    this.#plane = plane;
    this.#ownRunner = new Runner(module, "crossings");
    this.#otherRunner = new Runner(module, "crossings");
  }

  get outline(): Spot[] {
    return this.#shell?.outline ?? [];
  }

  dropOwn(): void {
    this.#ownRunner.stop();
    this.own = undefined;
  }

  forget(): void {
    this.#otherRunner.stop();
    this.#model = undefined;
  }

  start(settings: Settings): void {
    const system = createSystem(this.#library, settings);
    const [{ state, energy }, [, , , p2, ...further]] = [system, system.rows.get("hamiltonian")];
    // A start chosen here has the section's energy, and keeps the other orbits and the zoom.
    if (modelOf(settings) === this.#model && this.#shell?.has(energy.total, 1e-9)) system.destroy();
    else this.#survey(settings, system);

    const isOnSection = state.theta1 === 0 && state.omega1 > 0;
    this.#plane.markStart(isOnSection ? this.#toPoint(state.theta2, p2) : undefined);
    const keep = (points: Spot[]): void => void (this.own = points);
    if (further.length > 0) keep([]);
    else this.#follow(this.#ownRunner, settings, state, OWN_DURATION, keep);
    this.#showProgress();
  }

  /** Starts each further orbit where no other has been. */
  #survey(settings: Settings, system: System): void {
    this.#shell?.destroy();
    const shell = (this.#shell = new Shell(system));
    this.#model = modelOf(settings);
    this.others = [];
    this.#isSurveyed = false;
    this.#otherRunner.stop();
    this.#plane.setBounds(shell.bounds);
    byId("section-energy").textContent = `${brief(shell.energy, 6)} J`;
    byId("section-warning").textContent = shell.obstacle;
    const next = (): void => {
      const start = this.others.length < MAX_OTHERS ? shell.takeUnvisited() : undefined;
      this.#isSurveyed = !start;
      if (!start) return;
      this.#follow(this.#otherRunner, settings, start, OTHER_DURATION, (points) => {
        this.others.push(points);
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
      if (warning && !this.#shell?.obstacle) byId("section-warning").textContent = warning;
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
    const isBusy = !this.own || !this.#isSurveyed;
    this.#plane.setBusy(isBusy, isBusy ? "…" : "");
    this.#plane.redraw();
  }

  startAt(point: Spot): Settings | undefined {
    const start = this.#shell?.startAt(point);
    if (!start) return undefined;
    const [omega1, omega2] = [start.omega1, start.omega2].map(String);
    return { theta1: "0", theta2: `${point[0]}deg`, omega1, omega2 };
  }

  describe(point: Spot): string {
    const obstacle =
      this.#shell?.allows(point) === false ? "beyond a stop" : "this needs more energy";
    return `θ₂ = ${point[0]}°, p₂ = ${point[1]}${this.startAt(point) ? "" : `: ${obstacle}`}`;
  }
}
