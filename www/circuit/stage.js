// The diagram in its place on the page: fitted to the room, seen through a window that moves, and pointed at.

import { h, svg, zoom } from "../ui/dom.js";
import { drawDiagram } from "./diagram.js";
import { Frame, clamp } from "./frame.js";
import { signOfBit, signText } from "./model.js";
import { overview } from "./overview.js";
import { operationAt } from "./sketch.js";
import { operationInWords } from "./story.js";

/** @import { Moment } from "./diagram.js" */
/** @import { Cell, Operation, Sketch } from "./sketch.js" */

/**
 * @typedef {object} Options
 * @property {() => number} height For the wires, in pixels.
 * @property {(step: number) => void} onStep Asks for the diagram to be drawn after another step.
 * @property {AbortSignal} [signal]
 */

/** A small circuit is drawn up to this many times larger, to be read from the back of a room. */
const MOST_MAGNIFIED = 1.7;

export class Stage {
  /** @type {Frame | undefined} */
  frame;
  /** @type {Moment} */
  moment = { step: 0 };
  isZoomed = false;
  /** Whether an editor deals with the pointer while it is over the wires. */
  isEdited = () => false;
  /** Pixels of the page to one of the diagram's. */
  scale = 1;
  /** The room that the frame was made for. */
  #width = 0;
  #options;

  diagram = svg("svg", { class: "circuit-diagram", role: "img" });
  #tip = h("div", { class: "circuit-tip", hidden: true });
  /** Fires `draw` whenever the diagram has been drawn. */
  surface = h("div", { class: "circuit-stage" }, this.diagram, this.#tip);
  #omission = h("p", { class: "notice", hidden: true });
  #overview = overview((cell) => this.look((frame) => frame.centreOn(cell)));
  #sites = h("input", {
    type: "range",
    min: 0,
    oninput: () => this.look((frame) => frame.moveTo(frame.firstColumn, this.#sites.valueAsNumber)),
  });
  #sitesLabel = h(
    "label",
    { class: "circuit-scrubber small", hidden: true },
    "First qubit shown",
    this.#sites,
  );
  element = h(
    "div",
    { class: "circuit-main" },
    this.surface,
    this.#omission,
    this.#overview.element,
    this.#sitesLabel,
  );

