// The address, and the browser's history as the page's undo: one entry a gesture.

/** Safari refuses more than 100 changes of address in 30 s, which a drag would exceed. */
const PAUSE_MS = 350;

/** Changes that share a gesture, such as the moves of one drag, are undone together. */
export type Gesture = object;

export class AddressHistory {
  #gesture?: Gesture;
  /** The query that the address has, or will have after the pause. */
  #query = location.search.slice(1);
  #timer?: number;
  #writtenMs = -Infinity;
  #isGoingBack = false;

  /** `open` receives the query after Back or Forward. */
  constructor(open: (query: string) => void) {
    addEventListener("popstate", () => {
      clearTimeout(this.#timer);
      this.#timer = this.#gesture = undefined;
      this.#isGoingBack = false;
      open((this.#query = location.search.slice(1)));
    });
  }

  /** Whether Back stays on this page. */
  get canUndo(): boolean {
    return history.state === "edited";
  }

  /** The browser goes back some time later, and only then is it known whether it can again. */
  undo(): void {
    if (!this.canUndo || this.#isGoingBack) return;
    this.#isGoingBack = true;
    history.back();
  }

  record(query: string, gesture: Gesture): void {
    if (query === this.#query) return;
    if (gesture === this.#gesture) return this.#amend(query);
    if (this.#timer !== undefined) this.#write("replaceState");
    this.#gesture = gesture;
    this.#query = query;
    this.#write("pushState");
  }

  #amend(query: string): void {
    this.#query = query;
    const waitMs = this.#writtenMs + PAUSE_MS - performance.now();
    if (waitMs <= 0) this.#write("replaceState");
    else this.#timer ??= setTimeout(() => this.#write("replaceState"), waitMs);
  }

  #write(method: "pushState" | "replaceState"): void {
    const address = new URL(location.href);
    address.search = this.#query;
    history[method]("edited", "", address);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writtenMs = performance.now();
  }
}
