// Small complex matrices, as tables.

import { h } from "../../ui/dom.js";

/** @typedef {[number, number]} Complex */
/** @typedef {Complex[][]} Matrix */

/** With a true minus, and none on a zero. @param {number} value */
export function fixed(value, places = 2) {
  const size = Math.abs(value).toFixed(places);
  return value < 0 && Number(size) > 0 ? `−${size}` : size;
}

/** The terms of a sum that do not round to zero, each but the first with its sign. @param {number[]} values @param {string[]} units */
export function terms(values, units) {
  const shown = values.flatMap((value, index) =>
    fixed(value) === fixed(0) ? [] : [fixed(value) + units[index]],
  );
  return shown.length === 0
    ? ["0"]
    : shown.map((term, index) => (index === 0 || term[0] === "−" ? term : `+${term}`));
}

/** @param {Complex} entry */
export const complexTerms = (entry) => terms(entry, ["", "i"]);

/**
 * @param {Matrix} matrix
 * @param {string} name
 * @param {(row: number, column: number) => "lit" | "unknown" | undefined} [stateOf]
 */
export function matrixTable(matrix, name, stateOf) {
  const cell = (/** @type {Complex} */ entry, /** @type {string | undefined} */ state) => {
    const parts = state === "unknown" ? ["?"] : complexTerms(entry);
    return h(
      "td",
      { "data-state": state, class: parts[0] === "0" ? "zero" : null },
      parts.map((part) => h("span", null, part)),
    );
  };
  const rows = matrix.map((entries, row) =>
    h(
      "tr",
      null,
      entries.map((entry, column) => cell(entry, stateOf?.(row, column))),
    ),
  );
  return h("div", { class: "matrix" }, h("table", { "aria-label": name }, h("tbody", null, rows)));
}
