// The learning curve of the networks in training, and the device that trains them.

import { h, useStyles } from "../ui/dom.js";
import { FigureCard } from "../ui/figure.js";
import { stats } from "../ui/stats.js";
import { formatNumber } from "../ui/text.js";
import { learningCurve } from "./curve.js";

/** @import { News } from "./curve.js" */

/** Small networks finish many times a second, which nobody could read. */
const REDRAW_MS = 300;
/** The panel follows one worker, until that one has been silent for this long. */
const SILENCE_MS = 1000;

await useStyles("training");

export class TrainingPanel {
  #device = h("h2");
  #subject = h("p", { class: "muted small" });
  #stats = h("div");
  #card;
  #count = 0;
  #doing = "Training";
  /** @type {News | undefined} */
  #news;
  #heard = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#card = new FigureCard(signal, { bare: true, aspect: 0.42 });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    const summary = h("div", null, this.#device, this.#subject, this.#stats);
    this.element = h(
      "section",
      { class: "training card", "aria-label": "Training", hidden: true },
      summary,
      this.#card.element,
    );
  }

  /** @param {News} news */
  update(news) {
    if (news.kind !== "training") return;
    if (news.training === 0) this.#count += news.networks;
    const now = performance.now();
    if (!this.#news || news.unit === this.#news.unit || now - this.#heard > SILENCE_MS) {
      [this.#news, this.#heard] = [news, now];
    }
    if (this.#timer === undefined) this.#timer = setTimeout(() => this.#show(), REDRAW_MS);
  }

  /** @param {boolean} isFinished */
  end(isFinished) {
    this.#doing = isFinished ? "Trained" : "Stopped training";
    this.#show();
  }

  #show() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#news) return;
    const { device, label, networks, step, loss, accuracy } = this.#news;
    this.element.hidden = false;
    this.#device.textContent = `${this.#doing} on the ${device}`;
    const together = networks > 1 ? `, mean of ${networks} networks` : "";
    this.#subject.textContent = `${label}${together}, step ${formatNumber(step)}`;
    this.#stats.replaceChildren(
      stats([
        ["Validation loss", loss.toFixed(3)],
        ["Validation accuracy", `${(100 * accuracy).toFixed(1)}%`],
        ["Networks", formatNumber(this.#count)],
      ]),
    );
    void this.#card.show(learningCurve(this.#news));
  }
}
