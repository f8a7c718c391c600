// The parts of an exercise that a student answers: predictions, questions and explanations.
// Each shows what `progress` holds, and every keystroke goes there first.

import { h } from "../ui/dom.js";
import { rich } from "../ui/text.js";
import { isRight, lacksPercentSign, readings, valueText } from "./marking.js";
import {
  TRIES_BEFORE_ANSWER,
  aside,
  feedback,
  form,
  hints,
  messageOf,
  showText,
  submitButton,
} from "./pieces.js";
import { confirmVerdict } from "./sitting.js";
import { marginOf } from "./work.js";

/** @import { Part } from "./format.js" */
/** @import { Sitting } from "./sitting.js" */

/** The part's choices, or a box to type in. @param {Part} part @param {string} label @param {Sitting} sitting */
function answerBox(part, label, { progress, signal }) {
  const typed = h("input", { type: "text", autocomplete: "off", maxlength: 500 });
  const radios = part.choice.map((value) => h("input", { type: "radio", name: "choice", value }));
  const options = radios.map((radio) => h("label", null, radio, h("span", null, rich(radio.value))));
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    progress.update(part, { draft: target.value });
  const element = h(
    "fieldset",
    { class: "answer", oninput },
    radios.length > 0
      ? [h("legend", { class: "visually-hidden" }, label), options]
      : h("label", null, `${label} `, typed),
  );
  const entered = () => progress.of(part).draft ?? progress.of(part).given ?? "";
  const show = () => {
    showText(typed, entered());
    for (const radio of radios) radio.checked = radio.value.toLowerCase() === entered().toLowerCase();
  };
  progress.watch(part, show, signal);
  return { element, read: () => entered().trim() };
}

/** @param {Part} part @param {Sitting} sitting */
export function prediction(part, sitting) {
  const { progress, signal } = sitting;
  const box = answerBox(part, "Your prediction", sitting);
  const button = submitButton("Commit to it");
  const status = feedback();
  const show = () => {
    box.element.disabled = button.hidden = Boolean(progress.of(part).done);
    const noted = "Noted. Predictions are not marked: you will come back to this one at the end.";
    status.say("", button.hidden ? noted : "");
  };
  const commit = () => {
    if (!box.read()) return status.say("problem", "Make a prediction first. A wrong one costs nothing.");
    void progress.update(part, { given: box.read(), draft: undefined, done: true });
    status.element.tabIndex = -1;
    status.element.focus();
  };
  progress.watch(part, show, signal);
  return form(commit, box.element, h("div", { class: "row" }, button, status.element));
}

/** What stands beside an answer that is not being checked. @param {import("./work.js").Work} work @returns {Parameters<ReturnType<typeof feedback>["say"]>} */
function standing({ done, revealed, given, draft = given, isOutdated }) {
  const isChecked = Boolean(given) && draft?.trim() === given;
  if (isOutdated && !done)
    return ["", "The exercise has changed since you answered. Check your answer again."];
  if (revealed) return ["", `The answer is ${given}.`];
  if (isChecked) return done ? ["right", "Right."] : ["wrong", "Not yet."];
  return ["", done ? `Your earlier answer, ${given}, stands.` : ""];
}

/** @param {Part} part @param {Sitting} sitting */
export async function question(part, sitting) {
  const { progress, solver, shown, isGraded, signal } = sitting;
  await confirmVerdict(part, sitting);
  const box = answerBox(part, "Your answer", sitting);
  const help = hints(part, sitting);
  const status = feedback();
  const solution = h("div", { class: "slot" });
  const reveal = h("button", { onclick: () => attempt(true) }, "Show the answer");
  let attempts = 0;

  function show() {
    const { done, tries = 0 } = progress.of(part);
    reveal.hidden = isGraded || Boolean(done) || tries < TRIES_BEFORE_ANSWER;
    status.say(...standing(progress.of(part)));
    solution.replaceChildren(done && part.solution ? aside("Why.", part.solution) : "");
  }

  /** @param {string} [link] The experiment that the question is about. */
  function advice(link) {
    const above = part.run && shown.get(part.run);
    if (link && above && above !== link)
      return "The result above is for other settings than this question's.";
    return part.hint.length > 0 ? "Look again, or take a hint." : "Look again.";
  }

  async function attempt(isRevealing = false) {
    const [given, turn] = [box.read(), ++attempts];
    if (!given && !isRevealing) return status.say("problem", "Give an answer first.");
    status.say("", "The lab is working it out…");
    try {
      const { value, link } = await solver.answer(part);
      // A verdict on what has since been typed over would seem to be about the new answer.
      if (turn !== attempts || signal.aborted || box.read() !== given) return;
      const { tries = 0, done } = progress.of(part);
      const checked = { link, within: marginOf(part), draft: undefined, isOutdated: false };
      if (isRevealing) {
        return await progress.update(part, {
          ...checked,
          given: valueText(value),
          done: true,
          revealed: true,
        });
      } else if (typeof value === "number" && readings(given).length === 0 && part.choice.length === 0) {
        return status.say("problem", "The answer is a number, such as 7 or 0.25.");
      } else if (lacksPercentSign(given, value, part.within)) {
        return status.say("problem", "If you mean per cent, add the % sign.");
      }
      const isCorrect = isRight(given, value, part.within);
      if (!done) await progress.update(part, { ...checked, given, tries: tries + 1, done: isCorrect });
      if (box.read() !== given) return;
      if (isCorrect) status.say("right", "Right.");
      else status.say("wrong", `Not yet. ${advice(link)}`);
    } catch (error) {
      if (turn === attempts) status.say("problem", messageOf(error));
    }
  }

  progress.watch(part, show, signal);
  const buttons = h("div", { class: "row" }, submitButton("Check"), help.button, reveal, status.element);
  return form(attempt, box.element, buttons, help.list, solution);
}

/** @param {Part} part @param {Sitting} sitting */
export function explanation(part, sitting) {
  const { progress, isGraded, signal } = sitting;
  const text = h("textarea", { rows: 4, "aria-label": "Your explanation" });
  text.oninput = () => progress.explain(part, text.value);
  progress.watch(part, () => showText(text, progress.of(part).given ?? ""), signal);
  const help = hints(part, sitting);
  const status = feedback();
  const solution = h("div", { class: "slot", "aria-live": "polite" });
  const compare = () => {
    const isWritten = progress.of(part).done;
    status.say(isWritten ? "" : "problem", isWritten ? "" : "Write your own first.");
    if (isWritten) solution.replaceChildren(aside("One way to say it.", part.solution ?? ""));
  };
  const button =
    part.solution && !isGraded && h("button", { onclick: compare }, "Compare with a model answer");
  return h(
    "div",
    { class: "stack" },
    text,
    h("div", { class: "row" }, button, help.button, status.element),
    help.list,
    solution,
  );
}
