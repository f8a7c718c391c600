// Lets the user change the circuit in a diagram. An edit is a change of the experiment's setting `edits`, so the
// address, the results and undo all follow from it.

import { callLocal } from "../../engine/bundles.js";
import { readLink, writeLink } from "../../engine/links.js";
import { h, uniqueId, useStyles } from "../../ui/dom.js";
import { notice } from "../../ui/screen.js";
import { sketchOf } from "../listing.js";
import { NONE, isGiven } from "../model.js";
import { operationInWords, qubitsInWords } from "../story.js";
import { choices } from "./choices.js";
import { Cursor } from "./cursor.js";
import { ORIGINAL, openGateMenu } from "./gate-menu.js";
import { placeAt } from "./places.js";
import { Revisions } from "./revisions.js";

/** @import { Values } from "../../engine/links.js" */
/** @import { Experiment } from "../../ui/experiment.js" */
/** @import { Cell } from "../sketch.js" */
/** @import { Stage } from "../stage.js" */
/** @import { Place } from "./places.js" */

await useStyles("editing");

/**
 * @typedef {object} Rules What an exercise lets the student change.
 * @property {string[]} bases Of the measurements that may be added. With none, no measurement may be touched.
 * @property {boolean} gates
 * @property {number[]} [steps] By default, all.
 * @property {number} [spared] A qubit that may not be measured.
 *
 * @typedef {object} Options
 * @property {AbortSignal} signal
 * @property {Rules} [rules]
 * @property {string} [start] The edits that “Clear edits” leaves.
 * @property {EventTarget} [keys] Where Ctrl+Z is heard. By default, within the experiment.
 */

/** The link of one of an experiment's circuits. @param {Experiment} experiment @param {Values} which */
export const linkOf = ({ link }, which) => writeLink({ ...readLink(link), ...which });

/** A network was trained on the circuit as it was, and training again would make every edit wait. @param {Experiment} experiment */
export const withoutNetwork = (experiment) =>
  experiment.summary?.neural && !experiment.isLocked("decoder") ? { decoder: undefined } : {};

/** @param {Rules} rules */
function instructions({ bases, gates, steps }) {
  const verb = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";
  const what = [bases.length > 0 && "a wire to measure it", gates && "a gate to change it"].filter(Boolean);
  return `${verb} ${what.join(", or ")}${steps ? `, in step ${steps.join(" or ")}` : ""}.`;
}

export class Editor {
  /** Picks the circuit in the diagram out from the experiment's. With none, it cannot be edited. @type {Values | undefined} */
  which = {};
  #experiment;
  #stage;
  #rules;
  #basis;
  #cursor;
  #status = h("p", { class: "visually-hidden", role: "status" });
  #problem = h("div", { class: "slot" });

  /** @param {Experiment} experiment @param {Stage} stage @param {Options} options */
  constructor(experiment, stage, { signal, rules, start, keys = experiment.element }) {
    this.#experiment = experiment;
    this.#stage = stage;
    this.#rules = rules ?? { bases: choices().bases, gates: true };
    this.#basis = this.#rules.bases[0];
    stage.isEdited = () => this.which !== undefined;
    this.#cursor = new Cursor(stage, {
      describe: (cell) => this.#describe(cell),
      onPick: (cell) => this.pick(cell),
      onKey: (cell, key) => this.#press(cell, key),
      announce: (words) => (this.#status.textContent = words),
    });

