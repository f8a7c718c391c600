// The rules of the decoding game.

import { finalSign, measurementName, signText } from "../circuit/model.js";

/** @import { Circuit, Shot } from "../circuit/model.js" */
/** @typedef {{ circuit: Circuit, purification: NonNullable<Circuit["purification"]> }} Puzzle */

/** Labelled shots that the student sees. The report's other shots are the test. */
export const EXAMPLES = 16;
/** Guessing wins one round in 1,024. */
export const STREAK = 10;
export const RIVALS = [
  { decoder: "cnn", name: "Network", shots: EXAMPLES },
  { decoder: "cnn", name: "Network", shots: 500 },
  { decoder: "parity", name: "Parity search", shots: EXAMPLES },
];

/** @param {Puzzle} puzzle */
export function ruleOf({ circuit, purification }) {
  const factors = circuit.keys.map((at) => measurementName(circuit, at));
  return `R = ${[signText(Number(purification.constant)), ...factors].join(" × ")}`;
}

/** Each shot with R's sign. @param {Puzzle} puzzle */
export function shotsOf({ circuit, purification }) {
  // A pure reference, measured along its own axis, always gives the sign that it points in.
  const labelled = circuit.shots.map(
    (shot) => /** @type {[Shot, number]} */ ([shot, finalSign(shot, purification.axis)]),
  );
  return { examples: labelled.slice(0, EXAMPLES), tests: labelled.slice(EXAMPLES) };
}

/** @param {(typeof RIVALS)[number]} rival @param {import("./format.js").Part} game @param {import("./solver.js").Solver} solver */
export async function scoreOf({ decoder, name, shots }, game, solver) {
  const settings = { ...(await solver.settings(game)), decoder, shots: String(shots), axis: "known" };
  // A decoder that finds no rule has no score.
  const { accuracy = "no rule found", accuracy_err } =
    (await solver.report(settings)).tables.score?.[0] ?? {};
  return { decoder: name, shots, accuracy, accuracy_err };
}
