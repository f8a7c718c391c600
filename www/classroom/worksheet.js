// One exercise, as a student works through it.

import { h } from "../ui/dom.js";
import { heading, notice } from "../ui/screen.js";
import { askToLast, onKeeping } from "../ui/storage.js";
import { experimentPart } from "./experiment.js";
import { decodingGame } from "./game.js";
import { downloadWork, printWork, workOpener } from "./hand-in.js";
import { plainName } from "./names.js";
import { aside, feedback, form, lossWarning, messageOf, prose, submitButton } from "./pieces.js";
import { editingPuzzle } from "./puzzle.js";
import { openSitting } from "./sitting.js";
import { keepName, keptName } from "./student.js";
import { explanation, prediction, question } from "./tasks.js";

/** @import { Assignment } from "./assignment.js" */
/** @import { Part } from "./format.js" */
/** @import { Sitting } from "./sitting.js" */
/** @typedef {(change: () => Promise<void>) => Promise<void>} Restart Ends the sitting, changes its work, and begins again. */

/** @type {Record<string, ((part: Part, sitting: Sitting) => Node | Promise<Node>) | undefined>} */
const BUILDERS = {
  predict: prediction,
  run: experimentPart,
  question,
  decode: decodingGame,
  edit: editingPuzzle,
  explain: explanation,
};

/** @type {Record<import("../ui/storage.js").Keeping, string>} */
const KEEPING = {
  lasting: "Your work is kept in this browser.",
  evictable:
    "Your work is kept in this browser, which may clear it: Safari does after a week away. Download it to be safe.",
  refused: "",
};

/** @param {Part} part @param {Sitting} sitting */
function section(part, sitting) {
  const build = BUILDERS[part.kind];
  const body = h("div", { class: "slot" });
  const element = h(
    "section",
    { class: `part stack part-${part.kind}` },
    build && h("h2", null, part.label),
    prose(part.text),
    body,
  );
  const fill = async () => {
    element.ariaBusy = "true";
    if (part.require.length > 0 || part.fewest)
      body.replaceChildren(h("p", { class: "muted" }, "The lab is picking a circuit…"));
    try {
      body.replaceChildren((await build?.(part, sitting)) ?? "");
    } catch (/** @type {any} */ error) {
      const retry = !error.exerciseLine && h("div", null, h("button", { onclick: fill }, "Try again"));
      body.replaceChildren(notice(messageOf(error), "error"), retry || "");
    }
    element.ariaBusy = "false";
  };
  void fill();
  return element;
}

/** The sections, up to the first prediction that has not been made. @param {Sitting} sitting */
function sections(sitting) {
  const { progress, signal } = sitting;
  const { parts } = sitting.assignment.exercise;
  const list = h("div", { class: "stack parts" });
  const waiting = h("p", { class: "muted" }, "The rest opens once you have made your prediction.");
  let opened = 0;
  const open = () => {
    const gate = parts.findIndex((part) => part.kind === "predict" && !progress.of(part).done);
    const due = parts.slice(opened, gate < 0 ? undefined : gate + 1);
    opened += due.length;
    list.append(...due.map((part) => section(part, sitting)));
    waiting.hidden = opened === parts.length;
  };
  progress.watch(undefined, open, signal);
  return [list, waiting];
}

/** @param {Sitting} sitting */
function lookBack({ assignment, progress }) {
  const reviewed = assignment.exercise.parts.filter(({ kind, solution }) => kind === "predict" && solution);
  return reviewed.flatMap((part) => [
    aside("You predicted:", progress.of(part).given ?? ""),
    aside("What happens:", part.solution ?? ""),
  ]);
}

