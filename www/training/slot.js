// The place of the training panel, which is fetched on first use and made anew for each run.

import { h } from "../ui/dom.js";

export class TrainingSlot {
  element = h("div", { class: "slot" });
  #run = new AbortController();
  /** @type {Promise<import("./panel.js").TrainingPanel> | undefined} */
  #panel;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    signal.addEventListener("abort", () => this.clear());
  }

  async start() {
    this.clear();
    const { signal } = (this.#run = new AbortController());
    this.#panel = import("./panel.js").then(({ TrainingPanel }) => new TrainingPanel(signal));
    const { element } = await this.#panel;
    if (!signal.aborted) this.element.append(element);
  }

  /** @param {any} event */
  update(event) {
    void this.#panel?.then((panel) => panel.update(event));
  }

  clear() {
    this.#run.abort();
    this.#panel = undefined;
    this.element.replaceChildren();
  }
}
