// The answers to an exercise for each student of a class.

import { signText } from "../circuit/model.js";
import { measurementName } from "./game.js";
import { margin } from "./marking.js";
import { seedOf } from "./names.js";
import { Solver } from "./solver.js";
import { labelsOf } from "./worksheet.js";

/** @import { Report, Row } from "../engine/types.js" */
/** @import { Exercise } from "./format.js" */

/**
 * One row for each name. An empty name stands for a link that asks for none.
 * @param {Exercise} exercise
 * @param {string[]} names
 * @param {string} course
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Row>}
 */
export async function* answerKey(exercise, names, course, signal) {
  /** Runs with `seed: shared` are done once for the class. @type {Map<string, Report>} */
  const shared = new Map();
  for (const name of names) {
    signal.throwIfAborted();
    const [everyone, own] = [
      new Solver(undefined, signal, shared),
      new Solver(name ? seedOf(name, course) : undefined, signal),
    ];
    /** @type {Row} */
    const row = { name: name || "everyone" };
    for (const [part, label] of labelsOf(exercise)) {
      const solver = own.isPersonal(part.run ?? part) ? own : everyone;
      if (part.kind === "run") {
        row[`${label} seed`] = (await solver.settings(part)).seed;
      } else if (part.kind === "decode") {
        const { circuit, purification } = await solver.circuit(part);
        const factors = circuit.keys.map((at) => measurementName(circuit, at));
        row[label] = `R = ${[signText(purification.constant), ...factors].join(" × ")}`;
      } else if (part.kind === "question") {
        const { value } = await solver.answer(part);
        row[label] = value;
        const within = typeof value === "number" ? margin(value, part.within) : 0;
        row[`${label} within`] = within > 0 ? Number(within.toPrecision(2)) : null;
      }
    }
    yield row;
  }
}
