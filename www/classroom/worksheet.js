// One exercise, as a student works through it.

import { h } from "../ui/dom.js";
import { heading, notice } from "../ui/screen.js";
import { load, save } from "../ui/storage.js";
import { experimentPart } from "./experiment.js";
import { decodingGame } from "./game.js";
import { downloadWork, printWork } from "./hand-in.js";
import { plainName, seedOf } from "./names.js";
import { aside, feedback, form, messageOf, prose, submitButton } from "./pieces.js";
import { Progress } from "./progress.js";
import { Solver } from "./solver.js";
import { explanation, prediction, question } from "./tasks.js";

/** @import { Exercise, Part } from "./format.js" */

/**
 * @typedef {{ asksName: boolean, course: string, locks: string[] }} Assignment
 *
 * @typedef {object} Desk What the parts of one exercise share.
 * @property {{ name: string, course: string }} student
 * @property {Progress} progress
 * @property {Solver} solver
 * @property {string[]} locks
 * @property {boolean} isAssignment Then the lab keeps answers and model explanations to itself.
 * @property {Map<Part, string>} labels
 * @property {Map<Part, import("./experiment.js").Exhibit>} exhibits
 * @property {AbortSignal} signal
 */

/** @type {Record<string, { label: string, build?: (part: Part, desk: Desk) => Node | Promise<Node> }>} */
const KINDS = {
  read: { label: "" },
  predict: { label: "Predict", build: prediction },
  run: { label: "Run", build: experimentPart },
  question: { label: "Question", build: question },
  decode: { label: "Decode", build: decodingGame },
  explain: { label: "Explain", build: explanation },
};

/** “Predict”, “Question 1”, “Question 2”. @param {Exercise} exercise */
export function labelsOf({ parts }) {
  const label = (/** @type {Part} */ part) => {
    const alike = parts.filter(({ kind }) => kind === part.kind);
    return `${KINDS[part.kind].label} ${alike.length > 1 ? alike.indexOf(part) + 1 : ""}`.trim();
  };
  return new Map(parts.map((part) => [part, label(part)]));
}

/** @param {Part} part @param {Desk} desk */
function section(part, desk) {
  const { build } = KINDS[part.kind];
  const element = h(
    "section",
    { class: `part stack part-${part.kind}` },
    build && h("h2", null, desk.labels.get(part)),
    prose(part.text),
  );
  const fill = async () => {
    element.ariaBusy = "true";
    try {
      element.append((await build?.(part, desk)) ?? "");
    } catch (error) {
      element.append(notice(messageOf(error), "error"));
    }
    element.ariaBusy = "false";
  };
  void fill();
  return element;
}

/** @param {Exercise} exercise @param {Progress} progress */
function lookBack({ parts }, progress) {
  const reviewed = parts.filter(({ kind, solution }) => kind === "predict" && solution);
  return reviewed.flatMap((part) => [
    aside("You predicted:", progress.of(part).given ?? ""),
    aside("What happens:", part.solution ?? ""),
  ]);
}

/** @param {Exercise} exercise @param {Desk} desk @param {() => void} restart */
function work(exercise, desk, restart) {
  const { progress } = desk;
  const parts = h("div", { class: "stack parts" });
  const waiting = h("p", { class: "muted" }, "The rest opens once you have made your prediction.");
  const tally = h("h2", { role: "status" });
  const review = h("div", { class: "slot" });
  const unsaved = notice(
    "This browser's storage is full or blocked, so your answers will go with this tab. Download them before you leave.",
    "warning",
  );
  const status = feedback();

  progress.onChange = () => {
    const gate = exercise.parts.findIndex((part) => part.kind === "predict" && !progress.of(part).done);
    const open = exercise.parts.slice(parts.children.length, gate < 0 ? undefined : gate + 1);
    parts.append(...open.map((part) => section(part, desk)));
    waiting.hidden = parts.children.length === exercise.parts.length;
    const { done, total } = progress.count();
    const count = done === total ? "Exercise complete" : `${done} of ${total} tasks done`;
    if (tally.textContent !== count) {
      tally.textContent = count;
      review.replaceChildren(...(done === total ? lookBack(exercise, progress) : []));
    }
    unsaved.hidden = progress.isSaved;
  };
  progress.onChange();

  /** @param {string} label @param {typeof printWork} action */
  const handIn = (label, action) =>
    h(
      "button",
      { onclick: () => action(exercise, desk).catch((error) => status.say("problem", messageOf(error))) },
      label,
    );
  const startOver = () => {
    if (!confirm("Delete your answers to this exercise?")) return;
    progress.clear();
    restart();
  };
  const buttons = [
    handIn("Download my work", downloadWork),
    handIn("Print", printWork),
    h("button", { class: "quiet", onclick: startOver }, "Start over"),
  ];
  return [
    parts,
    waiting,
    h(
      "section",
      { class: "card stack finish" },
      tally,
      review,
      unsaved,
      h("div", { class: "row" }, buttons, status.element),
    ),
  ];
}

/** @param {(name: string) => void} onName */
function nameForm(onName) {
  const input = h("input", { type: "text", autocomplete: "name", maxlength: 200 });
  const status = feedback();
  const submit = () =>
    plainName(input.value) ? onName(input.value.trim()) : status.say("problem", "Type your name first.");
  const about =
    "Type it as it is on the class list. It gives you circuits of your own, and it stays in this browser.";
  return h(
    "section",
    { class: "card" },
    form(
      submit,
      h(
        "div",
        { class: "row" },
        h("label", null, "Your name ", input),
        submitButton("Begin"),
        status.element,
      ),
      h("p", { class: "muted" }, about),
    ),
  );
}

/**
 * @param {Exercise} exercise
 * @param {Assignment} assignment
 * @param {AbortSignal} screen Aborts when the student leaves.
 */
export function worksheet(exercise, { asksName, course, locks }, screen) {
  const body = h("div", { class: "stack", tabindex: -1 });
  const nameKey = `student/${plainName(course)}`;
  let sitting = new AbortController();
  screen.addEventListener("abort", () => sitting.abort());

  /** @param {string} name */
  function changeName(name) {
    save(nameKey, { format: 1, name });
    begin(name);
    body.focus();
  }

  /** @param {string} name */
  function begin(name) {
    sitting.abort();
    const { signal } = (sitting = new AbortController());
    if (asksName && !name) return body.replaceChildren(nameForm(changeName));
    const student = { name, course };
    /** @type {Desk} */
    const desk = {
      student,
      progress: new Progress(exercise, student),
      solver: new Solver(asksName ? seedOf(name, course) : undefined, signal),
      locks,
      isAssignment: asksName || course !== "" || locks.length > 0,
      labels: labelsOf(exercise),
      exhibits: new Map(),
      signal,
    };
    const who = h(
      "p",
      { class: "row" },
      h("span", null, "Working as ", h("strong", null, name)),
      h("button", { onclick: () => changeName("") }, "Not you?"),
    );
    body.replaceChildren(...(asksName ? [who] : []), ...work(exercise, desk, () => begin(name)));
  }

  begin(asksName ? String(load(nameKey)?.name ?? "") : "");
  const about = [course, exercise.minutes && `About ${exercise.minutes} minutes`].filter(Boolean).join(" · ");
  return h("div", { class: "stack worksheet" }, heading(exercise.title, about), prose(exercise.text), body);
}
