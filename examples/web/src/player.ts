// The clock that all views follow: play, pause, scrub and reset.

import { byId } from "./dom";

export class Player {
  readonly #button = byId("play");
  readonly #scrubber = byId<HTMLInputElement>("scrub");
  readonly #speed = byId<HTMLSelectElement>("speed");
  readonly #draw: (position: number) => void;
  #times: Float64Array = new Float64Array(1);
  /** Seconds from the start, also in a run that goes backward. */
  #elapsed = 0;
  #playing = false;
  #isWaiting = false;
  #isFrameDue = false;
  #lastFrameMs?: number;

  /** `draw` receives the row to show, which may have a fraction. */
  constructor(draw: (position: number) => void) {
    this.#draw = draw;
    this.#button.onclick = () => this.setPlaying(!this.#playing);
    byId("reset").onclick = () => this.scrubTo(0);
    this.#scrubber.oninput = () => this.scrubTo(this.#elapsedAt(this.#scrubber.valueAsNumber));
    addEventListener("keydown", (event) => {
      const takers = "button, select, summary, textarea, input:not([type=range])";
      const isTaken = (event.target as Element).matches(takers);
      if (event.key !== " " || isTaken) return;
      event.preventDefault();
      this.setPlaying(!this.#playing);
    });
  }

  #elapsedAt(row: number): number {
    return Math.abs(this.#times[row]);
  }

  get #position(): number {
    const last = this.#times.length - 1;
    if (this.#elapsed >= this.#elapsedAt(last)) return last;
    const position = this.#elapsed / this.#elapsedAt(1);
    return this.#playing ? position : Math.round(position);
  }

  load(times: Float64Array, rewind: boolean): void {
    this.#times = times;
    this.#scrubber.max = String(times.length - 1);
    this.#elapsed = rewind ? 0 : Math.min(this.#elapsed, this.#elapsedAt(times.length - 1));
    this.#show();
  }

  setPlaying(playing: boolean): void {
    this.#playing = playing;
    this.#lastFrameMs = undefined;
    this.#button.textContent = playing ? "Pause" : "Play";
    this.redraw();
  }

  get isWaiting(): boolean {
    return this.#isWaiting;
  }

  /** While the loaded run has an outdated start, the clock stays at 0, playing or not. */
  setWaiting(isWaiting: boolean): void {
    this.#isWaiting = isWaiting;
    if (isWaiting) this.#elapsed = 0;
    this.#show();
  }

  /** Pauses, and returns the function that restores playing or pausing as it was. */
  hold(): () => void {
    const wasPlaying = this.#playing;
    this.setPlaying(false);
    return () => this.setPlaying(wasPlaying);
  }

  scrubTo(elapsed: number): void {
    this.#elapsed = Math.max(elapsed, 0);
    this.setPlaying(false);
    this.#show();
  }

  redraw(): void {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame((nowMs) => {
      this.#isFrameDue = false;
      if (this.#playing) this.#tick(nowMs);
      this.#show();
    });
  }

  #tick(nowMs: number): void {
    // A hidden tab gets no frames, and should resume where it was.
    const seconds = Math.min((nowMs - (this.#lastFrameMs ?? nowMs)) / 1000, 0.25);
    this.#lastFrameMs = nowMs;
    if (!this.#isWaiting) this.#elapsed += seconds * Number(this.#speed.value);
    if (this.#elapsed > this.#elapsedAt(this.#times.length - 1)) this.#elapsed = 0;
    this.redraw();
  }

  #show(): void {
    const position = this.#position;
    const row = Math.floor(position);
    const decimals = Math.ceil(-Math.log10(this.#elapsedAt(1) || 1));
    const time = `${this.#times[row].toFixed(Math.min(Math.max(decimals, 2), 20))} s`;
    this.#scrubber.value = String(row);
    this.#scrubber.ariaValueText = byId("time").textContent = time;
    this.#draw(position);
  }
}
