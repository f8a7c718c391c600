// The verdict on a two-qubit state, with its witness or with what to measure next.

import { h, useStyles } from "../../ui/dom.js";
import { stats } from "../../ui/stats.js";
import { formatEstimate, formatNumber, rich } from "../../ui/text.js";
import { witnessFormula } from "../observables/operator.js";

await useStyles("data");

/** @import { Report, Row } from "../../engine/types.js" */

/** Smaller errors are those of arithmetic. */
const EXACT = 1e-9;
/** Below this, a p-value says more about the model of the noise than about the state. */
const LEAST_P = 1e-12;

/** @param {Row} row @param {string} name */
function estimate(row, name) {
  const error = row[`${name}_err`];
  return error > EXACT ? formatEstimate(row[name], error) : formatNumber(Number(row[name].toFixed(9)));
}

/** @param {Row} entry */
function complex({ real, imaginary }) {
  const [re, im] = [real, imaginary].map((part) => Number(part.toFixed(3)));
  const text = im === 0 ? `${re}` : re === 0 ? `${im}i` : `${re} ${im < 0 ? "-" : "+"} ${Math.abs(im)}i`;
  return text.replaceAll("-", "−");
}

/** Each entry is shaded by its size. @param {Row[]} entries Row by row. @param {string} caption */
function matrixTable(entries, caption) {
  const cell = (/** @type {Row} */ entry) => {
    const element = h("td", null, complex(entry));
    element.style.setProperty("--size", String(Math.hypot(entry.real, entry.imaginary)));
    return element;
  };
  const basis = entries.slice(0, 4).map(({ column }) => column);
  const row = (/** @type {string} */ name) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, `⟨${name}|`),
      entries.filter((entry) => entry.row === name).map(cell),
    );
  const head = h(
    "tr",
    null,
    h("td"),
    basis.map((name) => h("th", { scope: "col" }, `|${name}⟩`)),
  );
  const table = h(
    "table",
    null,
    h("caption", null, caption),
    h("thead", null, head),
    h("tbody", null, basis.map(row)),
  );
  return h("div", { class: "state-matrix", tabindex: 0, role: "group", "aria-label": caption }, table);
}

/** @param {Row} found @returns {[string, string][]} */
function headlines(found) {
  const { p_value: p } = found;
  const labels = { witness: "Witness ⟨W⟩", negativity: "Negativity", fidelity: "Fidelity with |Φ⟩" };
  /** @type {[string, string][]} */
  const entries = Object.entries(labels)
    .filter(([name]) => typeof found[name] === "number")
    .map(([name, label]) => [label, estimate(found, name)]);
  if (typeof p !== "number") return entries;
  return [["p-value", p < LEAST_P ? "< 10⁻¹²" : formatNumber(Number(p.toPrecision(2)))], ...entries];
}

/** @param {Report} report @param {import("../../ui/dom.js").Child} [networkEstimate] It stands last. */
export function verdictCard({ tables: { state, matrix, counts, operator } }, networkEstimate) {
  const [found] = state;
  const words = h(
    "div",
    { class: "stack" },
    h(
      "div",
      { role: "status" },
      h("h2", { "data-verdict": found.verdict }, found.verdict),
      h("p", null, rich(found.reason)),
    ),
    stats(headlines(found)),
    found.advice && h("p", { class: "advice notice" }, found.advice),
    found.allowed && h("p", { class: "muted small" }, found.allowed),
    networkEstimate,
  );
  const caption = counts
    ? `The likeliest state for your ${counts.length} settings`
    : "The state as understood";
  return h(
    "section",
    { class: "state-verdict card columns", "aria-label": "Verdict" },
    words,
    (matrix || operator) &&
      h(
        "div",
        { class: "stack" },
        matrix && matrixTable(matrix, caption),
        operator && witnessFormula(operator),
      ),
  );
}
