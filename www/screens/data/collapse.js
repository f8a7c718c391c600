// The user's scaling table, and its collapse.

import { storedExample } from "../../files/examples.js";
import { h } from "../../ui/dom.js";
import { explainer } from "../../ui/screen.js";
import { formatEstimate, formatNumber } from "../../ui/text.js";
import { collapseByHand } from "../critical/by-hand.js";
import { stats } from "../../ui/stats.js";

/** @import { Row } from "../../engine/types.js" */

const PARAMETERS = { p_c: "Critical point $p_c$", nu: "Exponent $ν$", y_exponent: "Exponent $a$ of $y$" };

/** A check box for each size that was understood. @param {Row[]} sizes @param {(sizes: string) => void} onChange */
function sizeChooser(sizes, onChange) {
  const boxes = sizes.map(({ L, chosen }) => h("input", { type: "checkbox", value: L, checked: chosen }));
  const option = (/** @type {Row} */ { L, points, p_from, p_to }, /** @type {number} */ index) => {
    const detail = `${points} points, p from ${formatNumber(p_from)} to ${formatNumber(p_to)}`;
    return h(
      "label",
      null,
      boxes[index],
      h("span", null, `L = ${L} `, h("small", { class: "muted" }, detail)),
    );
  };
  const onchange = () =>
    onChange(boxes.flatMap((box) => (box.checked ? [box.value] : [])).join(",") || "all");
  return h(
    "fieldset",
    { class: "sizes", onchange },
    h("legend", null, "Sizes understood, and to fit"),
    sizes.map(option),
  );
}

/** @param {Row | undefined} fit */
function headline(fit) {
  if (fit?.status !== "ok") return "";
  const fitted = Object.entries(PARAMETERS).filter(([name]) => fit[`${name}_err`] > 0);
  return stats([
    ...fitted.map(
      ([name, label]) =>
        /** @type {[string, string]} */ ([label, formatEstimate(fit[name], fit[`${name}_err`])]),
    ),
    ["$χ^2$ per degree of freedom", fit.chi2_per_dof?.toFixed(2) ?? "–"],
  ]);
}

/** @param {import("../data.js").Stage} stage @returns {import("../data.js").View} */
export function makeView({ signal, set, showFindings }) {
  const [above, byHand] = [h("div", { class: "slot" }), collapseByHand(signal)];
  return {
    heading: [
      "Do your curves for several sizes fall onto one?",
      "The fit finds the $p_c$ and $ν$ for which $y L^a$ depends on $(p − p_c) L^{1/ν}$ alone.",
    ],
    intake: {
      accepts:
        "One table with the columns L, p, y and error, or a file of p, y and error for each size, named like data_L16.dat.",
      takesSeveral: true,
      typing: {
        label: "Or paste a table",
        placeholder: "L,p,y,error\n16,0.14,0.576,0.002\n16,0.16,0.437,0.002\n…",
      },
      examples: [{ label: "Example: a monitored circuit", load: () => storedExample("scaling.csv") }],
    },
    experiment: {
      main: ["y_exponent", "from", "to"],
      onPlan({ understood }) {
        const focused = document.querySelector(".sizes :focus")?.getAttribute("value");
        const chooser = sizeChooser(understood, (sizes) => set({ sizes }));
        showFindings(chooser);
        [...chooser.querySelectorAll("input")].find((box) => box.value === focused)?.focus();
      },
      onReport(report) {
        above.replaceChildren(headline(report.tables.fit?.[0]));
        byHand.show(report);
      },
    },
    aboutFiles: ["sizes", "from", "to", "y_exponent"],
    above,
    below: byHand.element,
    footer: [
      explainer(
        "If the collapse is poor",
        "Scaling holds for large sizes near $p_c$. Leave out the smallest sizes, and narrow the window until " +
          "$χ^2$ per degree of freedom is near 1 and the values stop moving.",
        "An order parameter shrinks with size at $p_c$, so its curves do not cross. Type **fit** for the exponent " +
          "of $y$, which is then $β/ν$.",
      ),
    ],
  };
}
