// The Critical point screen: the crossing, its collapse, and the collapse by hand.

import { useStyles } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { explainer, heading } from "../ui/screen.js";
import { collapseByHand } from "./critical/by-hand.js";
import { fitComparison } from "./critical/comparison.js";
import { designCard } from "./critical/design.js";
import { fitHeadline } from "./critical/headline.js";

/** Fig. 6's six maps, which would bury the rest unless z is in question. @param {string} id */
const isAtOtherZ = (id) => id.startsWith("map-z-") && id !== "map-z-1";

/**
 * @param {HTMLElement} root
 * @param {import("../ui/address.js").Route} route
 */
export async function mount(root, route) {
  await useStyles("scaling");
  const [headline, comparison, design] = [fitHeadline(), fitComparison(), designCard()];
  const byHand = collapseByHand(route.signal);
  const experiment = new Experiment({
    study: "critical",
    route,
    // A decoder would leave time for too few circuits to show the crossing at once.
    settings: { circuits: 5000, decoder: "none" },
    main: ["protocol", "circuits", "decoder"],
    figures: (all, { settings }) => all.filter(({ id }) => settings.z === "auto" || !isAtOtherZ(id)),
    onReport(report) {
      headline.show(report);
      comparison.show(report);
      byHand.show(report);
      design.show(report);
    },
  });
  experiment.above.append(headline.element);
  experiment.below.append(design.element, byHand.element, comparison.element);
  root.append(
    heading(
      "At what measurement rate does the reference become learnable?",
      "Measure rarely, and a large chain hides the reference qubit for ever. Measure often, and it cannot. " +
        "At the critical rate p_c between the two, size makes no difference.",
    ),
    experiment.element,
    explainer(
      "Why do the curves cross, and then collapse?",
      "Near p_c the circuit has one length of its own, $ξ ∼ |p − p_c|^{−ν}$. A chain can only compare its size " +
        "with that length, so at a time proportional to $L$ the entropy depends on one variable:",
      "$$S_Q = f[(p − p_c) L^{1/ν}]$$",
      "At $p = p_c$ that variable is zero for every $L$, so the curves cross. Plotted against it, they are one curve.",
    ),
    explainer(
      "Why is the error larger than its statistical part?",
      "The scaling form is exact only for infinite sizes. Small chains differ from it by terms in $1/L$, which move " +
        "the crossing, and more circuits do nothing to remove them.",
      "So the lab also fits the data with such corrections, and averages the answers by how well each fits. The " +
        "error includes their spread. If the curves are not seen to cross, or nothing fits, there is no result.",
    ),
    explainer(
      "How do the protocols differ?",
      "The paper's networks can learn only shallow circuits, so it takes the decay rate $λ$ of $S_Q$ after two to " +
        "four steps, and collapses $L^z λ$ against $(p − p_c) L^{z/ν}$. So early, the reference has not yet felt " +
        "the size of the chain, and the answer moves with the time and the range of $p$ chosen.",
      "The sharp protocol entangles the chain first and waits $4L$ steps. The parity decoder can still learn the " +
        "reference there, from a few more shots than the record has bits.",
      "The third protocol has no reference. It collapses the tripartite information $I_3$ of the chain's own " +
        "quarters. With a decoder it shows both crossings, and the paper's claim is that they are one transition.",
    ),
    explainer(
      "Can a noisy device see the crossing?",
      "Not in the entropy: noise raises it more on a larger chain, at every $p$. But whoever runs a circuit knows it, " +
        "and can compute its key, the XOR of outcomes that gives the reference away. Noise makes a key fail in some " +
        "shots, and yet enough shots confirm it. The share of circuits whose key is confirmed does cross.",
      "Choose the decoder **Model** to rehearse that experiment. Nothing is learned in it. It gives no p_c " +
        "if the keys that the shots miss would move the crossing.",
    ),
  );
}