    const revisions = new Revisions(experiment);
    const tool = (/** @type {string} */ label, /** @type {() => void} */ onclick, title = "") =>
      h("button", { class: "quiet", onclick, title: title || null }, label);
    const undo = tool("Undo", () => revisions.undo(), "Ctrl+Z");
    const redo = tool("Redo", () => revisions.redo(), "Ctrl+Shift+Z");
    const clear = tool("Clear edits", () => clear.ariaDisabled === "true" || this.#set(start));
    const zoom = tool("Zoom", () => stage.zoom(!stage.isZoomed));
    const hint = h("p", { class: "muted small" });
    experiment.watch(({ chosen: { edits } }) => {
      // Not `disabled`, which would drop the keyboard's focus.
      undo.ariaDisabled = String(!revisions.canUndo);
      redo.ariaDisabled = String(!revisions.canRedo);
      clear.ariaDisabled = String(!isGiven(edits) || edits === start);
      this.#problem.replaceChildren();
    });
    stage.surface.addEventListener("draw", () => {
      const { sketch, columnWidth = 0 } = stage.frame ?? {};
      const rules = { ...this.#rules, gates: this.#rules.gates && !sketch?.isIsing };
      hint.textContent = this.which ? instructions(rules) : "Choose the first circuit to edit it.";
      zoom.ariaPressed = String(stage.isZoomed);
      zoom.hidden = !stage.isZoomed && (Boolean(sketch?.isOwn) || columnWidth >= 22);
    });
    const onKey = (/** @type {any} */ event) => {
      const key = event.key?.toLowerCase();
      // A text box has an undo of its own.
      if (!(event.ctrlKey || event.metaKey) || event.target.matches("textarea, [type=text], dialog *"))
        return;
      if (key === "z" && !event.shiftKey) revisions.undo();
      else if (key === "z" || key === "y") revisions.redo();
      else return;
      event.preventDefault();
    };
    keys.addEventListener("keydown", onKey, { signal });

    const tools = h("div", { class: "edit-tools" }, this.#basisChoice(), zoom, undo, redo, clear);
    this.element = h("div", { class: "edit-bar" }, hint, tools, this.#problem, this.#status);
  }

  #basisChoice() {
    const [{ bases }, name] = [this.#rules, uniqueId()];
    const option = (/** @type {string} */ basis) => {
      const attributes = {
        type: "radio",
        name,
        checked: basis === this.#basis,
        onchange: () => (this.#basis = basis),
      };
      return h("label", null, h("input", attributes), h("span", null, basis));
    };
    const attributes = { class: "segments", role: "radiogroup", "aria-label": "Basis of new measurements" };
    return (
      bases.length > 1 && [
        h("span", { class: "muted small" }, "Basis"),
        h("div", attributes, bases.map(option)),
      ]
    );
  }

  /** In the latest settings, which may be an edit ahead of the diagram. @param {Cell} cell */
  #placeAt(cell) {
    const link = linkOf(this.#experiment, this.which ?? {});
    return { link, place: placeAt(sketchOf(link), cell) };
  }

  /** @param {Place | undefined} place @returns {place is Place} */
  #isOpen(place) {
    const { bases, gates, steps, spared = -1 } = this.#rules;
    if (!place?.slot || (steps && !steps.includes(place.t))) return false;
    return place.kind === "gate" ? gates : bases.length > 0 && !place.qubits.includes(spared);
  }

  /** @param {Cell} cell @param {boolean} withOutcome Which only the circuit that is drawn has. */
  #describe(cell, withOutcome = this.#experiment.isCurrent) {
    try {
      const { place } = this.#placeAt(cell);
      if (!place) return { words: "", isOpen: false };
      const { t, qubits, operation } = place;
      const words = operation
        ? withOutcome
          ? this.#stage.describe(operation)
          : operationInWords(operation)
        : `Step ${t}, nothing measured on ${qubitsInWords(qubits)}`;
      return { words, isOpen: this.#isOpen(place) };
    } catch {
      // A click says why.
      return { words: "", isOpen: false };
    }
  }

  /** Adds or removes a measurement, or asks for a gate. @param {Cell} cell */
  pick(cell) {
    this.#atPlace(cell, (place) => {
      if (place.kind !== "gate") return place.isFilled ? NONE : this.#measurementFor(place);
      const choose = (/** @type {string} */ value) => this.#atPlace(cell, () => value);
      openGateMenu(place, this.#cursor.pointOf(cell), this.element, choose);
    });
  }

  /** @param {Place} place */
  #measurementFor({ qubits, operation }) {
    return qubits.length === 1 ? this.#basis : operation ? ORIGINAL : choices().bond;
  }

  /** @param {Cell} cell @param {string} key */
  #press(cell, key) {
    const basis = this.#rules.bases.find((known) => known === key.toUpperCase());
    if (basis)
      this.#atPlace(cell, ({ kind, qubits }) =>
        kind === "measurement" && qubits.length === 1 ? basis : undefined,
      );
    else if (key === "Delete" || key === "Backspace") this.#atPlace(cell, () => NONE);
    else return false;
    return true;
  }

  /** @param {Cell} cell @param {(place: Place) => string | undefined} choose What to put there, if anything. */
  #atPlace(cell, choose) {
    try {
      const { link, place } = this.#placeAt(cell);
      const value = this.#isOpen(place) && choose(place);
      if (!place || !value) return;
      this.#set(callLocal("editCircuit", link, place.slot, value));
      this.#stage.reach(place.t);
      // The workers start on the edited circuit first.
      setTimeout(() => (this.#status.textContent = this.#describe(cell, false).words));
    } catch (/** @type {any} */ error) {
      this.#problem.replaceChildren(notice(`This edit was not made. ${error.message}`, "error"));
    }
  }

  /** @param {string | undefined} edits */
  #set(edits) {
    this.#experiment.set({ edits: isGiven(edits) ? edits : undefined, ...withoutNetwork(this.#experiment) });
  }
}
