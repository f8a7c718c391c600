// One qubit's kernels, each as an arrow, a matrix and a sum of Pauli operators.

import { blochSphere } from "../../circuit/bloch.js";
import { h } from "../../ui/dom.js";
import { matrixTable, terms } from "./matrix.js";

/** @typedef {{ name: string, pauli: number[], matrix: import("./matrix.js").Matrix }} Factor */

const COLOURS = 8;
const PAULIS = ["I", "X", "Y", "Z"].map((name) => `\u00a0${name}`);

const colourOf = (/** @type {number} */ index) => `var(--series-${index % COLOURS})`;

/** @param {string} qubit */
export function factorColumn(qubit) {
  const sphere = blochSphere(`The kernels of qubit ${qubit} as arrows. The list gives their numbers.`);
  const list = h("ul", {
    tabindex: 0,
    "aria-label": `Kernels of qubit ${qubit}`,
    onpointerleave: () => drawArrows(),
  });
  const element = h(
    "div",
    { class: "factors" },
    h("div", null, h("h3", null, `Qubit ${qubit}`), sphere.element),
    list,
  );
  /** @type {Factor[]} */
  let shown = [];

  /** Arrows often coincide, so only the one that is pointed at has a label. @param {number} [picked] */
  function drawArrows(picked) {
    const arrows = shown.map(({ name, pauli }, index) => ({
      vector: pauli.slice(1),
      colour: (picked ?? index) === index ? colourOf(index) : "var(--line)",
      label: picked === index ? name : undefined,
    }));
    sphere.show({ arrows });
  }

  /** @param {Factor} factor @param {number} index */
  function entry({ name, pauli, matrix }, index) {
    const item = h(
      "li",
      { onpointerenter: () => drawArrows(index) },
      h("strong", null, name),
      matrixTable(matrix, name),
      h(
        "p",
        { class: "pauli" },
        terms(pauli, PAULIS).map((term) => h("span", null, term)),
      ),
    );
    item.style.setProperty("--tone", colourOf(index));
    return item;
  }

  /** @param {Factor[]} factors */
  function show(factors) {
    shown = factors;
    list.replaceChildren(...factors.map(entry));
    drawArrows();
  }
  return { element, show };
}
