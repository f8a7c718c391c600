// The Critical point screen: the crossing, its collapse, and the collapse by hand.

import { useStyles } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { explainer, heading } from "../ui/screen.js";
import { collapseByHand } from "./critical/by-hand.js";
import { fitSummary } from "./critical/summary.js";

/** Fig. 6's six maps, which would bury the rest unless z is in question. @param {string} id */
const isAtOtherZ = (id) => id.startsWith("map-z-") && id !== "map-z-1";

/**
 * @param {HTMLElement} root
 * @param {import("../ui/address.js").Route} route
 */
export async function mount(root, route) {
  await useStyles("scaling");
  const summary = fitSummary();
  const byHand = collapseByHand(route.signal);
  const experiment = new Experiment({
    study: "critical",
    route,
    main: ["protocol", "circuits", "decoder"],
    figures: (all, { settings }) => all.filter(({ id }) => settings.z === "auto" || !isAtOtherZ(id)),
    onReport(report) {
      summary.show(report);
      byHand.show(report);
    },
  });
  experiment.above.append(summary.element);
  experiment.below.append(byHand.element, summary.comparison);
  root.append(
    heading(
      "At what measurement rate does the reference become learnable?",
      "Measure rarely, and a large ring hides the reference qubit for ever. Measure often, and it cannot. " +
        "At the critical rate p_c between the two, size makes no difference.",
    ),
    experiment.element,
    explainer(
      "Why do the curves cross, and then collapse?",
      "Near p_c the circuit has one length of its own, $ξ ∼ |p − p_c|^{−ν}$. A ring can only compare its size " +
        "with that length, so at a time proportional to $L$ the entropy depends on one variable:",
      "$$S_Q = f[(p − p_c) L^{1/ν}]$$",
      "At $p = p_c$ that variable is zero for every $L$, so the curves cross. Plotted against it, they are one curve.",
    ),
    explainer(
      "How do the two protocols differ?",
      "The paper's networks can learn only shallow circuits, so it takes the decay rate $λ$ of $S_Q$ after two to " +
        "four steps, and collapses $L^z λ$ against $(p − p_c) L^{z/ν}$. So early, the reference has not yet felt " +
        "the size of the ring, and the answer moves with the time and the range of $p$ chosen.",
      "The sharp protocol scrambles the ring first and waits $4L$ steps. The parity decoder can still learn the " +
        "reference there, from a few more shots than the record has bits.",
    ),
  );
}
