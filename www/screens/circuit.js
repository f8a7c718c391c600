// The Circuit screen: one circuit and its trajectories (Fig. 1).

import { circuitCard } from "../circuit/card.js";
import { EDITING, reseeding, workbench } from "../circuit/editing/workbench.js";
import { trainer } from "../circuit/editing/trainer.js";
import { OPENING_SEED } from "../circuit/model.js";
import { explainer, glossary, heading } from "../ui/screen.js";

/**
 * @param {HTMLElement} root
 * @param {import("../ui/address.js").Route} route
 */
export function mount(root, route) {
  const onNewCircuit = reseeding(route, () => experiment);
  const card = circuitCard({ signal: route.signal, onNewCircuit });
  /** @type {import("../ui/experiment.js").Experiment} */
  const experiment = workbench(card, {
    study: "circuit",
    route,
    settings: { seed: OPENING_SEED },
    main: ["p", "L", "T", "gates", "layout", "reference"],
    onReport: card.show,
  });
  if (!experiment.isLocked("decoder")) card.decoding.append(trainer(experiment));
  root.append(
    heading(
      "Which measurements give the reference away?",
      "The reference qubit R is entangled with one qubit of a chain, and then left alone. The circuit spreads that " +
        "entanglement, and measurements of single qubits hunt for it. When they find it, R has a definite direction.",
    ),
    experiment.element,
    explainer(
      "What to look for",
      "Press **Next shot**. The gates and the measured places stay, the outcomes change, and the arrow flips with " +
        "the product of the key measurements. A decoder must find that rule from outcomes alone.",
      "Lower $p$ and the reference stays mixed for longer: the gates hide it faster than measurements find it. " +
        "Moving a slider extends the same circuit, and **New circuit** draws another.",
      "On a ring, a gate cut by the top edge goes on at the bottom. A line has open ends, and its end qubits rest " +
        "in the steps that give them no partner. Key measurements can lie outside the light cone, because the qubits there are entangled with those inside.",
      "The Ising chain has no gates. It measures XX on pairs of neighbours (b5 is qubits 5 and 6), which joins them in " +
        "a cluster, and Z on single qubits, which takes them out. R is pure once its cluster has no qubit left. A " +
        "cluster can grow by many qubits in a step, so there is no light cone.",
    ),
    explainer("How to change the circuit", ...EDITING),
    explainer(
      "What the words mean",
      glossary({
        Shot: "One run of the circuit. Its outcomes, in order, are its record.",
        "Bloch vector": "A qubit's state as an arrow: of length 1 when pure, and 0 when fully mixed.",
        Purification: "The moment when the outcomes so far fix the reference's state.",
        "Key measurements":
          "Those whose product gives the reference's sign. Without any one of them, the rest say nothing.",
        "Light cone": "The gates that a signal from the Bell-paired qubit could have reached.",
        "Light-cone box": "The rectangle around the cone, which is all that the paper's network reads.",
      }),
    ),
  );
}
