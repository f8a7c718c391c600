// Asks what a file does not say.

import { h, uniqueId } from "../ui/dom.js";

/** @import { Choose, Column } from "./preview.js" */
/** @typedef {{ text: string, answers?: Record<string, string>, box?: string }} Question `box` labels a box for any other answer. */

/** By setting. @type {Record<string, Question>} */
export const QUESTIONS = {
  columns: { text: "What do these columns hold?", box: "Roles, as role:name" },
  where: { text: "Which rows are wanted?", box: "Rows to keep, as name:value" },
  format: {
    text: "Which format is it?",
    answers: {
      "01": "Stim 01: first bit on the left",
      qiskit: "Qiskit: first bit on the right",
      b8: "Stim b8",
    },
  },
  bits: { text: "How long is a record?", box: "Measurements in one shot, without the label" },
  label: {
    text: "Which bit is the reference's outcome?",
    answers: {
      last: "The last measured",
      first: "The first measured",
      file: "None: one file for each outcome",
    },
    box: "or its position, from 0",
  },
  label_axis: { text: "Along which axis was the reference measured?", answers: { X: "X", Y: "Y", Z: "Z" } },
};

/** A column with more values than this is no parameter to pick from. */
const MOST_OFFERED = 12;

/** @param {string} label @param {() => void} onclick */
const button = (label, onclick) => h("button", { type: "button", onclick }, label);

/** The answers to a question about some columns of the preview. @param {string} setting @param {Column[]} columns @param {Choose} choose */
function aboutColumns(setting, columns, choose) {
  const leaveOut = () =>
    choose(
      "columns",
      columns.map(({ key }) => ["unused", key]),
    );
  if (setting === "columns") {
    const areSpare = columns.every(({ role }) => role === "unused");
    const label = columns.length > 1 ? "Leave them unused" : "Leave it unused";
    return [h("span", null, "Choose a role above each marked column."), areSpare && button(label, leaveOut)];
  }
  const [{ name, key, values }] = columns;
  const keep = (/** @type {string} */ value) =>
    button(`${name} = ${value}`, () => choose("where", [[key, value]]));
  return [values.slice(0, MOST_OFFERED).map(keep), button("Pool them all", leaveOut)];
}

/**
 * @param {{ setting: string, message: string }} error The engine's reason for asking.
 * @param {{ given?: string, doubtful: Column[], choose: Choose, answer: (text?: string) => void }} options `given` is
 *   the setting's present text, unless that is its default.
 */
export function question({ setting, message }, { given, doubtful, choose, answer }) {
  const { text, answers = {}, box: label } = QUESTIONS[setting];
  const isText = setting === "columns" || setting === "where";
  const box = h("input", { id: uniqueId(), type: "text", required: true, value: given ?? "" });
  Object.assign(box, isText ? { size: 30 } : { size: 6, inputMode: "numeric" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    answer(box.value.trim());
  };
  const own = () => [
    Object.entries(answers).map(([value, caption]) => button(caption, () => answer(value))),
    label && [h("label", { for: box.id }, label), box, h("button", { type: "submit" }, "Go on")],
    given && button("Leave it to the file", () => answer()),
  ];
  return h(
    "form",
    { class: "question notice warning", "aria-label": text, onsubmit },
    h("div", { role: "alert" }, h("h2", null, text), h("p", { class: "small" }, message)),
    h(
      "div",
      { class: "row" },
      isText && doubtful.length > 0 ? aboutColumns(setting, doubtful, choose) : own(),
    ),
  );
}
