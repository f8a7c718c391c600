// The collapse by hand, for any report with the tables `scaling` and `fit`.

import { callEngine } from "../../engine/pool.js";
import { coalesced, h, useStyles } from "../../ui/dom.js";
import { FigureCard } from "../../ui/figure.js";
import { slider } from "../../ui/slider.js";
import { formatEstimate, formatNumber, rich } from "../../ui/text.js";
import { dragPad } from "./pad.js";

/** @import { Report } from "../../engine/types.js" */
/** @typedef {Record<string, any>} Row */
/** @typedef {{ name: string, label: string, min: number, max: number, step: number, value: number }} Knob */
/** @typedef {{ link: string, values: number[], words: string, figure: Row }} Collapse One that the user made. */
/** @typedef {{ kept?: () => Collapse | undefined, onMove?: (collapse: Collapse) => void }} Keeper */

const GLIDE_MS = 900;

/**
 * p_c, ν and the exponent of y, each starting well away from any fit. One that was held fixed has no range.
 * @param {Row} fit
 * @param {Row[]} samples
 * @param {Row} settings
 * @returns {Knob[]}
 */
function knobsFor(fit, samples, settings) {
  const [min, max] = [Math.min, Math.max].map((pick) =>
    samples.map(({ p }) => p).reduce((a, b) => pick(a, b)),
  );
  const step = 10 ** Math.floor(Math.log10((max - min) / 500));
  const isFitLow = fit.p_c !== null && fit.p_c < (min + max) / 2;
  const [nu, name] = [fit.nu ?? 1, fit.method === "paper" ? "z" : "y_exponent"];
  const exponent = fit[name] ?? (Number(settings[name]) || (name === "z" ? 1 : 0));
  const isFitted = fit[`${name}_err`] > 0;
  const [low, high] = isFitted
    ? [Math.floor(2 * exponent - 0.5) / 2, Math.ceil(2 * exponent + 0.5) / 2]
    : [exponent, exponent];
  const widestNu = Math.max(3, Math.ceil(1.5 * nu));
  return [
    { name: "p_c", label: "p_c", min, max, step, value: min + (max - min) * (isFitLow ? 0.8 : 0.2) },
    { name: "nu", label: "ν", min: nu < 0.7 ? 0.2 : 0.5, max: widestNu, step: 0.01, value: nu < 2 ? 2.5 : 1 },
    { name, label: name === "z" ? "z" : "a", min: low, max: high, step: 0.001, value: (low + high) / 2 },
  ];
}

/** One attempt at collapsing one report. */
class Attempt {
  #report;
  #fit;
  #knobs;
  #signal;
  #card;
  #pad;
  #sliders;
  #meter = h("meter", { min: 0, max: 1, "aria-label": "How well the curves collapse" });
  #score = h("span", { class: "by-hand-score" });
  #verdict = h("div", { class: "by-hand-verdict", role: "status" });
  #misfit = NaN;
  #redraw;
  #glide = 0;
  /** Unset while the values are the opening ones, or the fit's. @type {((collapse: Omit<Collapse, "link">) => void) | undefined} */
  #onDrawn;
  #onMove;

