// A circuit as the diagram lays it out: operations on a grid of columns and wires.

import { readLink } from "../engine/links.js";

/** @import { Report } from "../engine/types.js" */
/** @import { Circuit } from "./model.js" */

/**
 * As the engine's `circuitOperations` gives it.
 * @typedef {object} Operation
 * @property {number} t
 * @property {number} column Within its step.
 * @property {"gate" | "measurement" | "reset" | "feedback" | "noise"} kind
 * @property {string} name Stim's. A random gate has none.
 * @property {number[]} qubits
 * @property {string} paulis A letter for each qubit, or none.
 * @property {string | null} [slot] What an edit calls it.
 * @property {number | null} [bit] Its place in the record.
 * @property {number | null} [control] The bit that feedback reads.
 * @property {boolean} [edited]
 *
 * @typedef {object} Sketch
 * @property {number} width
 * @property {number} depth
 * @property {number | undefined} site The reference's partner, or in one's own circuit the reference itself.
 * @property {boolean} isOwn Written in Stim's language. Otherwise it is brickwork.
 * @property {boolean} isRing
 * @property {boolean} isIsing
 * @property {boolean} isScrambled
 * @property {number[]} offsets For steps 0 to T + 1, how many columns lie before them.
 * @property {(step: number) => Operation[]} at
 * @property {typeof import("./symbols.js").symbols} [symbols] Draws what plain brickwork lacks.
 * @property {string} [omission] Why operations are missing from it.
 *
 * @typedef {{ column: number, site: number }} Cell Its column counts from the circuit's start.
 */

/** A step of brickwork has two columns. */
export const [GATES, MEASUREMENTS] = [0, 1];

/** @param {number[]} columns Of each step. */
export function offsetsOf(columns) {
  let before = 0;
  return [0, 0, ...columns.map((count) => (before += count))];
}

/** @param {{ width: number, depth: number, site: number | undefined }} size @param {Record<string, any>} settings */
export function brickwork({ width, depth, site }, { layout, gates, start }) {
  const [isRing, isIsing, isScrambled] = [layout !== "line", gates === "ising", start === "scrambled"];
  const offsets = offsetsOf(Array(depth).fill(2));
  return { width, depth, site, isOwn: false, isRing, isIsing, isScrambled, offsets };
}

/** What stays the same while a circuit is edited or decoded. @param {string} link */
export function identityOf(link) {
  const { seed, L, T, p, gates, layout, start, stim } = readLink(link);
  return JSON.stringify([seed, L, T, p, gates, layout, start, stim]);
}

/** @param {Circuit} circuit @param {number} t @returns {Operation[]} */
export function measurementsAt({ measurements, starts, width }, t) {
  return measurements.slice(starts[t], starts[t + 1]).map(({ site, bond, pauli }, index) => ({
    t,
    column: bond ? GATES : MEASUREMENTS,
    kind: "measurement",
    name: "M",
    qubits: bond ? [site, (site + 1) % width] : [site],
    paulis: bond ? "XX" : (pauli?.[0] ?? "Z"),
    bit: starts[t] + index,
  }));
}

/** @param {Circuit} circuit @param {boolean} isRing @param {number} t @returns {Operation[]} */
function randomGatesAt({ steps, width, isIsing }, isRing, t) {
  const first = steps[t - 1].first_gate;
  return Array.from({ length: isIsing ? 0 : (width - (isRing ? 0 : first)) >> 1 }, (_, pair) => {
    const qubits = [first + 2 * pair, (first + 2 * pair + 1) % width];
    return { t, column: GATES, kind: "gate", name: "", qubits, paulis: "" };
  });
}

/** Unedited brickwork needs its report alone, and so is drawn at any size. @param {Report} report @param {Circuit} circuit @returns {Sketch} */
export function plainSketch({ settings }, circuit) {
  const plain = brickwork(circuit, settings);
  const gatesAt = (/** @type {number} */ t) => (t > 0 ? randomGatesAt(circuit, plain.isRing, t) : []);
  return { ...plain, at: (t) => [...gatesAt(t), ...measurementsAt(circuit, t)] };
}

/** The top and bottom wire of each piece of an operation. One that closes the ring has two. @param {Sketch} sketch @param {Operation} operation */
export function spansOf({ isOwn, width }, { qubits }) {
  const [top, bottom] = [Math.min(...qubits), Math.max(...qubits)];
  const closesRing = !isOwn && qubits[0] > qubits[1];
  return closesRing ? [bottom, -1].map((from) => [from, from < 0 ? top : width]) : [[top, bottom]];
}

/** @param {Sketch} sketch @param {number} column */
export const stepOf = ({ offsets }, column) => offsets.findIndex((before) => before > column) - 1;

/** @param {Sketch} sketch @param {Cell} cell */
export function operationAt(sketch, { column, site }) {
  const step = stepOf(sketch, column);
  const covers = (/** @type {Operation} */ operation) =>
    sketch.offsets[step] + operation.column === column &&
    // The bonds of an Ising chain share wires, so each has the cell of its first.
    (sketch.isIsing
      ? operation.qubits[0] === site
      : spansOf(sketch, operation).some(([top, bottom]) => top <= site && site <= bottom));
  return sketch.at(step).find(covers);
}
