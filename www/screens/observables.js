// The Observables screen: a network that learns what to measure (arXiv 2205.13376), and bases that prove entanglement.

import { h } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { explainer, glossary, heading, studyTabs } from "../ui/screen.js";
import { observablesCard } from "./observables/card.js";
import { keepNetwork, lastNetwork } from "./observables/kept.js";
import { networkOpener } from "./observables/opener.js";
import { probe } from "./observables/probe.js";
import { scoreboard } from "./observables/scores.js";

const TABS = { observables: "Classify a family", witness: "Prove entanglement" };

const TERMS = {
  Observable:
    "A Hermitian matrix $M$. A laboratory finds its expectation value $\\tr(ρM)$ by averaging many shots.",
  "Path and kernels":
    "A path is two convolutional layers, one for each qubit. Its kernels are the factors of the observables " +
    "$A ⊗ B$ that it measures.",
  "Structure (m; n_1, n_2)": "$m$ paths, each with $n_1$ kernels for qubit B and $n_2$ for qubit A.",
  Head: "The dense layers that turn expectation values into a verdict. They never see the state itself.",
  "Measurement setting":
    "An axis for each qubit. Observables whose axes agree to 1° come from the same shots. Tomography needs nine.",
  "Partial transpose":
    "The state with qubit B's indices swapped. It has a negative eigenvalue just when two qubits are entangled, " +
    "which labels the training states.",
};

/** @param {HTMLElement} root @param {import("../ui/address.js").Route} route */
export async function mount(root, route) {
  root.append(studyTabs(route, TABS));
  if (route.study === "witness") return (await import("./observables/witness.js")).mount(root, route);
  const tester = probe(route.signal);
  const scores = scoreboard();
  const card = observablesCard((network, fileName) => {
    tester.use(network);
    return keepNetwork(network.model, fileName);
  });
  const restoring = lastNetwork()
    .then((last) => last && card.open(last.file, "Kept from your last visit.", !last.wasOpened))
    // One that this version cannot read stays in storage, and the screen starts without it.
    .catch(() => {});
  const experiment = new Experiment({
    study: "observables",
    route,
    main: ["family", "paths", "kernels", "effort"],
    sliders: { paths: { min: 1, max: 16, step: 1 }, kernels: { min: 1, max: 4, step: 1 } },
    empty: "Press **Run** to train a network, and watch its observables turn as it learns.",
    onInputs: card.rest,
    onError: card.rest,
    onProgress: ({ event }) => card.follow(event),
    onReport: scores.show,
    async onEnd() {
      await restoring;
      const { report, isCurrent, origin } = experiment;
      if (report && isCurrent) await card.showReport(report, origin !== "kept");
      else card.rest();
    },
  });
  experiment.above.append(card.element);
  experiment.below.append(scores.element);
  experiment.panel.append(networkOpener(card.open));
  root.append(
    heading(
      "How few observables tell whether two qubits are entangled?",
      "Tomography measures fifteen. This network's kernels are observables, so by learning to classify states it " +
        "learns what to measure.",
    ),
    experiment.element,
    tester.element,
    explainer(
      "What to look for",
      "One observable is enough for Werner and GI-Werner states, whose entanglement depends on $p$ alone. For " +
        "GI-Werner states both arrows must turn to the Z axis, since $⟨Z ⊗ Z⟩ = p$ at every $θ$.",
      "GII-Werner states need two, because $θ$ matters too. The network finds a pair that ignores $φ$. Fixed Pauli " +
        "or random observables need more, as the preset **Learned, Pauli or random** shows.",
      "General states have no such short cut. Their fifteen parameters all matter, and accuracy keeps climbing " +
        "until the observables fix the whole state.",
      h(
        "p",
        null,
        "A classifier is not a proof: it knows only its family. The network on show gives its estimate for " +
          "measured states in ",
        h("a", { href: "#study=state" }, "Your data"),
        ", beside a test that holds for every state.",
      ),
    ),
    explainer("What the words mean", glossary(TERMS)),
  );
}
