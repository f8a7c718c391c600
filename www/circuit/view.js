// A circuit and its trajectories: the diagram, the reference's Bloch sphere, and the key that links them.

import { h, useStyles, zoom } from "../ui/dom.js";
import { rich } from "../ui/text.js";
import { blochSphere } from "./bloch.js";
import { clamp } from "./frame.js";
import { readCircuit, stateAt } from "./model.js";
import { player } from "./player.js";
import { identityOf, plainSketch } from "./sketch.js";
import { Stage } from "./stage.js";
import { keyEquation, stateInWords } from "./story.js";

/** @import { Report } from "../engine/types.js" */
/** @import { Circuit } from "./model.js" */

await useStyles("circuit");

/** Steps of the arrow's past that the sphere keeps. */
const TRAIL = 64;

/**
 * @typedef {object} Options
 * @property {boolean} [compact] Smaller, and without the product of the key.
 * @property {boolean} [hideKey] Leaves the key measurements unmarked, for a student to find.
 * @property {() => void} [onNewCircuit] Adds a button for it.
 * @property {typeof import("./listing.js").sketchOfReport} [sketchOf] Without it, only unedited brickwork is drawn.
 * @property {AbortSignal} [signal]
 */

/** @param {string} mark @param {string} meaning */
const legendEntry = (mark, meaning) => h("li", { class: `legend-${mark}` }, meaning);

class CircuitView {
  /** @type {Circuit | undefined} */
  circuit;
  #shot = 0;
  #step = 0;
  #options;
  #player;
  #identity = "";

  #sphere = blochSphere("The reference qubit's Bloch sphere");
  #words = h("p", { class: "circuit-words" });
  #equation = h("div", { class: "circuit-equation" });
  #shotNumber = h("span", { class: "muted small" });
  #keyLegend = legendEntry("key", "key measurement");
  #gateLegend = legendEntry("gate", "gate");
  #coneLegend = legendEntry("cone", "light cone");
  #bondLegend = legendEntry("bond", "XX measurement");
  #editLegend = legendEntry("edit", "your edit");
  #box = h("input", { type: "checkbox", onchange: () => this.#draw() });
  #boxLegend = h("li", {}, h("label", {}, this.#box, " light-cone box"));

  /** @param {Options} options */
  constructor(options) {
    this.#options = options;
    const { compact, onNewCircuit, signal } = options;
    this.#player = player((step) => {
      this.#step = step;
      this.#draw();
    }, signal);
    // Low enough to keep Play in view on a small projector.
    const height = () => clamp((0.38 * innerHeight) / zoom(), 264, compact ? 288 : 400);
    this.stage = new Stage({ height, onStep: this.#player.jump, signal });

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
      this.#editLegend,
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
        this.stage.element,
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
    this.#bondLegend.hidden = this.#editLegend.hidden = true;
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
    // A shot measured along the reference's own axis is the one that bears the key out.
    this.#shot = Math.max(
      0,
      circuit.shots.findIndex(({ axis }) => axis === circuit.purification?.axis),
    );
    const { sketchOf = plainSketch } = this.#options;
    const [sketch, before] = [sketchOf(report, circuit, index), this.stage.frame?.sketch];
    const identity = `${index} ${identityOf(report.link)}`;
    // An edit leaves the window and the step where they are.
    const isSame = identity === this.#identity && sketch.depth === before?.depth;
    this.#identity = identity;
    this.#editLegend.hidden = !circuit.isEdited;
    const { lastStep } = this.stage.lay(sketch, isSame);
    this.#step =
      isSame || this.#player.isPlaying()
        ? Math.min(this.#step, circuit.depth)
        : Math.max(lastStep, circuit.purification?.time ?? 0);
    this.#draw();
  }

  #nextShot() {
    this.#shot = (this.#shot + 1) % (this.circuit?.shots.length ?? 1);
    this.#draw();
  }

  #draw() {
    const [circuit, shot, step] = [this.circuit, this.shot, this.#step];
    if (!circuit || !shot) return;
    const [showsKey, showsBox] = [!this.#options.hideKey, this.#box.checked && circuit.hasCone];
    this.stage.draw({ step, story: { circuit, shot, showsKey, showsBox } });
    this.#keyLegend.hidden = !showsKey || circuit.isHaar;
    this.#gateLegend.hidden = this.#coneLegend.hidden = this.#boxLegend.hidden = !circuit.hasCone;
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
}

/**
 * Its element fires `draw` whenever the circuit, the shot or the step changes.
 * @param {Options} options
 */
export function circuitView(options = {}) {
  return new CircuitView(options);
}
