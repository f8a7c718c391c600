// The first step: choose an exercise, write one, or read an assignment back from its link.

import { readLink } from "../../ui/address.js";
import { download, h } from "../../ui/dom.js";
import { columnsOf, tryFigures } from "../answer-key.js";
import { readAssignment } from "../assignment.js";
import { engine } from "../engine.js";
import { isSlow } from "../experiment.js";
import { parseExercise } from "../format.js";
import { OWN, readFile } from "../library.js";
import { LINK_VERSION } from "../names.js";
import { card, feedback, field, fileField, form, messageOf, showText } from "../pieces.js";
import { Solver } from "../solver.js";

/** @import { Plan } from "./plan.js" */

/** The trial waits for a pause in the typing. */
const PAUSE_MS = 400;

/**
 * Tries the quick experiments and their answers, with the file's own seeds.
 * @param {import("../format.js").Exercise} exercise
 * @param {AbortSignal} signal
 * @returns {Promise<string[]>} The labels of the parts that are too slow for that.
 */
async function trial({ parts }, signal) {
  const solver = new Solver(engine, undefined, signal);
  const untried = [];
  for (const part of parts) {
    const searchesSlowly = (part.run ?? part).require.some(({ settings }) => settings);
    const planned = searchesSlowly ? undefined : await solver.plan(part);
    if (searchesSlowly || (planned && isSlow(planned))) untried.push(part.label);
    else await columnsOf(part, solver).then(() => tryFigures(part, solver));
    signal.throwIfAborted();
  }
  return untried;
}

/** Says what is wrong with the exercise, as it is typed. @param {Plan} plan @param {AbortSignal} screen */
function verdict(plan, screen) {
  const status = feedback();
  let turn = new AbortController();
  screen.addEventListener("abort", () => turn.abort());

  async function check() {
    turn.abort();
    const { signal } = (turn = new AbortController());
    try {
      const exercise = parseExercise(plan.source());
      const size = `“${exercise.title}” has ${exercise.parts.length} sections.`;
      const isOwn = plan.choices().exercise === OWN;
      status.say("", isOwn ? `${size} Trying it…` : size);
      if (!isOwn) return;
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      signal.throwIfAborted();
      const untried = await trial(exercise, signal);
      const rest =
        untried.length > 0 ? ` Make the answer key to try the slow ones: ${untried.join(", ")}.` : "";
      status.say("", `${size} No mistake was found.${rest}`);
    } catch (error) {
      if (!signal.aborted) status.say("problem", messageOf(error));
    }
  }
  plan.watch((changed) => ("exercise" in changed || "source" in changed) && void check());
  return status.element;
}

/** @param {Plan} plan */
function linkReader(plan) {
  const box = h("input", { type: "text", spellcheck: "false" });
  const status = feedback();
  async function readBack() {
    try {
      const text = /\bsrc="([^"]*)"/.exec(box.value)?.[1] ?? box.value;
      const { pairs, source, course, asksName, locks, exercise } = await readAssignment(readLink(text));
      const isOwn = pairs.exercise === OWN;
      if (isOwn && !plan.mayReplaceOwn(source)) return;
      const version = pairs.v ?? LINK_VERSION;
      plan.change({
        exercise: pairs.exercise,
        course,
        asksName,
        lock: locks.join(),
        version,
        ...(isOwn && { source }),
      });
      box.value = "";
      status.say("", `Read: “${exercise.title}”.`);
    } catch (error) {
      status.say("problem", messageOf(error));
    }
  }
  plan.watch(() => status.say("", ""));
  box.onchange = () => box.value && readBack();
  box.onpaste = () => setTimeout(readBack);
  const element = field("Or paste an assignment's link", box, "To change it, or to make its key again.");
  element.append(status.element);
  return form(() => {}, element);
}

/** @param {Plan} plan @param {AbortSignal} signal */
export function exerciseStep(plan, signal) {
  const options = plan.exercises.map(({ name, exercise }) => h("option", { value: name }, exercise.title));
  const choice = h("select", null, options, h("option", { value: OWN }, "My own"));
  const editor = h("textarea", { rows: 18, spellcheck: "false", "aria-label": "The exercise's text" });
  const show = () => {
    choice.value = plan.choices().exercise;
    showText(editor, plan.source());
  };
  plan.watch(show);

  /** @param {string} source */
  const adopt = (source) => (plan.mayReplaceOwn(source) ? plan.change({ exercise: OWN, source }) : show());
  choice.onchange = () => plan.change({ exercise: choice.value, version: LINK_VERSION });
  // Editing one of the lab's exercises makes it the lecturer's own.
  editor.oninput = () => (choice.value === OWN ? plan.change({ source: editor.value }) : adopt(editor.value));

  const saveFile = () => download(`${choice.value === OWN ? "exercise" : choice.value}.txt`, editor.value);
  return card(
    "1. Choose or write an exercise",
    h(
      "div",
      { class: "columns" },
      field("Exercise", choice),
      fileField("Open an exercise file", (file) => readFile(file).then(adopt)),
    ),
    linkReader(plan),
    h(
      "details",
      { class: "explainer" },
      h("summary", null, "Edit its text"),
      h(
        "div",
        { class: "stack" },
        editor,
        h("div", null, h("button", { onclick: saveFile }, "Download as a file")),
      ),
    ),
    verdict(plan, signal),
  );
}
