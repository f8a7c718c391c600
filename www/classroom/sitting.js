// One student at one assignment: what the parts of a worksheet share.

import { engine, respelt } from "./engine.js";
import { seedOf } from "./names.js";
import { Progress } from "./progress.js";
import { Solver } from "./solver.js";
import { studentOf } from "./student.js";
import { marginOf } from "./work.js";

/** @import { Part } from "./format.js" */
/**
 * @typedef {object} Sitting
 * @property {import("./assignment.js").Assignment} assignment
 * @property {import("./names.js").Student} student
 * @property {Progress} progress
 * @property {Solver} solver
 * @property {boolean} isGraded Then the lab keeps answers and model explanations to itself.
 * @property {Map<Part, string>} shown The link of the result that each [run] has on show.
 * @property {AbortSignal} signal
 */

/** @param {Sitting["assignment"]} assignment @param {string} name @param {AbortSignal} signal @returns {Promise<Sitting>} */
export async function openSitting(assignment, name, signal) {
  const student = await studentOf(assignment, name);
  const progress = await Progress.open(assignment, student);
  progress.followOtherTabs(signal);
  const solver = new Solver(engine, seedOf(student), signal);
  for (const part of assignment.exercise.parts)
    for (const { report } of progress.resultsOf(part)) solver.reports.set(respelt(report.link), report);
  const isGraded = assignment.asksName || assignment.course !== "" || assignment.locks.length > 0;
  return { assignment, student, progress, solver, isGraded, shown: new Map(), signal };
}

/**
 * A verdict holds only for the experiment and the margin that it was given for. If either has changed, the answer
 * goes back to being a draft.
 * @param {Part} part
 * @param {Sitting} sitting
 */
export async function confirmVerdict(part, { progress, solver }) {
  const { given, race, link, within = marginOf(part) } = progress.of(part);
  if (!(given || race) || !["question", "decode"].includes(part.kind)) return;
  const present = link && (await solver.plan(part));
  const isSame = !present || present.link === respelt(link);
  if (isSame && within === marginOf(part)) return;
  const draft = part.kind === "question" ? given : undefined;
  const blank = { given: undefined, link: undefined, race: undefined };
  await progress.update(part, { ...blank, done: false, revealed: false, draft, isOutdated: Boolean(given) });
}
