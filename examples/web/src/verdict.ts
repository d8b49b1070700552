// The Lyapunov verdict and the predictability horizon, as text.

import { brief, byId, watchSight } from "./dom";
import type { Diagnosis, Horizons } from "./diagnosis";
import { Runner } from "./runner";
import { numberOf, toDegrees } from "./settings";
import type { Settings } from "./settings";

const MEANINGS = {
  chaotic: "Nearby starts part exponentially.",
  regular: "Nearby starts part no faster than in proportion to the time.",
  undecided: "The run is too short to tell.",
};

export class Verdict {
  readonly #runner: Runner<"diagnose">;
  #isInSight = false;
  /** Settings that wait to be measured until someone looks. */
  #due?: Settings;

  constructor(module: WebAssembly.Module) {
    this.#runner = new Runner(module, "diagnose");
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

/** All that can be said of a model without an exponent. */
function describeNeighbours({ spread, watched = 0 }: Horizons): [verdict: string, meaning: string] {
  return spread < Infinity
    ? ["sensitive", `Nearby starts part within ${brief(spread)} s.`]
    : ["predictable", `Nearby starts stay together for ${brief(watched)} s.`];
}

function showDiagnosis({ spectrum, transient, horizons, finished }: Diagnosis): void {
  if (typeof spectrum === "string") {
    const [verdict, meaning] = horizons ? describeNeighbours(horizons) : ["unknown", ""];
    showBlank(verdict, `${meaning} ${spectrum}`, false);
  } else {
    const { verdict, exponents, uncertainty, duration } = spectrum;
    const span = `${finished ? "Measured over" : "So far,"} ${brief(duration)} s.`;
    const passing = `Nearby starts part for about ${brief(transient, 2)} s, and then it settles.`;
    if (transient > 0) showBlank("chaotic at first", `${passing} ${span}`, !finished);
    else if (verdict === "regular" && horizons?.isSteady === false) {
      const meaning = `${describeNeighbours(horizons)[1]} In the long run the motion is not chaotic.`;
      showBlank("sensitive at first", `${meaning} ${span}`, !finished);
    } else showBlank(verdict, `${MEANINGS[verdict]} ${span}`, !finished);
    byId("exponent").textContent = `${withUncertainty(exponents[0], uncertainty)} /s`;
  }
  if (!horizons) return;
  const endless = horizons.watched ? `over ${brief(horizons.watched)} s` : "unknown";
  const seconds = (time: number): string => (time === Infinity ? endless : `${brief(time)} s`);
  byId("horizon").textContent = seconds(horizons.spread);
  byId("rounding-horizon").textContent = seconds(horizons.rounding);
}
