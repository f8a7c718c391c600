// The Learning screen: how many shots a decoder needs, how much it learns, and whether it carries over.

import { Experiment } from "../ui/experiment.js";
import { explainer, heading, studyTabs } from "../ui/screen.js";

/** @type {Record<string, { tab: string, question: string, lead: string, main: string[], more: [string, ...string[]] }>} */
const STUDIES = {
  complexity: {
    tab: "Shots needed",
    question: "How many shots does it take to learn a circuit?",
    lead:
      "The later the reference purifies, the more measurements its state may depend on. " +
      "A network pays for that exponentially, and a decoder that looks for a parity does not: " +
      "choose **CNN beside parity** to see both.",
    main: ["p", "decoder", "window", "start"],
    more: [
      "Why is parity so much cheaper?",
      "In a Clifford circuit the reference's outcome $m$ is the product of a few key measurements and a fixed sign:",
      "$$m = ± s_{j_1} s_{j_2} ⋯ s_{j_k}$$",
      "Miss one of them and the rest say nothing, so a network gets no hint that it is close, and must see most " +
        "patterns of the key. As bits, though, each shot is one linear equation for the key, and elimination " +
        "needs only about as many shots as there are measurements to choose from.",
    ],
  },
  learnability: {
    tab: "Share learned",
    question: "What share of circuits can be learned from so many shots?",
    lead:
      "Now the circuits are drawn blindly, as in an experiment. Those that purify early are learned first, " +
      "and those that stay mixed never are.",
    main: ["p", "T", "decoder"],
    more: [
      "Where do the ceiling and the prediction come from?",
      "Let $r(t_p)$ be the share of circuits that purify at step $t_p$. The ceiling is its sum up to $T$, " +
        "which is $1 − S_Q(T)$.",
      "The prediction sums $r(t_p)$ only over the times whose mean need, $M(t_p)$, is within the shots given. " +
        "It runs ahead of the data. $M$ leaves out the hardest fifth of the circuits, and is measured on records " +
        "that end at $t_p$, whereas here the decoder must sift all $T$ steps.",
    ],
  },
  transfer: {
    tab: "Narrow to wide",
    question: "Can a decoder trained on a narrow circuit read a wide one?",
    lead:
      "Cut a strip of L_B qubits from around the reference and run it as a circuit of its own. Train on its " +
      "shots alone, then test on the wide circuit's.",
    main: ["p", "T", "decoder"],
    more: [
      "Why does it level off near 2T?",
      "Gates spread the reference's information by one site each way in each step, so after $T$ steps it lies " +
        "within $2T$ sites. A strip that wide holds nearly every key measurement.",
      "Nearly, because measurements can teleport information past that cone. A few circuits need a wider strip. " +
        "An Ising chain has no cone at all: there the strip must hold the reference's cluster.",
    ],
  },
};

/**
 * @param {HTMLElement} root
 * @param {import("../ui/address.js").Route} route
 */
export function mount(root, route) {
  const { question, lead, main, more } = STUDIES[route.study];
  const tabs = Object.fromEntries(Object.entries(STUDIES).map(([study, { tab }]) => [study, tab]));
  const experiment = new Experiment({ study: route.study, route, main });
  root.append(studyTabs(route, tabs), heading(question, lead), experiment.element, explainer(...more));
}
