// An entanglement witness, as a sum of Pauli products.

import { h } from "../../ui/dom.js";
import { fixed } from "./matrix.js";

/** Smaller terms would show as 0.00. */
const FAINT = 0.005;

/** @param {import("../../engine/types.js").Row[]} operator Its terms, from II on. */
export function witnessFormula([first, ...others]) {
  const term = (/** @type {import("../../engine/types.js").Row} */ { pauli, coefficient }) =>
    `${coefficient < 0 ? "−" : "+"}\u00a0${fixed(Math.abs(coefficient), 2)}\u00a0${pauli}`;
  const terms = others.filter(({ coefficient }) => Math.abs(coefficient) >= FAINT).map(term);
  return h(
    "div",
    { class: "witness-formula" },
    h("p", null, h("strong", null, ["W =", first.pauli, ...terms].join(" "))),
    h("p", { class: "muted small" }, "The witness. No separable state has a negative mean ⟨W⟩."),
  );
}
