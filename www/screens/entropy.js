// The entropy of the reference qubit, exact and learned, over many random circuits.

import { benchmarkPanel } from "../training/benchmark.js";
import { Experiment } from "../ui/experiment.js";
import { explainer, glossary, heading } from "../ui/screen.js";

const TERMS = {
  "Reference qubit":
    "An extra qubit that starts maximally entangled with the middle of the ring or line. Nothing acts on it again.",
  "Entropy S_Q":
    "What is still unknown about the reference once the outcomes are known: 1 bit at the start, and 0 when it is pure.",
  "Purification time t_p": "The step at which a Clifford circuit's outcomes fix the reference's state.",
  Shot: "One run of a circuit. It gives a record of outcomes, and the result of measuring the reference along X, Y or Z.",
  Decoder:
    "A program that learns from shots to predict the reference from the record. It never sees the gates.",
  "Model, or circuit known":
    "A decoder that is told the gates, and learns nothing. Put it beside a learner, under More, to see the price of learning.",
  "Exact and learned":
    "The exact curve comes from the simulated state. The learned one uses shots alone, as a laboratory must.",
  "Upper bound":
    "A decoder's surprise at shots that it never saw. However good or bad the decoder, the true entropy lies below it.",
  "Clifford and Haar gates":
    "Clifford gates are a finite family that is quick to simulate. Haar gates are drawn from all two-qubit gates.",
};

/** @param {HTMLElement} root @param {import("../ui/address.js").Route} route */
export function mount(root, route) {
  const experiment = new Experiment({ study: "entropy", route, main: ["p", "L", "T", "decoder", "gates"] });
  root.append(
    heading(
      "How fast do measurements reveal the reference qubit?",
      "Its entropy $S_Q(t)$, averaged over random circuits, falls as outcomes arrive. Compare the exact value " +
        "with what a decoder learns from the outcomes alone.",
    ),
    experiment.element,
    explainer("What the words mean", glossary(TERMS)),
    explainer(
      "How a decoder measures entropy",
      "In a Clifford circuit the reference is either fully mixed or pure, so its mean entropy counts the circuits " +
        "that have not yet purified. A circuit counts as learned when the decoder predicts at least 98% of fresh shots:",
      "$$S_Q(t) = 1 - \\frac{\\text{circuits learned by step } t}{\\text{all circuits}}$$",
      "With Haar gates or noise the reference purifies only in part. The decoder then predicts a state $σ_m$ for " +
        "each record $m$, and its cross-entropy with the true state $ρ_m$, which fresh shots measure, is an upper bound:",
      "$$S_Q \\le -⟨\\tr \\, ρ_m \\, \\log_2 σ_m⟩$$",
    ),
    benchmarkPanel(route.signal),
  );
}
