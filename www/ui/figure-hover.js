// Shows the value nearest the pointer.

import { h } from "./dom.js";
import { formatEstimate, formatNumber, rich } from "./text.js";

/** @import { Figure } from "./figure.js" */

const REACH_PX = 36;

/**
 * @param {Figure} figure
 * @param {number} series Negative for a cell of the heatmap.
 * @param {number} index
 */
function describeMark({ x, y, series: all, heatmap }, series, index) {
  const line = (/** @type {string | undefined} */ label, /** @type {string} */ value) =>
    h("div", null, h("span", null, rich(label ?? "")), h("b", null, value));
  if (series < 0) {
    const { xs, ys, values, label } = heatmap;
    return [
      line(x?.label, formatNumber(xs[index % xs.length])),
      line(y?.label, formatNumber(ys[Math.floor(index / xs.length)])),
      line(label, formatNumber(values[index])),
    ];
  }
  const { label, points, style } = all[series];
  const point = points[index];
  return [
    h("strong", null, rich(label ?? "")),
    line(x?.label, formatNumber(point.x)),
    line(y?.label, (style === "lower-limits" ? "≥ " : "") + formatEstimate(point.y, point.error)),
  ];
}

export class Hover {
  #ring = h("div", { class: "hover-ring" });
  #tip = h("div", { class: "hover-tip" });
  element = h("div", { class: "hover", hidden: true, "aria-hidden": true }, this.#ring, this.#tip);
  /** @type {{ figure: Figure, marks: number[] } | undefined} */
  #drawn;
  /** @type {{ x: number, y: number, width: number } | undefined} */
  #pointer;

  /** @param {HTMLElement} plot */
  constructor(plot) {
    plot.onpointermove = plot.onpointerdown = ({ clientX, clientY }) => {
      const { left, top, width } = plot.getBoundingClientRect();
      this.#pointer = { x: clientX - left, y: clientY - top, width };
      this.#update();
    };
    plot.onpointerleave = ({ pointerType }) => {
      // A finger leaves as it lifts, just when the value can be read.
      if (pointerType !== "touch") this.#pointer = undefined;
      this.#update();
    };
  }

  /**
   * @param {Figure} figure
   * @param {number[]} marks Four numbers each: x, y, series and index.
   * @param {number} scale Pixels to a unit of x and y.
   */
  follow(figure, marks, scale) {
    this.#drawn = { figure, marks: marks.map((value, at) => (at % 4 < 2 ? value * scale : value)) };
    this.#update();
  }

  #update() {
    this.element.hidden = true;
    if (!this.#drawn || !this.#pointer) return;
    const { figure, marks } = this.#drawn;
    let [nearest, least] = [-1, REACH_PX];
    for (let mark = 0; mark < marks.length; mark += 4) {
      const distance = Math.hypot(marks[mark] - this.#pointer.x, marks[mark + 1] - this.#pointer.y);
      if (distance <= least) [nearest, least] = [mark, distance];
    }
    if (nearest < 0) return;
    const [x, y, series, index] = marks.slice(nearest, nearest + 4);
    this.#tip.replaceChildren(...describeMark(figure, series, index));
    this.#ring.style.translate = `${x}px ${y}px`;
    // Sliding by its own width in step with x keeps the tip inside the plot.
    const across = `calc(${x}px - ${(100 * x) / this.#pointer.width}%)`;
    this.#tip.style.translate = `${across} ${y > 110 ? `calc(${y - 14}px - 100%)` : `${y + 14}px`}`;
    this.element.hidden = false;
  }
}
