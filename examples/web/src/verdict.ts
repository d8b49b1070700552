// The Lyapunov verdict and the predictability horizon, as text.

import { brief, byId, watchSight } from "./dom";
import type { Diagnosis } from "./jobs";
import { Runner } from "./runner";
import { numberOf, toDegrees } from "./settings";
import type { Settings } from "./settings";

const MEANINGS = {
  chaotic: "Nearby starts part exponentially.",
  regular: "Nearby starts do not part exponentially.",
  undecided: "The run is too short to tell.",
};

export class Verdict {
  readonly #runner: Runner<"lyapunov">;
  #isInSight = false;
  /** Settings that wait to be measured until someone looks. */
  #due?: Settings;

  constructor(module: WebAssembly.Module) {
    this.#runner = new Runner(module, "lyapunov");
    watchSight(byId("diagnosis"), (isInSight) => {
      this.#isInSight = isInSight;
      this.#measure();
    });
  }

  start(settings: Settings): void {
    byId("start-error").textContent = `${brief(toDegrees(numberOf(settings, "spread")))}°`;
    showBlank("measuring…", "", true);
    this.#runner.stop();
    this.#due = settings;
    this.#measure();
  }

  #measure(): void {
    if (!this.#due || !this.#isInSight) return;
    this.#runner.start(this.#due, {
      update: showDiagnosis,
      fail: ({ message }) => showBlank("unknown", message, false),
    });
    this.#due = undefined;
  }
}

function showBlank(verdict: string, meaning: string, busy: boolean): void {
  const badge = byId("verdict");
  badge.textContent = badge.dataset.verdict = verdict;
  badge.ariaBusy = String(busy);
  byId("meaning").textContent = meaning;
  for (const id of ["exponent", "horizon", "rounding-horizon"]) byId(id).textContent = "–";
}

function withUncertainty(value: number, uncertainty: number): string {
  const decimals = Math.max(3, -Math.floor(Math.log10(uncertainty)));
  if (!(decimals <= 6)) return `${brief(value)} ± ${brief(uncertainty, 1)}`;
  return `${value.toFixed(decimals)} ± ${uncertainty.toFixed(decimals)}`;
}

function showDiagnosis(diagnosis: Diagnosis): void {
  const { verdict, exponents, uncertainty, duration, horizons, finished } = diagnosis;
  const span = `${finished ? "Measured over" : "So far,"} ${brief(duration)} s.`;
  showBlank(verdict, `${MEANINGS[verdict]} ${span}`, !finished);
  byId("exponent").textContent = `${withUncertainty(exponents[0], uncertainty)} /s`;
  if (!horizons) return;
  const seconds = (time: number): string => (time === Infinity ? "no limit" : `${brief(time)} s`);
  byId("horizon").textContent = seconds(horizons.spread);
  byId("rounding-horizon").textContent = seconds(horizons.rounding);
}
