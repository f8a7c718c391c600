// Asks what a file of shots does not say.

import { h, uniqueId } from "../../ui/dom.js";

/** By setting. `number` labels a box for any other answer. @type {Record<string, { text: string, answers?: Record<string, string>, number?: string }>} */
export const QUESTIONS = {
  format: {
    text: "Which format is it?",
    answers: {
      "01": "Stim 01: first bit on the left",
      qiskit: "Qiskit: first bit on the right",
      b8: "Stim b8",
    },
  },
  bits: { text: "How long is a record?", number: "Measurements in one shot, without the label" },
  label: {
    text: "Which bit is the reference's outcome?",
    answers: { last: "The last measured", first: "The first measured" },
    number: "or its position, from 0",
  },
  label_axis: { text: "Along which axis was the reference measured?", answers: { X: "X", Y: "Y", Z: "Z" } },
};

/** @param {string} setting @param {string} cause The engine's reason for asking. @param {(answer: string) => void} onAnswer */
export function question(setting, cause, onAnswer) {
  const { text, answers = {}, number } = QUESTIONS[setting];
  const box = h("input", { id: uniqueId(), type: "text", inputmode: "numeric", size: 6, required: true });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    onAnswer(box.value.trim());
  };
  return h(
    "form",
    { class: "question notice warning", "aria-label": text, onsubmit },
    h("div", { role: "alert" }, h("h2", null, text), h("p", { class: "small" }, cause)),
    h(
      "div",
      { class: "row" },
      Object.entries(answers).map(([value, label]) => h("button", { onclick: () => onAnswer(value) }, label)),
      number && [h("label", { for: box.id }, number), box, h("button", { type: "submit" }, "Go on")],
    ),
  );
}
