// The learned bases: on each qubit's Bloch sphere, and as the angles of its waveplates.

import { blochSphere } from "../../circuit/bloch.js";
import { h, useStyles } from "../../ui/dom.js";
import { stats } from "../../ui/stats.js";
import { dataTable } from "../../ui/table.js";
import { formatEstimate, formatNumber } from "../../ui/text.js";
import { witnessFormula } from "./operator.js";

await useStyles("observables");

/** @import { Report, Row } from "../../engine/types.js" */

const COLUMNS = { basis: "Basis", qubit: "Qubit", qwp: "Quarter-wave (°)", hwp: "Half-wave (°)" };

/** @param {string} qubit */
function sphereFor(qubit) {
  const sphere = blochSphere(`The axes of qubit ${qubit} as arrows. The table gives their waveplate angles.`);
  const arrow = (/** @type {Row} */ { basis, x, y, z }) => ({
    vector: [x, y, z],
    colour: `var(--series-${basis - 1})`,
    label: String(basis),
  });
  return {
    element: h("div", { class: "axes" }, h("h3", null, `Qubit ${qubit}`), sphere.element),
    show: (/** @type {Row[]} */ bases) =>
      sphere.show({ arrows: bases.filter((row) => row.qubit === qubit).map(arrow) }),
  };
}

/** @param {Row} row */
const pairsOf = ({ pairs, pairs_err }) => (pairs ? formatEstimate(pairs, pairs_err) : "no proof");

export function basesCard() {
  const spheres = ["A", "B"].map(sphereFor);
  const [summary, angles, formula] = [h("div", { class: "stack" }), h("div"), h("div")];
  const drawing = h("div", { class: "bases-drawing" }, ...spheres.map(({ element }) => element), angles);
  const attributes = { class: "bases card stack", "aria-label": "The learned bases", hidden: true };
  const element = h("section", attributes, summary, drawing, formula);

  /** @param {Report} report */
  function show({ tables: { witness = [], bases = [], plans = [], operator } }) {
    const [found] = witness;
    element.hidden = !found;
    if (!found) return;
    /** @type {[string, string][]} */
    const costs = plans.map((row) => [`Pairs for ${row.plan}`, pairsOf(row)]);
    summary.replaceChildren(
      h("p", { role: "status" }, h("strong", null, found.reason)),
      stats([...costs, ["Negativity", formatNumber(Number(found.negativity.toFixed(3)))]]),
    );
    drawing.hidden = bases.length === 0;
    spheres.forEach((sphere) => sphere.show(bases));
    angles.replaceChildren(dataTable(bases, { caption: "Fast axes, from the horizontal", columns: COLUMNS }));
    formula.replaceChildren(operator ? witnessFormula(operator) : "");
  }
  return { element, show };
}
