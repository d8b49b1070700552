// The Poincaré section: once a period under a drive, and otherwise at the run's energy.

import type { Library } from "dpend";
import { byId, disc } from "./dom";
import type { Spot } from "./dom";
import { drivePeriod } from "./drive";
import { DriveSection } from "./drive-section";
import { EnergySection } from "./energy-section";
import { Plane } from "./plane";
import type { Settings } from "./settings";
import { Shell } from "./shell";

export class Section {
  readonly #library: Library;
  readonly #plane: Plane;
  readonly #atEnergy: EnergySection;
  readonly #driven: DriveSection;
  #shown: EnergySection | DriveSection;
  /** Settings that wait until someone looks. */
  #due?: Settings;

  constructor(library: Library, module: WebAssembly.Module, play: (start: Settings) => void) {
    this.#library = library;
    this.#plane = new Plane("section", Shell.NO_BOUNDS, {
      draw: (pen) => this.#draw(pen),
      describe: (point) => this.#shown.describe(point),
      choose: (point) => {
        const start = this.#shown.startAt(point);
        if (start) play(start);
      },
      look: () => this.#compute(),
    });
    this.#shown = this.#atEnergy = new EnergySection(library, module, this.#plane);
    this.#driven = new DriveSection(library, module, this.#plane);
  }

  start(settings: Settings): void {
    this.#due = settings;
    this.#shown.dropOwn();
    this.#plane.setBusy(true, "");
    this.#compute();
  }

  #compute(): void {
    const settings = this.#due;
    if (!settings || !this.#plane.isInSight) return;
    this.#due = undefined;
    const period = drivePeriod(this.#library, settings);
    const shown = period ? this.#driven : this.#atEnergy;
    if (shown !== this.#shown) this.#shown.forget();
    this.#shown = shown;
    byId("section-card").dataset.kind = period ? "driven" : "energy";
    if (period) this.#driven.start(settings, period);
    else this.#atEnergy.start(settings);
  }

  #draw(pen: CanvasRenderingContext2D): void {
    const { outline, others, own = [] } = this.#shown;
    pen.beginPath();
    for (const point of outline) pen.lineTo(...this.#plane.toPixels(point));
    pen.fillStyle = "#ffffff14";
    pen.fill();
    const dots = (points: Spot[], size: number, colour: string): void => {
      pen.fillStyle = colour;
      for (const [x, y] of points.map((point) => this.#plane.toPixels(point))) {
        pen.fillRect(x - size / 2, y - size / 2, size, size);
      }
    };
    others.forEach((points, orbit) => dots(points, 1.3, `hsl(${orbit * 137.5} 75% 62%)`));
    const isDriven = this.#shown === this.#driven;
    if (isDriven) dots(this.#driven.transient, 1.5, "#66748f");
    if (!(isDriven && this.#driven.isPeriodic)) return dots(own, 2, "#ffffff");
    for (const point of own) disc(pen, this.#plane.toPixels(point), 7, "#12906a");
    dots(own, 3, "#ffffff");
  }
}
