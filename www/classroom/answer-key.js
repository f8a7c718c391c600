// The answers to an exercise for each student of a class.

import { ruleOf } from "./decoding.js";
import { margin } from "./marking.js";
import { seedOf } from "./names.js";
import { Solver } from "./solver.js";

/** @import { Row } from "../engine/types.js" */
/** @import { Exercise, Part } from "./format.js" */
/** @import { Student } from "./names.js" */
/** @import { Engine } from "./solver.js" */

/** The columns of one part. Until they are found they are empty. @param {Part} part @returns {Row} */
function blankColumns({ kind, label }) {
  if (kind === "question") return { [label]: null, [`${label} within`]: null };
  if (kind === "edit") return { [`${label} seed`]: null, [label]: null, [`${label} edits`]: null };
  return kind === "run" ? { [`${label} seed`]: null } : kind === "decode" ? { [label]: null } : {};
}

/** @param {Part} part @param {Solver} solver @returns {Promise<Row>} */
export async function columnsOf(part, solver) {
  const { kind, label } = part;
  if (kind === "run") return { [`${label} seed`]: (await solver.settings(part)).seed };
  if (kind === "decode") return { [label]: ruleOf(await solver.circuit(part)) };
  if (kind === "edit") {
    const start = await solver.ownStart(part);
    const { edits = "no short solution", count = null } =
      (start && (await solver.solution(part, start))) ?? {};
    return { [`${label} seed`]: start?.seed ?? null, [label]: edits, [`${label} edits`]: count };
  }
  if (kind !== "question") return {};
  const { value } = await solver.answer(part);
  const within = typeof value === "number" ? margin(value, part.within) : 0;
  return { [label]: value, [`${label} within`]: within > 0 ? Number(within.toPrecision(2)) : null };
}

/** @param {Part} part @param {Solver} solver */
export async function tryFigures(part, solver) {
  if (part.figures) await solver.checkFigures(part, await solver.report(await solver.settings(part)));
}

/**
 * One row for each student. What fails for one is left empty, with the cause under `problem`, and the key goes on.
 * @param {Exercise} exercise
 * @param {Student[]} students An empty name stands for a link that asks for none.
 * @param {Engine} engine
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<{ row: Row, solverOf: (part: Part) => Solver }>}
 */
export async function* answerKey(exercise, students, engine, signal) {
  /** Runs with `seed: shared` are done once for the class. */
  const everyone = new Solver(engine, undefined, signal);
  for (const student of students) {
    const own = new Solver(engine, seedOf(student), signal);
    const solverOf = (/** @type {Part} */ part) => (own.isPersonal(part.run ?? part) ? own : everyone);
    /** @type {Row} */
    const row = { name: student.name || "everyone" };
    const problems = new Set();
    for (const part of exercise.parts) {
      Object.assign(row, blankColumns(part));
      try {
        Object.assign(row, await columnsOf(part, solverOf(part)));
        if (student === students[0]) await tryFigures(part, solverOf(part));
      } catch (error) {
        problems.add(/** @type {Error} */ (error).message);
      }
      signal.throwIfAborted();
    }
    yield { row: { ...row, problem: [...problems].join(" ") || null }, solverOf };
  }
}
