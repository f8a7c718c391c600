// A slider for a value that is not one of a study's settings.

import { h, uniqueId } from "./dom.js";
import { formatNumber, rich } from "./text.js";

/**
 * @param {{ label: string, min: number, max: number, step: number, value: number, onInput(value: number): void }} options
 */
export function slider({ label, min, max, step, value, onInput }) {
  const id = uniqueId();
  const shown = h("span", { class: "value", "aria-hidden": true });
  const input = h("input", { id, type: "range", min, max, step });
  const set = (/** @type {number} */ next) => {
    input.value = String(next);
    shown.textContent = formatNumber(next);
  };
  set(value);
  input.oninput = () => {
    set(input.valueAsNumber);
    onInput(input.valueAsNumber);
  };
  return { element: h("div", { class: "control" }, h("label", { for: id }, rich(label)), shown, input), set };
}
