// The parts of an exercise that a student answers: predictions, questions and explanations.

import { h } from "../ui/dom.js";
import { rich } from "../ui/text.js";
import { isRight, lacksPercentSign, readings, valueText } from "./marking.js";
import { aside, feedback, form, hints, messageOf, submitButton } from "./pieces.js";

/** @import { Part } from "./format.js" */
/** @import { Desk } from "./worksheet.js" */

/** Outside an assignment, a student who is stuck may see the answer after this many tries. */
const TRIES_BEFORE_ANSWER = 3;

/** The part's choices, or a box to type in. @param {Part} part @param {string} label @param {string} given */
function answerBox(part, label, given) {
  const typed = h("input", { type: "text", autocomplete: "off", value: given, maxlength: 500 });
  const option = (/** @type {string} */ value) =>
    h(
      "label",
      null,
      h("input", { type: "radio", name: "choice", value, checked: value === given }),
      h("span", null, rich(value)),
    );
  const hasChoices = part.choice.length > 0;
  const element = h(
    "fieldset",
    { class: "answer" },
    hasChoices
      ? [h("legend", { class: "visually-hidden" }, label), part.choice.map(option)]
      : h("label", null, `${label} `, typed),
  );
  const read = () =>
    hasChoices ? (element.querySelector(":checked")?.getAttribute("value") ?? "") : typed.value.trim();
  return { element, read };
}

/** @param {Part} part @param {Desk} desk */
export function prediction(part, { progress }) {
  const box = answerBox(part, "Your prediction", progress.of(part).given ?? "");
  const button = submitButton("Commit to it");
  const status = feedback();
  const show = () => {
    box.element.disabled = button.hidden = Boolean(progress.of(part).done);
    if (button.hidden)
      status.say("", "Noted. Predictions are not marked: you will come back to this one at the end.");
  };
  const commit = () => {
    if (!box.read()) return status.say("problem", "Make a prediction first. A wrong one costs nothing.");
    progress.update(part, { given: box.read(), done: true });
    show();
    status.element.tabIndex = -1;
    status.element.focus();
  };
  show();
  return form(commit, box.element, h("div", { class: "row" }, button, status.element));
}

/** @param {Part} part @param {Desk} desk */
export function question(part, { progress, solver, exhibits, isAssignment }) {
  const box = answerBox(part, "Your answer", progress.of(part).given ?? "");
  const help = hints(part, progress);
  const status = feedback();
  const solution = h("div", { class: "slot" });
  const reveal = h("button", { onclick: () => attempt(true) }, "Show the answer");
  let attempts = 0;

  function show() {
    const { done, revealed, given, tries = 0 } = progress.of(part);
    reveal.hidden = isAssignment || Boolean(done) || tries < TRIES_BEFORE_ANSWER;
    if (!done) return;
    status.say(revealed ? "" : "right", revealed ? `The answer is ${given}.` : "Right.");
    solution.replaceChildren(part.solution ? aside("Why.", part.solution) : "");
  }

  /** @param {string} [link] The experiment that the question is about. */
  function advice(link) {
    const shown = part.run && exhibits.get(part.run)?.link;
    if (link && shown && shown !== link)
      return "The result above is for other settings than this question's.";
    return part.hint.length > 0 ? "Look again, or take a hint." : "Look again.";
  }

  async function attempt(isRevealing = false) {
    const [given, turn] = [box.read(), ++attempts];
    if (!given && !isRevealing) return status.say("problem", "Give an answer first.");
    status.say("", "The lab is working it out…");
    try {
      const { value, link } = await solver.answer(part);
      if (turn !== attempts) return;
      const { tries = 0, done } = progress.of(part);
      if (isRevealing) {
        progress.update(part, { given: valueText(value), done: true, revealed: true, link });
      } else if (typeof value === "number" && readings(given).length === 0) {
        return status.say("problem", "The answer is a number, such as 7 or 0.25.");
      } else if (lacksPercentSign(given, value, part.within)) {
        return status.say("problem", "If you mean per cent, add the % sign.");
      } else if (!isRight(given, value, part.within)) {
        if (!done) progress.update(part, { given, tries: tries + 1, link });
        show();
        return status.say("wrong", `Not yet. ${advice(link)}`);
      } else if (!done) progress.update(part, { given, tries: tries + 1, done: true, link });
      show();
    } catch (error) {
      if (turn === attempts) status.say("problem", messageOf(error));
    }
  }

  show();
  const buttons = h("div", { class: "row" }, submitButton("Check"), help.button, reveal, status.element);
  return form(attempt, box.element, buttons, help.list, solution);
}

/** @param {Part} part @param {Desk} desk */
export function explanation(part, { progress, isAssignment }) {
  const text = h(
    "textarea",
    { rows: 4, maxlength: 10_000, "aria-label": "Your explanation" },
    progress.of(part).given,
  );
  text.oninput = () => progress.update(part, { given: text.value, done: text.value.trim() !== "" });
  const help = hints(part, progress);
  const status = feedback();
  const solution = h("div", { class: "slot", "aria-live": "polite" });
  const compare = () => {
    const isWritten = progress.of(part).done;
    status.say(isWritten ? "" : "problem", isWritten ? "" : "Write your own first.");
    if (isWritten) solution.replaceChildren(aside("One way to say it.", part.solution ?? ""));
  };
  const button =
    part.solution && !isAssignment && h("button", { onclick: compare }, "Compare with a model answer");
  return h(
    "div",
    { class: "stack" },
    text,
    h("div", { class: "row" }, button, help.button, status.element),
    help.list,
    solution,
  );
}
