// The fitted critical point in large type, and beside other people's values.

import { h } from "../../ui/dom.js";
import { formatEstimate, rich } from "../../ui/text.js";

/** @import { Report } from "../../engine/types.js" */
/** @typedef {Record<string, any>} Row */

const PARAMETERS = { p_c: "p_c", nu: "ν", z: "z" };

/** Published values of p_c, ν and z, for comparison only. */
const PUBLISHED = {
  clifford: [
    ["The paper, with a CNN", "0.14 ± 0.03", "1.5 ± 0.3", "0.90 ± 0.15"],
    ["Best published, from exact simulation", "0.15995 ± 0.00010", "1.26 ± 0.02", "1.00 ± 0.01"],
  ],
  haar: [["Published, from exact simulation", "0.168 ± 0.005", "–", "–"]],
};

/**
 * @param {Row} fit
 * @param {string} name
 */
function estimate(fit, name) {
  if (fit[name] === null) return "–";
  return fit[`${name}_err`] > 0 ? formatEstimate(fit[name], fit[`${name}_err`]) : `${fit[name]} (assumed)`;
}

/** @param {Row} fit */
const source = (fit) => (fit.source === "learned" ? "Learned from shots" : "From exact entropies");

/** @param {Row} fit */
function stats(fit) {
  const fitted = Object.entries(PARAMETERS).filter(([name]) => name !== "z" || fit.z_err > 0);
  return fitted.map(([name, label]) =>
    h(
      "div",
      {},
      h("dt", {}, rich(`${label}, ${source(fit).toLowerCase()}`)),
      h("dd", { "data-parameter": name }, estimate(fit, name)),
    ),
  );
}

/** @param {Report} report */
function comparisonRows({ tables, settings }) {
  const [fit] = /** @type {Row[]} */ (tables.fit);
  /** @type {(label: string, fit: Row, suffix?: string) => string[]} */
  const row = (label, fit, suffix = "") => [
    label,
    ...Object.keys(PARAMETERS).map((name) => estimate(fit, fit[`${name}_err`] > 0 ? name + suffix : name)),
  ];
  return [
    row(source(fit), fit),
    ...(fit.p_c_drift === null ? [] : [row("The same, without the smallest size", fit, "_without_smallest")]),
    ...(tables.exact_fit ?? []).map((exact) => row(source(exact), exact)),
    ...PUBLISHED[settings.gates === "haar" ? "haar" : "clifford"],
  ];
}

export function fitSummary() {
  const element = h("dl", { class: "stats" });
  const rows = h("tbody");
  const headings = Object.values(PARAMETERS).map((label) => h("th", { scope: "col" }, rich(label)));
  const comparison = h(
    "section",
    { class: "card comparison", hidden: true },
    h("h2", {}, "How it compares"),
    h("table", {}, h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Source"), headings)), rows),
    h(
      "p",
      { class: "muted small" },
      "Errors are statistical. Rings this small also shift the values, most of all ν, which tends to come out above " +
        "the published one. Leaving out the smallest size hints at how much.",
    ),
  );
  return {
    element,
    comparison,
    /** @param {Report} report */
    show(report) {
      element.replaceChildren(...stats(report.tables.fit[0]));
      comparison.hidden = !report.complete;
      rows.replaceChildren(
        ...comparisonRows(report).map(([name, ...values]) =>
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
