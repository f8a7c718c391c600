// The input for each kind of setting. None checks its value: the engine does that, and names the range.

import { h, uniqueId } from "./dom.js";
import { rich } from "./text.js";

/**
 * A setting as `describe` gives it.
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} help
 * @property {string} range
 * @property {"integer" | "real" | "choice" | "text"} kind
 * @property {[string, string][]} words
 * @property {boolean} list
 * @property {string | null} default Null where it depends on other settings.
 *
 * @typedef {object} Span What a slider covers.
 * @property {number} min
 * @property {number} max
 * @property {number} step
 * @property {number[]} [values] Where the sliders stand, if not one at each value of the setting.
 * @property {(values: number[]) => string} [write] The setting that they then give.
 *
 * @typedef {Span | ((settings: Record<string, string>) => Span)} Spans One that may follow the other settings.
 * @typedef {(text: string, isSameDrag?: boolean) => void} OnChange
 * @typedef {{ parts: import("./dom.js").Child[], show(text: string): void, slide?(text: string, all: Record<string, string>): void }} Input
 */

const MOST_SLIDERS = 4;
/** Choices with more letters than this in all do not fit side by side. */
const SEGMENT_LETTERS = 26;
/** As in “0,1”. A box writes the list of 0 and 1 with a space. */
const DECIMAL_COMMA = /(?<=^-?0|[\s;]-?0),(?=\d+($|[\s;]|,\s))/g;

/** @param {Field} field */
function labelOf({ name, label }) {
  const hasSymbol = name.length === 1 && !label.endsWith(` ${name}`);
  return [rich(label), hasSymbol && ["\u00a0", h("var", null, name)]];
}

/** Radio buttons, or for a list, check boxes. @param {Field} field @param {OnChange} onChange @returns {Input} */
function segments(field, onChange) {
  const { name, words, list } = field;
  const inputs = words.map(([value]) => h("input", { type: list ? "checkbox" : "radio", name, value }));
  const chosen = () => inputs.filter((input) => input.checked).map((input) => input.value);
  const options = words.map(([, label], index) =>
    h("label", null, inputs[index], h("span", null, rich(label))),
  );
  const title = h("span", { class: "label", id: uniqueId() }, labelOf(field));
  const attributes = { class: "segments", role: list ? "group" : "radiogroup", "aria-labelledby": title.id };
  const group = h("div", attributes, options);
  group.onclick = (event) =>
    void (chosen().length === 0 && event.target instanceof HTMLInputElement && event.preventDefault());
  group.onchange = () => onChange(chosen().join(","));
  const show = (/** @type {string} */ text) =>
    inputs.forEach(
      (input) => (input.checked = text.toLowerCase().split(",").includes(input.value.toLowerCase())),
    );
  return { parts: [title, group], show };
}

/** @param {Field} field @param {OnChange} onChange @returns {Input} */
function menu(field, onChange) {
  const options = field.words.map(([value, label]) => h("option", { value }, label));
  const select = h(
    "select",
    { id: uniqueId(), name: field.name, onchange: () => onChange(select.value) },
    options,
  );
  return {
    parts: [h("label", { for: select.id }, labelOf(field)), select],
    show: (text) => (select.value = text),
  };
}

/** One slider for each value of a short list. @param {Field} field @param {Spans} spans @param {OnChange} onChange */
function sliders(field, spans, onChange) {
  const element = h("div", { class: "sliders" });
  /** @type {HTMLInputElement[]} */
  const inputs = [];
  /** @type {number[]} */
  let values = [];
  /** @type {Span["write"]} */
  let write;
  let isDragging = false;
  const add = (/** @type {number} */ index) => {
    const input = h("input", {
      type: "range",
      onchange: () => (isDragging = false),
    });
    input.oninput = () => {
      // A list holds each value once, so one slider passes over another.
      if (values.includes(input.valueAsNumber)) return;
      onChange((write ?? String)(values.with(index, input.valueAsNumber)), isDragging);
      isDragging = true;
    };
    inputs.push(element.appendChild(input));
  };
  const show = (/** @type {string} */ text, /** @type {Record<string, string>} */ all) => {
    const { min, max, step, ...span } = typeof spans === "function" ? spans(all) : spans;
    const numbers = span.values ?? text.split(",").map(Number);
    if (!numbers.every(Number.isFinite)) return;
    write = span.write;
    values = numbers.length <= MOST_SLIDERS ? numbers : [];
    inputs.splice(values.length).forEach((input) => input.remove());
    while (inputs.length < values.length) add(inputs.length);
    inputs.forEach((input, index) => {
      Object.assign(input, { min, max, step, value: values[index] });
      input.ariaLabel = `${field.label}, slider${values.length > 1 ? ` ${index + 1}` : ""}`;
    });
  };
  return { element, show };
}

/** @param {Field} field @param {Spans | undefined} span @param {OnChange} onChange @returns {Input} */
function textBox(field, span, onChange) {
  const box = h("input", {
    id: uniqueId(),
    type: "text",
    name: field.name,
    title: field.list ? `${field.range}, or several with commas` : field.range,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    onchange: () =>
      onChange((field.kind === "real" ? box.value.replace(DECIMAL_COMMA, ".") : box.value).trim()),
  });
  const rail = span && sliders(field, span, onChange);
  const show = (/** @type {string} */ text) => {
    box.value = field.list ? text.replaceAll(/, */g, ", ") : text;
    box.classList.toggle("long", field.kind === "text" || box.value.length > 20);
    box.style.setProperty("--letters", String(box.value.length));
  };
  return {
    parts: [h("label", { for: box.id }, labelOf(field)), box, rail?.element],
    show,
    slide: rail?.show,
  };
}

/** @param {Field} field @param {Spans | undefined} span @param {OnChange} onChange */
export function inputFor(field, span, onChange) {
  if (field.kind !== "choice") return textBox(field, span, onChange);
  const letters = field.words.map(([, label]) => label).join("").length;
  return field.list || letters <= SEGMENT_LETTERS ? segments(field, onChange) : menu(field, onChange);
}