/** @param {Sitting} sitting @param {Restart} restart */
function finish(sitting, restart) {
  const { progress, signal } = sitting;
  const tally = h("h2", { role: "status" });
  const review = h("div", { class: "slot" });
  const keeping = h("p", { class: "muted small" });
  const status = feedback();
  let hasAsked = false;

  const count = () => {
    const { done, total } = progress.count();
    const text = done === total ? "Exercise complete" : `${done} of ${total} tasks done`;
    if (tally.textContent === text) return;
    tally.textContent = text;
    review.replaceChildren(...(done === total ? lookBack(sitting) : []));
    if (done > 0 && !hasAsked) void askToLast();
    hasAsked ||= done > 0;
  };
  progress.watch(undefined, count, signal);
  onKeeping((state) => (keeping.textContent = KEEPING[state]), signal);

  /** @param {typeof printWork} action */
  const handIn = (action) => async () => {
    status.say("", "Gathering your work…");
    await action(sitting).then(
      () => status.say("", ""),
      (error) => status.say("problem", messageOf(error)),
    );
  };
  const startOver = () => confirm("Delete your answers to this exercise?") && restart(() => progress.clear());
  const buttons = [
    h("button", { onclick: handIn(downloadWork) }, "Download my work"),
    h("button", { onclick: handIn(printWork) }, "Print"),
    h("button", { class: "quiet", onclick: startOver }, "Start over"),
  ];
  return h(
    "section",
    { class: "card stack finish" },
    tally,
    review,
    h("div", { class: "row" }, buttons, status.element),
    keeping,
  );
}

/** Offers the answers that another exercise of this title has. @param {Sitting} sitting @param {Restart} restart */
async function carryOver({ progress }, restart) {
  const offer = await progress.otherEdition();
  if (!offer) return "";
  const copy = h(
    "button",
    { onclick: () => restart(() => progress.join(offer.records)) },
    "Copy my answers here",
  );
  const text =
    `You have answered ${offer.answers} of these tasks in another exercise with this title. ` +
    "If this is a corrected version of that one, you can go on from there.";
  return h("div", { class: "notice row" }, h("span", null, text), copy);
}

/** @param {(name: string) => void} onName */
function nameForm(onName) {
  const input = h("input", { type: "text", autocomplete: "name", maxlength: 200 });
  const status = feedback();
  const submit = () =>
    plainName(input.value) ? onName(input.value.trim()) : status.say("problem", "Type your name first.");
  const about =
    "Type it as it is on the class list. It gives you circuits of your own, and it stays in this browser.";
  const row = h(
    "div",
    { class: "row" },
    h("label", null, "Your name ", input),
    submitButton("Begin"),
    status.element,
  );
  return h("section", { class: "card" }, form(submit, row, h("p", { class: "muted" }, about)));
}

/**
 * @param {Assignment} assignment
 * @param {string | undefined} embed
 * @param {AbortSignal} screen Aborts when the student leaves.
 */
export async function worksheet(assignment, embed, screen) {
  const { exercise, asksName, course } = assignment;
  const body = h("div", { class: "stack", tabindex: -1 });
  let present = new AbortController();
  screen.addEventListener("abort", () => present.abort());

  /** @param {string} name */
  async function changeName(name) {
    await keepName(assignment, name);
    await begin(name);
    body.focus();
  }

  /** @param {string} name */
  async function begin(name) {
    present.abort();
    const { signal } = (present = new AbortController());
    if (asksName && !name) return body.replaceChildren(nameForm(changeName));
    const sitting = await openSitting(assignment, name, signal);
    /** @type {Restart} */
    const restart = async (change) => {
      present.abort();
      await change();
      await begin(name);
    };
    const offer = await carryOver(sitting, restart);
    if (signal.aborted || screen.aborted) return;
    const who = h(
      "p",
      { class: "row" },
      h("span", null, "Working as ", h("strong", null, name)),
      h("button", { onclick: () => changeName("") }, "Not you?"),
    );
    body.replaceChildren(asksName ? who : "", offer, ...sections(sitting), finish(sitting, restart));
  }

  await begin(await keptName(assignment));
  const about = [course, exercise.minutes && `About ${exercise.minutes} minutes`].filter(Boolean).join(" · ");
  return h(
    "div",
    { class: "stack worksheet" },
    lossWarning("Download it before you leave, and open that file to go on.", screen),
    heading(exercise.title, about),
    prose(exercise.text),
    body,
    workOpener(embed),
  );
}
