// A study's controls, made from the engine's description of its settings.

import { h, uniqueId } from "./dom.js";
import { inputFor } from "./inputs.js";
import { rich } from "./text.js";

/** @import { Field, Spans } from "./inputs.js" */
/**
 * @typedef {object} ControlOptions
 * @property {string[]} [main] The settings in view, in order. The rest go under “More”.
 * @property {string[]} [hidden] Settings with no control.
 * @property {string[]} [locked] Settings that are shown and cannot be changed, or `all`.
 * @property {boolean} [more] False leaves out “More”.
 * @property {Record<string, Spans | undefined>} [sliders]
 * @property {Record<string, string>} [help] What to say under some controls, in place of the engine's words.
 */

/** A ring's gates pair up all its qubits. @param {number} max @returns {Spans} */
export const widthsUpTo =
  (max) =>
  ({ layout }) => ({ min: 4, max, step: layout === "line" ? 1 : 2 });

/** An Ising chain's transition is at ½, far above that of gates. @param {number} max @returns {Spans} */
export const ratesUpTo =
  (max) =>
  ({ gates }) => ({ min: 0, max: gates === "ising" ? 1 : max, step: 0.01 });

/** What is worth dragging through. The box beside a slider takes all that the engine does. @type {Record<string, Spans>} */
const SLIDERS = {
  p: ratesUpTo(0.6),
  L: widthsUpTo(64),
  T: { min: 1, max: 64, step: 1 },
  readout: { min: 0, max: 0.1, step: 0.0025 },
  depolarize: { min: 0, max: 0.05, step: 0.0025 },
};

/** Among locked settings, stands for every one. */
export const ALL = "all";

/** @param {import("./address.js").Route} route */
export const locksOf = (route) => route.page.lock?.split(",").filter(Boolean) ?? [];

/** @param {string[]} locks @param {string} name */
export const isLocked = (locks, name) => locks.includes(name) || locks.includes(ALL);

class Control {
  #error = h("p", { class: "control-error", id: uniqueId(), role: "alert" });
  #input;
  /** @type {string | undefined} */
  #text;

  /** @param {Field} field @param {Spans | undefined} span @param {boolean} isFixed @param {import("./inputs.js").OnChange} onChange */
  constructor(field, span, isFixed, onChange) {
    this.#input = inputFor(field, span, (text, isSameDrag) => {
      this.#text = undefined;
      onChange(text, isSameDrag);
    });
    const help = h(
      "p",
      { class: "help", id: uniqueId() },
      rich(field.help),
      isFixed && " Locked for this task.",
    );
    const attributes = { class: "control", "data-setting": field.name, disabled: isFixed, role: "none" };
    this.element = h(isFixed ? "fieldset" : "div", attributes, this.#input.parts, this.#error, help);
    for (const input of this.#named()) input.setAttribute("aria-describedby", `${this.#error.id} ${help.id}`);
  }

  #named() {
    return this.element.querySelectorAll("[name]");
  }

  /** Leaves alone what the user is typing, unless the value has changed. @param {string} text @param {Record<string, string>} values */
  show(text, values) {
    if (text !== this.#text) this.#input.show(text);
    this.#input.slide?.(text, values);
    this.#text = text;
  }

  /** @param {string} message Empty for none. */
  showError(message) {
    if (message === this.#error.textContent) return;
    this.#error.textContent = message;
    for (const input of this.#named()) input.ariaInvalid = message ? "true" : null;
    if (message) this.element.closest("details")?.setAttribute("open", "");
  }
}

export class Controls {
  /** @type {Map<string, Control>} */
  #controls = new Map();

  /**
   * @param {Field[]} fields
   * @param {ControlOptions} options
   * @param {(name: string, text: string, isSameDrag?: boolean) => void} onChange
   */
  constructor(fields, { main, hidden = [], locked = [], more = true, sliders, help }, onChange) {
    const visible = fields.filter(({ name }) => !hidden.includes(name));
    const first =
      main?.flatMap((name) => visible.filter((field) => field.name === name)) ?? visible.slice(0, 3);
    const rest = more ? visible.filter((field) => !first.includes(field)) : [];
    const spans = { ...SLIDERS, ...sliders };
    const build = (/** @type {Field} */ field) => {
      const { name } = field;
      const control = new Control(
        { ...field, help: help?.[name] ?? field.help },
        spans[name],
        isLocked(locked, name),
        (...change) => onChange(name, ...change),
      );
      this.#controls.set(name, control);
      return control.element;
    };
    // Forms keep each experiment's radio buttons apart from another's.
    const form = (/** @type {string} */ name, /** @type {Field[]} */ some) =>
      h(
        "form",
        { class: name, onsubmit: (/** @type {Event} */ event) => event.preventDefault() },
        some.map(build),
      );
    this.main = form("controls main-controls", first);
    this.more =
      rest.length > 0 && h("details", { class: "more" }, h("summary", null, "More"), form("controls", rest));
  }

  /** @param {Record<string, string>} values */
  show(values) {
    for (const [name, control] of this.#controls) control.show(values[name] ?? "", values);
  }

  /** Shows all others. @param {string[]} names */
  hide(names) {
    for (const [name, control] of this.#controls) control.element.hidden = names.includes(name);
  }

  /** Phones leave the caret in a box when a button is tapped, and what was typed would not count. @param {EventTarget | null} tapped */
  finishTyping(tapped) {
    const box = document.activeElement;
    const isOwn = [...this.#controls.values()].some(({ element }) => element.contains(box));
    const isButton = tapped instanceof Element && tapped.closest("button, summary");
    if (isOwn && isButton && box instanceof HTMLInputElement) box.blur();
  }

  /**
   * @param {{ message: string, setting?: string }} [error] Leave out to clear.
   * @returns Whether it found the control that the error names.
   */
  showError(error) {
    for (const [name, control] of this.#controls)
      control.showError(name === error?.setting ? error.message : "");
    return this.#controls.has(error?.setting ?? "");
  }
}
