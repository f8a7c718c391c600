// The Exercises screen: the list, one exercise, or the lecturer's tools.

import { BUILT_IN, checkLink, readAssignment } from "../classroom/assignment.js";
import { parseExercise } from "../classroom/format.js";
import { workOpener } from "../classroom/hand-in.js";
import { lecturerTools } from "../classroom/lecturer/tools.js";
import { builtIn, pairsHolding, readFile } from "../classroom/library.js";
import { LINK_VERSION } from "../classroom/names.js";
import { card, fileField } from "../classroom/pieces.js";
import { Progress } from "../classroom/progress.js";
import { worksheet } from "../classroom/worksheet.js";
import { LabError } from "../lab.js";
import { go, hrefOf } from "../ui/address.js";
import { h, useStyles } from "../ui/dom.js";
import { heading } from "../ui/screen.js";
import { rich } from "../ui/text.js";

const NOBODY = { name: "", course: "", version: LINK_VERSION };

/** @param {{ name: string, exercise: import("../classroom/format.js").Exercise }} entry @param {string | undefined} embed */
async function exerciseCard({ name, exercise }, embed) {
  const { done, total } = (await Progress.open({ exercise, edition: BUILT_IN }, NOBODY)).count();
  const state = done === total ? " · ✓ complete" : done > 0 ? ` · ${done} of ${total} tasks done` : "";
  return h(
    "li",
    { class: "card" },
    h("h2", null, h("a", { href: hrefOf({ exercise: name, embed }) }, rich(exercise.title))),
    h("p", null, rich(exercise.summary ?? "")),
    h("p", { class: "muted small" }, `${exercise.minutes} minutes${state}`),
  );
}

/** @param {string | undefined} embed */
async function catalogue(embed) {
  const cards = await Promise.all((await builtIn()).map((entry) => exerciseCard(entry, embed)));
  const open = async (/** @type {File} */ file) => {
    const source = await readFile(file);
    parseExercise(source);
    go({ v: LINK_VERSION, embed, ...(await pairsHolding(source)) });
  };
  const tools = h(
    "a",
    { href: hrefOf({ screen: "exercises", view: "lecturer", embed }) },
    "Set an assignment, or write an exercise",
  );
  return [
    heading(
      "Can you predict it before the lab computes it?",
      "Each exercise has you predict, run and explain. One course in quantum mechanics is enough, and your work stays in this browser.",
    ),
    h("ol", { class: "catalogue" }, cards),
    h(
      "div",
      { class: "columns" },
      card("Have a file?", fileField("Open an exercise file", open), workOpener(embed)),
      card("For lecturers", h("p", null, tools, ", with an answer key for your class.")),
    ),
  ];
}

/** Whatever is wrong with what a link holds is a refusal of the link. @param {Record<string, string>} pairs */
async function assignmentIn(pairs) {
  try {
    checkLink(pairs);
    return "exercise" in pairs ? await readAssignment(pairs) : undefined;
  } catch (/** @type {any} */ error) {
    throw error instanceof LabError ? error : new LabError({ kind: "refused", message: error.message });
  }
}

/** @param {HTMLElement} root @param {import("../ui/address.js").Route} route */
export async function mount(root, { page, signal }) {
  const [assignment] = await Promise.all([assignmentIn(page), useStyles("classroom"), useStyles("hand-in")]);
  if (!assignment)
    return root.append(...(page.view ? [await lecturerTools(signal)] : await catalogue(page.embed)));
  const sheet = await worksheet(assignment, page.embed, signal);
  if (signal.aborted) return;
  document.title = `${assignment.exercise.title} · entlab`;
  root.append(sheet);
  if (!page.embed)
    root.append(h("p", null, h("a", { href: hrefOf({ screen: "exercises" }) }, "← All exercises")));
  scrollTo(0, 0);
}
