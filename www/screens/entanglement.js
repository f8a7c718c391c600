// The Entanglement screen: one circuit's entanglement in space and time, and then that of many.

import { EDITING, reseeding, workbench } from "../circuit/editing/workbench.js";
import { writeLink } from "../engine/links.js";
import { entanglementCard } from "../entanglement/card.js";
import { panelsOf } from "../entanglement/circuits.js";
import { ratesUpTo } from "../ui/controls.js";
import { explainer, glossary, heading } from "../ui/screen.js";

/** @import { Span } from "../ui/inputs.js" */

/** The link's key for the step on show. */
const STEP = "page.t";

/** The sizes that the slider for L passes through, and keeps in its list. */
const LENGTHS = {
  stabilizer: { min: 16, max: 128, step: 8, shorter: [8, 16, 32, 64] },
  haar: { min: 6, max: 14, step: 2, shorter: [4, 8, 12] },
};

/** One slider, for the longest chain. @param {Record<string, string>} values @returns {Span} */
function lengthSlider({ gates, L }) {
  const { shorter, ...span } = LENGTHS[gates === "haar" ? "haar" : "stabilizer"];
  const sizes = L.split(",").map(Number);
  const write = (/** @type {number[]} */ [longest]) =>
    [...shorter.filter((size) => sizes.length > 1 && size < longest), longest].join(",");
  return { ...span, values: [Math.max(...sizes)], write };
}

/** An automatic T shows as that of the circuit drawn. @param {Record<string, string>} values @returns {Span} */
function depthSlider(values) {
  const span = { min: 2, max: values.gates === "haar" ? 64 : 512, step: 2 };
  try {
    return { ...span, values: [panelsOf(writeLink({ study: "entanglement", ...values }))[0].depth] };
  } catch {
    // The experiment says what is refused.
    return span;
  }
}

const TERMS = {
  "Entanglement entropy":
    "How entangled a region is with the rest of a pure chain, in bits. One Bell pair across its edge gives one bit.",
  "Volume law":
    "The entropy grows in proportion to the region's size. Nearly every qubit has distant partners.",
  "Area law":
    "The entropy depends only on the region's edge. In a chain that is one or two points, so it is a constant.",
  "Critical point p_c":
    "The rate between the two laws, near 0.16 for Clifford gates. Each doubling of L then adds the same entropy: a logarithm.",
  Stabilizer:
    "A product of X, Y and Z on some qubits whose value is certain. L of them fix a Clifford circuit's state. They are drawn as short as they can be.",
  "Ising chain":
    "A circuit without gates. Each step measures XX on each pair of neighbours with chance 1 − p, and then Z on each qubit with chance p.",
  Percolation:
    "Links are laid on a grid at random. Once there are enough, one cluster reaches across it. For the Ising chain that is below p = ½.",
  "I_2 and I_3":
    "Information that the chain's quarters share: I_2 between two opposite ones, and I_3 among three, beyond their pairs.",
};

/** @param {HTMLElement} root @param {import("../ui/address.js").Route} route */
export function mount(root, route) {
  const step = Number(route.page[STEP]);
  const card = entanglementCard({
    signal: route.signal,
    step: Number.isInteger(step) && step > 0 ? step : undefined,
    onStep: (shown) => experiment.setForPage(STEP, shown),
    onNewCircuit: reseeding(route, () => experiment),
  });
  // It follows the sliders by itself, even while the ensemble waits for Run.
  card.element.classList.add("apart");
  /** @type {import("../ui/experiment.js").Experiment} */
  const experiment = workbench(card, {
    study: "entanglement",
    route,
    main: ["p", "L", "T", "gates"],
    sliders: { p: ratesUpTo(0.5), L: lengthSlider, T: depthSlider },
    help: {
      p: "The chance that a qubit is measured in a step. Each slider has its own picture and curve.",
      L: "The longest chain is drawn, and the figures compare all of them.",
      gates: "Clifford gates allow long chains. Haar gates are fully random. The Ising chain only measures.",
    },
    onInputs: () => void card.follow(experiment.link),
  });
  root.append(
    heading(
      "Does a chain's entanglement grow with its length?",
      "Gates entangle neighbours, and measurements undo their work. Which of them wins decides whether a longer " +
        "chain holds more entanglement.",
    ),
    experiment.element,
    explainer(
      "What to look for",
      "Press **Play**. With few measurements the arcs grow until they span the chain, and doubling $L$ doubles the " +
        "entropy of its half: a **volume law**. With many they are cut while still short, so only those beside a cut " +
        "cross it, however long the chain: an **area law**. Between the two there are arcs of every length.",
      "The pictures are of one circuit. They have the same gates, and a higher $p$ only adds measurements. The " +
        "figures under them average many other circuits, for every $L$ and $p$ in the lists.",
      "The Ising chain is **percolation** in space and time. Qubits in one cluster share one bit, so a region's " +
        "entropy counts the clusters that lie partly inside it. It has an area law on both sides of $p = 1/2$.",
    ),
    explainer(
      "How to change the circuit",
      "Press **Edit the circuit** to see its gates, or click a qubit under the arcs to measure it in the step on show. " +
        "Once it is edited, the figures below are of this circuit alone.",
      ...EDITING,
    ),
    explainer("What the words mean", glossary(TERMS)),
  );
}
