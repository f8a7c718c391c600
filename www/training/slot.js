// The place of the training panel, which is fetched on first use and made anew for each run.

import { h } from "../ui/dom.js";

/** @import { TrainingPanel } from "./panel.js" */

export class TrainingSlot {
  element = h("div", { class: "slot" });
  #run = new AbortController();
  /** @type {Promise<TrainingPanel | void> | undefined} */
  #panel;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    signal.addEventListener("abort", () => this.clear());
  }

  start() {
    this.clear();
    const { signal } = (this.#run = new AbortController());
    const make = (/** @type {typeof import("./panel.js")} */ { TrainingPanel }) => {
      if (signal.aborted) return undefined;
      const panel = new TrainingPanel(signal);
      this.element.append(panel.element);
      return panel;
    };
    // A run does without a panel that did not load.
    this.#panel = import("./panel.js").then(make, () => {});
  }

  /** @param {any} event */
  update(event) {
    void this.#panel?.then((panel) => panel?.update(event));
  }

  /** @param {boolean} isFinished */
  end(isFinished) {
    void this.#panel?.then((panel) => panel?.end(isFinished));
    this.#panel = undefined;
  }

  clear() {
    this.#run.abort();
    this.#panel = undefined;
    this.element.replaceChildren();
  }
}