  /**
   * @param {Report} report
   * @param {FigureCard} card
   * @param {AbortSignal} signal
   * @param {Keeper} keeper
   */
  constructor(report, card, signal, { kept, onMove }) {
    const { link } = report;
    this.#onMove = (/** @type {Omit<Collapse, "link">} */ collapse) => onMove?.({ ...collapse, link });
    const { scaling, corrected = [], fit } = report.tables;
    this.#report = JSON.stringify({ ...report, tables: { scaling, corrected, fit } });
    this.#fit = /** @type {Row} */ (fit[0]);
    this.#knobs = knobsFor(
      this.#fit,
      scaling.filter((row) => row.fitted),
      report.settings,
    );
    this.#card = card;
    this.#signal = signal;
    this.#redraw = coalesced(this.#meter, () => this.#draw());
    this.#pad = dragPad([this.#knobs[0], this.#knobs[1]], (...values) => this.#choose(values));
    this.#sliders = this.#free().map((knob, index) =>
      slider({
        ...knob,
        onInput: (value) =>
          this.#choose(this.#knobs.map((other, at) => (at === index ? value : other.value))),
      }),
    );
    const disabled = this.#fit.p_c === null;
    this.controls = [
      this.#pad.element,
      ...this.#sliders.map(({ element }) => element),
      h("div", { class: "by-hand-meter" }, this.#meter, this.#score),
      h("button", { type: "button", disabled, onclick: () => this.#compare() }, "Compare with the fit"),
      this.#verdict,
    ];
    const earlier = kept?.();
    this.#set(earlier?.link === link ? earlier.values : []);
  }

  #free() {
    return this.#knobs.filter(({ min, max }) => min < max);
  }

  /** The user's move, which ends any glide. @param {number[]} values */
  #choose(values) {
    cancelAnimationFrame(this.#glide);
    this.#onDrawn = this.#onMove;
    this.#set(values);
  }

  /** @param {number[]} values */
  #set(values) {
    this.#sliders.forEach((slider, index) => {
      const knob = this.#knobs[index];
      knob.value = Number(
        (Math.round((values[index] ?? knob.value) / knob.step) * knob.step).toPrecision(12),
      );
      slider.set(knob.value);
    });
    this.#pad.moveTo(this.#knobs[0].value, this.#knobs[1].value);
    void this.#redraw();
  }

  async #draw() {
    const [values, onDrawn] = [this.#knobs.map(({ value }) => value), this.#onDrawn];
    const { figure, misfit } = await callEngine("collapseByHand", [this.#report, ...values]);
    if (this.#signal.aborted) return;
    void this.#card.show(figure);
    const quality = 1 / (1 + Math.max(0, Math.log(misfit / this.#fit.misfit) || 0) / 2);
    this.#misfit = misfit;
    this.#meter.value = quality;
    this.#score.textContent = `${this.#measure()} = ${formatNumber(misfit)}`;
    this.#pad.leaveMark(values[0], values[1], quality);
    const words = this.#free().map(({ label }, index) => `${label} = ${values[index]}`);
    onDrawn?.({ values, words: [...words, this.#score.textContent].join(", "), figure });
  }

  #measure() {
    return this.#fit.method === "paper" ? "ε" : "χ²";
  }

  /** Sets the user's values beside the fit's, and glides from one to the other. */
  #compare() {
    const [fit, free] = [this.#fit, this.#free()];
    /** @type {(label: string, ...cells: string[]) => HTMLElement} */
    const row = (label, ...cells) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, rich(label)),
        cells.map((cell) => h("td", {}, cell)),
      );
    this.#verdict.replaceChildren(
      h(
        "table",
        {},
        h(
          "tr",
          {},
          h("td"),
          ["Yours", "The fit"].map((name) => h("th", { scope: "col" }, name)),
        ),
        free.map(({ name, label, value }) =>
          row(label, String(value), formatEstimate(fit[name], fit[`${name}_err`])),
        ),
        row(this.#measure(), formatNumber(this.#misfit), formatNumber(fit.misfit)),
      ),
    );
    this.#onDrawn = undefined;
    this.#pad.showTarget(fit.p_c, fit.nu);
    const [from, started] = [free.map(({ value }) => value), performance.now()];
    const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : GLIDE_MS;
    const advance = () => {
      const elapsed = performance.now() - started;
      const left = elapsed < duration ? (1 - elapsed / duration) ** 2 : 0;
      this.#set(free.map(({ name }, index) => fit[name] + left * (from[index] - fit[name])));
      if (left > 0 && !this.#signal.aborted) this.#glide = requestAnimationFrame(advance);
    };
    cancelAnimationFrame(this.#glide);
    advance();
  }
}

/**
 * Stays hidden until it is shown a complete report with enough points for a master curve.
 * @param {AbortSignal} signal
 * @param {Keeper} keeper
 */
export function collapseByHand(signal, keeper = {}) {
  void useStyles("scaling");
  const card = new FigureCard(signal, { bare: true, aspect: 0.7 });
  const controls = h("div", { class: "stack" });
  const element = h(
    "section",
    { class: "card by-hand", hidden: true },
    h("h2", {}, "Collapse it by hand"),
    h(
      "p",
      { class: "muted" },
      rich(
        "Drag the dot until the sizes fall onto one curve. p_c slides the curves sideways, and ν stretches them.",
      ),
    ),
    h("div", { class: "by-hand-body" }, card.element, controls),
  );
  let current = new AbortController();
  signal.addEventListener("abort", () => current.abort());
  return {
    element,
    /** @param {Report} report */
    show(report) {
      current.abort();
      current = new AbortController();
      element.hidden = signal.aborted || !report.complete || !report.tables.fit?.[0].segments;
      if (element.hidden) return;
      controls.replaceChildren(...new Attempt(report, card, current.signal, keeper).controls);
    },
  };
}