  /** @param {Options} options */
  constructor(options) {
    this.#options = options;
    this.diagram.addEventListener("pointermove", (event) => this.isEdited() || this.#hover(event));
    this.diagram.addEventListener("pointerleave", () => this.tell());
    this.diagram.addEventListener("click", (event) => {
      if (this.frame && !(this.isEdited() && this.cellOf(event)))
        options.onStep(this.frame.stepAt(this.#pointOf(event)[0]));
    });
    // The diagram's height follows its width, so drawing at once would resize what is being observed.
    const resizes = new ResizeObserver(() =>
      requestAnimationFrame(() => this.#width !== this.#room().width && this.zoom(this.isZoomed)),
    );
    resizes.observe(this.surface);
    options.signal?.addEventListener("abort", () => resizes.disconnect());
  }

  #room() {
    return { width: Math.floor(this.surface.clientWidth / zoom()) || 640, height: this.#options.height() };
  }

  /** Lays a circuit out, for `draw` to show. @param {Sketch} sketch @param {boolean} keepsWindow As after an edit. */
  lay(sketch, keepsWindow) {
    this.isZoomed &&= keepsWindow;
    const [before, { width, height }] = [this.frame, this.#room()];
    const times = clamp(new Frame(sketch, { width, height }, this.isZoomed).slack(height), 1, MOST_MAGNIFIED);
    const frame = new Frame(sketch, { width: Math.round(width / times), height }, this.isZoomed);
    [this.#width, this.scale] = [width, (zoom() * width) / frame.width];
    if (keepsWindow && before) frame.moveTo(before.firstColumn, before.firstSite);
    else this.moment = { step: -1 };
    this.#omission.hidden = !sketch.omission;
    this.#omission.textContent = sketch.omission ?? "";
    return (this.frame = frame);
  }

  /** @param {boolean} isZoomed @param {Cell} [cell] To put in the middle. By default the step on show stays in view. */
  zoom(isZoomed, cell) {
    this.isZoomed = isZoomed;
    if (!this.frame) return;
    const { firstColumn, centre } = this.frame;
    const frame = this.lay(this.frame.sketch, true);
    if (cell) return this.look(() => frame.centreOn(cell));
    frame.centreOn(centre);
    frame.moveTo(firstColumn);
    frame.revealStep(this.moment.step);
    this.draw(this.moment);
  }

  /** Moves the window. If that is in time, the step on show becomes its last. @param {(frame: Frame) => void} move */
  look(move) {
    const { frame, moment } = this;
    if (!frame) return;
    const { firstColumn } = frame;
    move(frame);
    const isInView = moment.step >= frame.firstStep - 1 && moment.step <= frame.lastStep;
    const step = frame.firstColumn === firstColumn && isInView ? moment.step : frame.lastStep;
    this.draw({ ...moment, step }, false);
    if (step !== moment.step) this.#options.onStep(step);
  }

  /** Goes on to a step that is still to come, so that an edit there shows its effect. @param {number} step */
  reach(step) {
    if (step > this.moment.step) this.#options.onStep(step);
  }

  /** @param {Moment} moment @param {boolean} follows Whether the window goes to its step. */
  draw(moment, follows = moment.step !== this.moment.step) {
    const { frame } = this;
    if (!frame) return;
    const { width, depth, isOwn, isRing } = frame.sketch;
    if (follows) frame.revealStep(moment.step);
    drawDiagram(this.diagram, frame, (this.moment = moment));
    const size = `${width} qubits${isOwn ? "" : isRing ? " on a ring" : " on a line"}, ${depth} steps`;
    const measured = moment.story ? ` and ${moment.story.circuit.measurements.length} measurements` : "";
    this.diagram.setAttribute("aria-label", `A circuit of ${size}${measured}, after step ${moment.step}`);
    this.tell();
    this.#overview.show(frame, moment.story);
    this.#sitesLabel.hidden = frame.siteCount === width;
    this.#sites.max = String(width - frame.siteCount);
    this.#sites.value = String(frame.firstSite);
    this.surface.dispatchEvent(new Event("draw"));
  }

  /** @param {MouseEvent} event */
  #pointOf(event) {
    const { left, top } = this.diagram.getBoundingClientRect();
    return /** @type {const} */ ([(event.clientX - left) / this.scale, (event.clientY - top) / this.scale]);
  }

  /** @param {MouseEvent} event */
  cellOf(event) {
    return this.frame?.cellAt(...this.#pointOf(event));
  }

  /** With its outcome in the shot on show, if it has one. @param {Operation} operation */
  describe(operation) {
    const [{ step, story }, { t, bit }] = [this.moment, operation];
    if (!story || typeof bit !== "number") return operationInWords(operation);
    const outcome = t > step ? "not yet measured" : signText(signOfBit(story.shot.record[bit]));
    return `${operationInWords(operation)}: ${outcome}`;
  }

  /** Shows some words above a cell, or hides them. @param {string} [words] @param {Cell} [cell] */
  tell(words, cell) {
    const [tip, frame] = [this.#tip, this.frame];
    tip.hidden = !words;
    if (!words || !cell || !frame) return;
    tip.textContent = words;
    const room = this.surface.clientWidth - tip.offsetWidth;
    tip.style.left = `${clamp(frame.columnX(cell.column) * this.scale - tip.offsetWidth / 2, 0, room)}px`;
    tip.style.top = `${(frame.y(cell.site - 0.5) - 8) * this.scale - tip.offsetHeight}px`;
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const cell = this.cellOf(event);
    const operation = cell && this.frame && operationAt(this.frame.sketch, cell);
    this.tell(operation?.name && this.describe(operation), cell);
  }
}
