// The user's two-qubit state, and whether it is entangled.

import { storedExample } from "../../files/examples.js";
import { h } from "../../ui/dom.js";
import { explainer } from "../../ui/screen.js";
import { lastNetwork } from "../observables/kept.js";
import { verdictCard } from "./verdict.js";

/** @import { Row } from "../../engine/types.js" */

/** @param {Row | undefined} estimate */
function networkEstimate(estimate) {
  // The first release's reports lack `family`, and their estimates were not checked against the counts.
  if (!estimate?.family) {
    const link = h("a", { href: "#screen=observables" }, "Train a network");
    return h("p", { class: "muted small" }, link, " to see its estimate here too.");
  }
  const { network, family, verdict, probability, unfamiliar } = estimate;
  const text = verdict
    ? `If this is a ${family} state, your network, ${network}, estimates that it is ${verdict}, with an output of ` +
      `${probability.toFixed(3)}. That is no proof, and says nothing of other states.`
    : `Your network, ${network}, gives no answer. ${unfamiliar}`;
  return h("p", { class: "network-estimate muted small" }, text);
}

/** @returns {Promise<import("../data.js").View>} */
export async function makeView() {
  const network = await lastNetwork();
  const above = h("div", { class: "slot" });
  return {
    heading: [
      "Is your two-qubit state entangled?",
      "Give a density matrix, or counts in two bases or more. The verdict allows for rounding, shot noise, drift and unequal detectors.",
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
      onReport: (report) =>
        above.replaceChildren(
          report.tables.state ? verdictCard(report, networkEstimate(report.tables.network?.[0])) : "",
        ),
    },
    above,
    footer: [
      explainer(
        "Why is a positive negativity not enough?",
        "A pure product state lies on the very edge of the separable states, so shot noise nearly always pushes " +
          "its fit across. The verdict is **entangled** only if every separable state fits your counts clearly worse.",
        "The settings need not fix the state. Two bases can rule out every separable state, and the **witness** " +
          "is the sum of counts that does it. The p-value is at most the chance that a separable source would look " +
          "this entangled, and the verdict needs 0.001.",
        "A matrix is known only to its last digit. The verdict must hold for every matrix that rounds to yours, " +
          "and is **undecided** otherwise. Whole numbers and fractions count as exact.",
      ),
    ],
  };
}
