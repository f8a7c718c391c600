// Trains a decoder on the circuit on show.

import { spellOut } from "../../engine/links.js";
import { h } from "../../ui/dom.js";
import { studyNamed } from "../../ui/studies.js";

/** Choices of the setting `decoder` that learn nothing. */
const UNTRAINED = ["none", "model"];

/** @param {import("../../ui/experiment.js").Experiment} experiment */
export function trainer(experiment) {
  const words = studyNamed("circuit")?.settings.find(({ name }) => name === "decoder")?.words ?? [];
  const options = words.flatMap(([value, label]) =>
    UNTRAINED.includes(value) ? [] : h("option", { value }, label),
  );
  const choice = h("select", { "aria-label": "The decoder to train" }, options);
  let isChosen = false;
  choice.onchange = () => (isChosen = true);
  experiment.watch(({ chosen: { decoder, gates } }) => {
    if (options.some(({ value }) => value === decoder)) choice.value = decoder;
    // The entropy study's default is the decoder that suits these gates.
    else if (!isChosen) choice.value = spellOut({ study: "entropy", gates })?.decoder ?? choice.value;
  });
  const train = () => {
    experiment.set({ decoder: choice.value });
    void experiment.run();
  };
  return h(
    "div",
    { class: "row trainer" },
    h("span", null, "Can a machine find the rule from the shots alone?"),
    choice,
    h("button", { onclick: train }, "Train a decoder"),
  );
}
