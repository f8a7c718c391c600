// The fitted critical point beside other people's values.

import { h } from "../../ui/dom.js";
import { rich } from "../../ui/text.js";
import { estimateOf, isResult, sourceOf } from "./headline.js";

/** @import { Report } from "../../engine/types.js" */
/** @typedef {Record<string, any>} Row */

const PARAMETERS = { p_c: "p_c", nu: "ν", z: "z" };

/** Known values of p_c, ν and z for each set of gates, for comparison only. @type {Record<string, string[][]>} */
const PUBLISHED = {
  clifford: [
    ["The paper, with a CNN", "0.14 ± 0.03", "1.5 ± 0.3", "0.90 ± 0.15"],
    ["Best published, from exact simulation", "0.15995 ± 0.00010", "1.26 ± 0.02", "1.00 ± 0.01"],
  ],
  haar: [["Published, from exact simulation", "0.168 ± 0.005", "1.2 ± 0.2", "–"]],
  ising: [["Exact, from bond percolation", "1/2", "4/3", "1"]],
};

/** @param {string} label @param {Row} fit */
function row(label, fit, suffix = "") {
  const cell = (/** @type {string} */ name) =>
    fit[`${name}_err`] === 0 ? `${fit[name]} (assumed)` : estimateOf(fit, name + suffix);
  return [label, ...Object.keys(PARAMETERS).map(cell)];
}

/** @param {Row} fit */
const labelOf = (fit) => sourceOf(fit) + (fit.method === "paper" ? ", by the paper's method" : "");

/** @param {Report} report */
function rowsOf({ tables, settings }) {
  const [fit] = tables.fit;
  return [
    row(labelOf(fit), fit),
    ...(fit.p_c_drift === null ? [] : [row("The same, without the smallest size", fit, "_without_smallest")]),
    ...(tables.exact_fit ?? []).map((exact) => row(labelOf(exact), exact)),
    ...(tables.learned_fit ?? []).map((learned) => row(labelOf(learned), learned)),
    ...PUBLISHED[settings.gates],
  ];
}

export function fitComparison() {
  const [rows, footnote] = [h("tbody"), h("p", { class: "muted small" })];
  const headings = Object.values(PARAMETERS).map((label) => h("th", { scope: "col" }, rich(label)));
  const element = h(
    "section",
    { class: "card comparison", hidden: true },
    h("h2", {}, "How it compares"),
    h("table", {}, h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Source"), headings)), rows),
    footnote,
  );
  return {
    element,
    /** @param {Report} report */
    show(report) {
      const [fit] = report.tables.fit;
      element.hidden = !report.complete;
      footnote.textContent =
        isResult(fit) && "p_c_stat" in fit
          ? "The lab's errors allow for the bias of small sizes, so beyond a point only larger sizes shrink them."
          : "The lab's errors here, if any, are statistical only.";
      rows.replaceChildren(
        ...rowsOf(report).map(([name, ...values]) =>
          h(
            "tr",
            {},
            h("th", { scope: "row" }, name),
            values.map((value) => h("td", {}, value)),
          ),
        ),
      );
    },
  };
}
