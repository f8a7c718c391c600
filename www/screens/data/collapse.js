// The user's scaling table, and its collapse.

import { storedExample } from "../../files/examples.js";
import { h } from "../../ui/dom.js";
import { explainer } from "../../ui/screen.js";
import { formatNumber } from "../../ui/text.js";
import { collapseByHand } from "../critical/by-hand.js";
import { fitHeadline } from "../critical/headline.js";

/** @import { Row } from "../../engine/types.js" */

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

/** @param {import("../data.js").Stage} stage @returns {import("../data.js").View} */
export function makeView({ signal, set, showFindings }) {
  const [headline, byHand] = [fitHeadline(), collapseByHand(signal)];
  return {
    heading: [
      "Do your curves for several sizes fall onto one?",
      "The fit finds the $p_c$ and $ν$ for which $y L^a$ depends on $(p − p_c) L^{1/ν}$ alone.",
    ],
    intake: {
      accepts:
        "A table of L, p, y and error, in text or Excel; or a column for each size; or a file for each, named like data_L16.dat.",
      takesSeveral: true,
      typing: {
        label: "Or paste a table",
        placeholder: "L,p,y,error\n16,0.14,0.576,0.002\n16,0.16,0.437,0.002\n…",
      },
      examples: [{ label: "Example: a monitored circuit", load: () => storedExample("scaling.csv") }],
    },
    experiment: {
      main: ["y_exponent", "subtract", "p_from", "p_to"],
      onPlan({ understood }) {
        const focused = document.querySelector(".sizes :focus")?.getAttribute("value");
        const chooser = sizeChooser(understood, (sizes) => set({ sizes }));
        showFindings(chooser);
        [...chooser.querySelectorAll("input")].find((box) => box.value === focused)?.focus();
      },
      onReport(report) {
        headline.show(report);
        byHand.show(report);
      },
    },
    aboutFiles: ["sizes", "p_from", "p_to", "from", "to", "y_exponent", "subtract"],
    above: headline.element,
    below: byHand.element,
    footer: [
      explainer(
        "If there is no result",
        "Scaling holds for large sizes near $p_c$. The fit allows for corrections at small sizes, and narrows its " +
          "window of $p$ until the model fits. If none does, add points near the crossing, or check your errors.",
        "An order parameter shrinks with size at $p_c$, so its curves do not cross. Type **fit** for the exponent " +
          "of $y$, which is then $β/ν$. An entropy grows with ln $L$ there, so subtract its value at $p_c$.",
      ),
    ],
  };
}
