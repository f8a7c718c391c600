// The user's two-qubit state, and whether it is entangled.

import { storedExample } from "../../files/examples.js";
import { h } from "../../ui/dom.js";
import { explainer } from "../../ui/screen.js";
import { formatEstimate, formatNumber, rich } from "../../ui/text.js";
import { lastNetwork } from "../observables/kept.js";
import { stats } from "../../ui/stats.js";

/** @import { Report, Row } from "../../engine/types.js" */

/** Smaller errors are those of arithmetic. */
const EXACT = 1e-9;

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

/** @param {Row | undefined} opinion */
function networkVerdict(opinion) {
  if (!opinion) {
    const link = h("a", { href: "#screen=observables" }, "Train a network");
    return h("p", { class: "muted small" }, link, " to see its verdict here too.");
  }
  const { network, verdict, probability, unfamiliar } = opinion;
  const chance = `${Math.round(100 * probability)}%`;
  return h(
    "p",
    { class: `network-verdict notice ${unfamiliar ? "warning" : ""}` },
    `Your network, ${network}, says `,
    h("strong", null, verdict),
    `, giving entanglement a chance of ${chance}. ${unfamiliar ?? ""}`,
  );
}

/** @param {Report} report */
function verdictCard({ tables: { state, matrix, network, counts } }) {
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
    stats([
      ["Negativity", estimate(found, "negativity")],
      ["Fidelity with |Φ⟩", estimate(found, "fidelity")],
    ]),
    networkVerdict(network?.[0]),
  );
  const caption = counts
    ? `The likeliest state for your ${counts.length} settings`
    : "The state as understood";
  return h(
    "section",
    { class: "state-verdict card columns", "aria-label": "Verdict" },
    words,
    matrixTable(matrix, caption),
  );
}

/** @returns {Promise<import("../data.js").View>} */
export async function makeView() {
  const network = await lastNetwork();
  const above = h("div", { class: "slot" });
  return {
    heading: [
      "Is your two-qubit state entangled?",
      "Give a density matrix or tomography counts. The verdict allows for the digits typed, or for shot noise.",
    ],
    intake: {
      accepts:
        "A 4 × 4 matrix from NumPy, MATLAB, Mathematica or a spreadsheet, or counts by polarisation (HH, HV, …), by angle or by Pauli basis.",
      typing: { label: "Or paste it", placeholder: "1/2 0 0 1/2\n0 0 0 0\n0 0 0 0\n1/2 0 0 1/2" },
      examples: [
        { label: "Example: a matrix", load: () => storedExample("matrix.txt") },
        { label: "Example: photon pairs", load: () => storedExample("pairs.csv") },
        { label: "Example: a product state", load: () => storedExample("product.csv") },
      ],
    },
    experiment: {
      hidden: ["seed"],
      // The engine takes the last network among the files, so one that the user gives prevails.
      alsoRead: network ? [network.file] : [],
      onReport: (report) => above.replaceChildren(report.tables.state ? verdictCard(report) : ""),
    },
    above,
    footer: [
      explainer(
        "Why is a positive negativity not enough?",
        "A pure product state lies on the very edge of the separable states, so shot noise nearly always pushes " +
          "its fit across. The verdict is **entangled** only if every separable state fits your counts clearly worse.",
        "A matrix is known only to its last digit. The verdict must hold for every matrix that rounds to yours, " +
          "and is **undecided** otherwise. Whole numbers and fractions count as exact.",
      ),
    ],
  };
}
