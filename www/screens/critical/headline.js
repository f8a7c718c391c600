// A fit's critical point in large type, or why there is none.

import { h, useStyles } from "../../ui/dom.js";
import { formatEstimate, formatNumber, rich } from "../../ui/text.js";

/** @import { Report } from "../../engine/types.js" */
/** @typedef {Record<string, any>} Row */

const PARAMETERS = {
  p_c: "Critical point p_c",
  nu: "Exponent ν",
  z: "Exponent z",
  y_exponent: "Exponent a of y",
};

/** The paper's numbers are no critical point, although the first release marked them `ok`. @param {Row} fit */
export const isResult = (fit) => fit.status === "ok" && fit.method !== "paper";

/** @type {Record<string, string | undefined>} */
const DECODED = { learned: "Learned from shots", model: "From keys confirmed, with the circuit known" };

/** @type {Record<string, string | undefined>} */
const EXACT = {
  I_3: "From exact tripartite information",
  "share purified": "The same circuits without noise",
};

/** @param {Row} fit */
export const sourceOf = (fit) => DECODED[fit.source] ?? EXACT[fit.quantity] ?? "From exact entropies";

/** @param {Row} fit @param {string} name */
export const estimateOf = (fit, name) => formatEstimate(fit[name], fit[`${name}_err`]);

/** @param {Row} fit */
function numbers(fit) {
  const shown = Object.entries(PARAMETERS).filter(
    ([name]) => name === "p_c" || (isResult(fit) && fit[`${name}_err`] > 0),
  );
  return shown.map(([name, label]) => {
    const noise = isResult(fit) && fit[`${name}_stat`];
    return h(
      "div",
      null,
      h("dt", null, rich(label)),
      h(
        "dd",
        null,
        h("span", { "data-parameter": name }, isResult(fit) ? estimateOf(fit, name) : "–"),
        noise > 0 && h("small", null, `± ${formatNumber(Number(noise.toPrecision(2)))} of it statistical`),
      ),
    );
  });
}

/** The conditions of a result, or what stands in its place. @param {Row} fit */
function sentences(fit) {
  if (fit.method === "paper" && fit.p_c !== null) {
    const z = fit.z_err > 0 ? ` and z = ${estimateOf(fit, "z")}` : "";
    const numbers = `The paper's method collapses these rates about p = ${estimateOf(fit, "p_c")}, with ν = ${estimateOf(fit, "nu")}${z}.`;
    return [numbers, fit.message];
  }
  if (!isResult(fit)) return [fit.message];
  const source = fit.source && `${sourceOf(fit)}.`;
  if (!("p_c_stat" in fit)) return [source, "The errors are statistical only.", fit.message];
  const misfit = fit.chi2_per_dof ? `, with χ² = ${fit.chi2_per_dof.toFixed(2)} per degree of freedom` : "";
  const window = `Fitted for p from ${formatNumber(fit.p_from)} to ${formatNumber(fit.p_to)} and L from ${fit.L_from}${misfit}.`;
  return [source, window, "The errors cover noise and finite size."];
}

export function fitHeadline() {
  void useStyles("scaling");
  const element = h("div", { class: "fit-headline" });
  return {
    element,
    /** @param {Report} report */
    show({ tables, complete }) {
      const fit = tables.fit?.[0];
      element.dataset.status = fit?.status;
      if (!fit) return element.replaceChildren();
      const words = [!complete && "This run is not complete.", ...sentences(fit)].filter(Boolean).join(" ");
      const tone = isResult(fit) ? "muted small" : "fit-reason";
      element.replaceChildren(
        h("dl", { class: "stats" }, numbers(fit)),
        h("p", { class: tone }, rich(words)),
      );
    },
  };
}
