// The place in a circuit that a cell of the diagram stands for.

import { callLocal } from "../../engine/bundles.js";
import { NONE } from "../model.js";
import { operationAt, stepOf } from "../sketch.js";

/** @import { Cell, Operation, Sketch } from "../sketch.js" */
/**
 * @typedef {object} Place
 * @property {number} t
 * @property {Operation["kind"]} kind
 * @property {number[]} qubits
 * @property {string | null | undefined} slot None if it cannot be edited.
 * @property {Operation} [operation] Even one that has been removed.
 * @property {boolean} isFilled
 */

/** @param {Operation} operation @returns {Place} */
function holding(operation) {
  const { t, kind, qubits, slot, name } = operation;
  return { t, kind, qubits, slot, operation, isFilled: name !== NONE };
}

/** A bare wire stands for the measurement of its qubit in that step. @param {Sketch} sketch @param {Cell} cell @returns {Place | undefined} */
export function placeAt(sketch, cell) {
  const { width, isRing, isIsing, offsets } = sketch;
  const [t, { column, site }] = [stepOf(sketch, cell.column), cell];
  if (t < 1 || site >= width) return undefined;
  const covering = operationAt(sketch, cell);
  if (covering) return holding(covering);
  const isBond = isIsing && column === offsets[t];
  if (isBond && !isRing && site === width - 1) return undefined;
  const slot = callLocal("measurementSlot", t, site, isBond);
  const elsewhere = sketch.at(t).find((operation) => operation.slot === slot);
  if (elsewhere) return holding(elsewhere);
  return {
    t,
    kind: "measurement",
    qubits: isBond ? [site, (site + 1) % width] : [site],
    slot,
    isFilled: false,
  };
}
