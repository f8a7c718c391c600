// A circuit and its trajectories: the diagram, the reference's Bloch sphere, and the key that links them.

import { h, svg, useStyles, zoom } from "../ui/dom.js";
import { rich } from "../ui/text.js";
import { blochSphere } from "./bloch.js";
import { drawDiagram } from "./diagram.js";
import { Frame, clamp } from "./frame.js";
import { readCircuit, signOfBit, signText, stateAt } from "./model.js";
import { overview } from "./overview.js";
import { player } from "./player.js";
import { keyEquation, measurementInWords, stateInWords } from "./story.js";

/** @import { Report } from "../engine/types.js" */
/** @import { Circuit } from "./model.js" */

await useStyles("circuit");

/** Steps of the arrow's past that the sphere keeps. */
const TRAIL = 64;

/**
 * @typedef {object} Options
 * @property {boolean} [compact] Smaller, and without Eq. 10.
 * @property {boolean} [hideKey] Leaves the key measurements unmarked, for a student to find.
 * @property {() => void} [onNewCircuit] Adds a button for it.
 * @property {AbortSignal} [signal]
 */

/** @param {string} mark @param {string} meaning */
const legendEntry = (mark, meaning) => h("li", { class: `legend-${mark}` }, meaning);

class CircuitView {
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Circuit | undefined} */
  circuit;
  #shot = 0;
  #step = 0;
  #options;
  #player;

  diagram = svg("svg", { class: "circuit-diagram", role: "img" });
  #tip = h("div", { class: "circuit-tip", hidden: true });
  #stage = h("div", { class: "circuit-stage" }, this.diagram, this.#tip);
  #sphere = blochSphere("The reference qubit's Bloch sphere");
  #words = h("p", { class: "circuit-words" });
  #equation = h("div", { class: "circuit-equation" });
  #shotNumber = h("span", { class: "muted small" });
  #keyLegend = legendEntry("key", "key measurement");
  #gateLegend = legendEntry("gate", "gate");
  #coneLegend = legendEntry("cone", "light cone");
  #bondLegend = legendEntry("bond", "XX measurement");
  #box = h("input", { type: "checkbox", onchange: () => this.#draw() });
  #boxLegend = h("li", {}, h("label", {}, this.#box, " light-cone box"));
  #overview = overview((step, site) => {
    this.#frame?.centreSite(site);
    this.#player.jump(step);
  });
  #sites = h("input", {
    type: "range",
    min: 0,
    oninput: () => {
      if (this.#frame) this.#frame.firstSite = this.#sites.valueAsNumber;
      this.#draw();
    },
  });
  #sitesLabel = h("label", { class: "circuit-scrubber small" }, "First qubit shown", this.#sites);

  /** @param {Options} options */
  constructor(options) {
    this.#options = options;
    const { compact, onNewCircuit, signal } = options;
    this.#player = player((step) => {
      this.#step = step;
      this.#draw();
    }, signal);

    const legend = h(
      "ul",
      { class: "circuit-legend small" },
      this.#gateLegend,
      this.#bondLegend,
      legendEntry("plus", "outcome +1"),
      legendEntry("minus", "outcome −1"),
      legendEntry("unmeasured", "still to come"),
      this.#keyLegend,
      this.#coneLegend,
      legendEntry("band", "entropy of R"),
      !compact && this.#boxLegend,
    );
    const transport = h(
      "div",
      { class: "circuit-transport" },
      this.#player.controls,
      h("button", { onclick: () => this.#nextShot() }, "Next shot"),
      onNewCircuit && h("button", { onclick: onNewCircuit }, "New circuit"),
    );
    this.element = h(
      "div",
      { class: compact ? "circuit compact" : "circuit" },
      h(
        "div",
        { class: "circuit-layout" },
        h("div", { class: "circuit-main" }, this.#stage, this.#overview.element, this.#sitesLabel),
        legend,
        transport,
        h(
          "div",
          { class: "circuit-state" },
          this.#sphere.element,
          h("div", {}, this.#words, this.#shotNumber),
        ),
        !compact && !options.hideKey && this.#equation,
      ),
    );
    this.#sitesLabel.hidden = this.#bondLegend.hidden = true;

    this.diagram.addEventListener("pointermove", (event) => this.#hover(event));
    this.diagram.addEventListener("pointerleave", () => (this.#tip.hidden = true));
    this.diagram.addEventListener("click", (event) => {
      if (this.#frame) this.#player.jump(this.#frame.stepAt(this.#pointOf(event)[0]));
    });
    // The diagram's height follows its width, so drawing at once would resize what is being observed.
    const resizes = new ResizeObserver(() =>
      requestAnimationFrame(() => {
        if (this.#frame?.width !== this.#room().width) this.#fit();
      }),
    );
    resizes.observe(this.#stage);
    signal?.addEventListener("abort", () => resizes.disconnect());
  }

  /** The shot on show. */
  get shot() {
    return this.circuit?.shots[this.#shot];
  }

  /**
   * @param {Report} report Of `study=circuit`.
   * @param {number} index Which of its circuits.
   */
  show(report, index = 0) {
    const circuit = readCircuit(report, index);
    if (!circuit) return;
    this.circuit = circuit;
    // A shot measured along the reference's own axis is the one that bears Eq. 10 out.
    this.#shot = Math.max(
      0,
      circuit.shots.findIndex(({ axis }) => axis === circuit.purification?.axis),
    );
    const fitting = new Frame(circuit, this.#room()).stepCount;
    this.#step = this.#player.isPlaying()
      ? Math.min(this.#step, circuit.depth)
      : Math.max(fitting, circuit.purification?.time ?? 0);
    this.#fit();
  }

  #room() {
    // Low enough to keep Play in view on a small projector.
    const height = clamp((0.38 * innerHeight) / zoom(), 264, this.#options.compact ? 288 : 400);
    return { width: Math.floor(this.#stage.clientWidth / zoom()) || 640, height };
  }

  #fit() {
    if (!this.circuit) return;
    this.#frame = new Frame(this.circuit, this.#room());
    this.#draw();
  }

  #nextShot() {
    this.#shot = (this.#shot + 1) % (this.circuit?.shots.length ?? 1);
    this.#draw();
  }

  #draw() {
    const [frame, shot, step] = [this.#frame, this.shot, this.#step];
    if (!frame || !shot) return;
    const { circuit } = frame;
    const showsKey = !this.#options.hideKey;
    frame.reveal(step);
    drawDiagram(this.diagram, frame, {
      shot,
      step,
      showsKey,
      showsBox: this.#box.checked && !circuit.isIsing,
    });
    const size = `${circuit.width} qubits on a ${circuit.isRing ? "ring" : "line"}, ${circuit.depth} steps and ${circuit.measurements.length} measurements`;
    this.diagram.setAttribute("aria-label", `A circuit of ${size}, after step ${step}`);
    this.#tip.hidden = true;
    this.#overview.show(frame, showsKey);
    this.#sitesLabel.hidden = frame.siteCount === circuit.width;
    this.#sites.max = String(circuit.width - frame.siteCount);
    this.#sites.value = String(frame.firstSite);
    this.#keyLegend.hidden = !showsKey || circuit.isHaar;
    this.#gateLegend.hidden = this.#coneLegend.hidden = this.#boxLegend.hidden = circuit.isIsing;
    this.#bondLegend.hidden = !circuit.isIsing;
    this.#player.show(step, circuit.depth);

    const first = Math.max(0, step - TRAIL);
    this.#sphere.show({
      arrows: [{ vector: stateAt(shot, step).vector }],
      trail: circuit.isHaar
        ? Array.from({ length: step - first + 1 }, (_, t) => stateAt(shot, first + t).vector)
        : [],
      dots: circuit.shots.map((other) => stateAt(other, step).vector),
    });
    // A screen reader could not keep up with playing.
    this.#words.ariaLive = this.#player.isPlaying() ? "off" : "polite";
    this.#words.replaceChildren(...rich(stateInWords(circuit, shot, step)));
    this.#shotNumber.textContent = `Shot ${this.#shot + 1} of ${circuit.shots.length}`;
    this.#equation.replaceChildren(...keyEquation(circuit, shot, step));
    this.element.dispatchEvent(new Event("draw"));
  }

  /** @param {MouseEvent} event */
  #pointOf(event) {
    const { left, top } = this.diagram.getBoundingClientRect();
    return /** @type {const} */ ([(event.clientX - left) / zoom(), (event.clientY - top) / zoom()]);
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const [frame, shot] = [this.#frame, this.shot];
    const [x, y] = this.#pointOf(event);
    const at = frame?.measurementAt(x, y);
    this.#tip.hidden = at === undefined;
    if (!frame || !shot || at === undefined) return;
    const { t } = frame.circuit.measurements[at];
    const outcome = t > this.#step ? "not yet measured" : signText(signOfBit(shot.record[at]));
    this.#tip.textContent = `${measurementInWords(frame.circuit, at)}: ${outcome}`;
    const room = this.#stage.clientWidth - this.#tip.offsetWidth;
    this.#tip.style.left = `${clamp(x * zoom() - this.#tip.offsetWidth / 2, 0, room)}px`;
    this.#tip.style.top = `${(y - 44) * zoom()}px`;
  }
}

/**
 * Its element fires `draw` whenever the circuit, the shot or the step changes.
 * @param {Options} options
 */
export function circuitView(options = {}) {
  return new CircuitView(options);
}
