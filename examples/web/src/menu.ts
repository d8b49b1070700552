// The presets, as one small menu for each group.

import { byId, create } from "./dom";
import { PRESETS } from "./presets";

export class PresetMenu {
  readonly #bar = byId("presets");

  constructor(play: (query: string) => void) {
    for (const [group, presets] of Object.entries(PRESETS)) {
      const links = Object.entries(presets).map(([name, query]) => {
        const link = create("a", { href: `?${query}` }, name);
        link.onclick = (event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          this.#close();
          play(query);
        };
        return link;
      });
      const parts = [create("summary", {}, group), create("div", {}, ...links)];
      this.#bar.append(create("details", { name: "presets" }, ...parts));
    }
    this.#bar.onkeydown = ({ key }) => void (key === "Escape" && this.#close());
    addEventListener("pointerdown", ({ target }) => {
      if (!this.#bar.contains(target as Node)) this.#close();
    });
  }

  #close(): void {
    for (const menu of this.#bar.querySelectorAll("details")) {
      if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
      menu.open = false;
    }
  }

  /** Marks the preset that has this query, if one does. */
  mark(query: string): void {
    for (const link of this.#bar.querySelectorAll("a")) {
      link.ariaCurrent = String(link.search.slice(1) === query);
    }
  }
}
