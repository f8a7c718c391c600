// Sketches of circuits that are edited or the user's own, from the engine's list of their operations.

import { callLocal } from "../engine/bundles.js";
import { readLink, writeLink } from "../engine/links.js";
import { brickwork, measurementsAt, offsetsOf, plainSketch } from "./sketch.js";
import { symbols } from "./symbols.js";

/** @import { Report } from "../engine/types.js" */
/** @import { Circuit } from "./model.js" */
/** @import { Operation, Sketch } from "./sketch.js" */

/** @param {Operation} operation */
const isOnOneSite = ({ kind, qubits }) => kind === "measurement" && qubits.length === 1;

/** @param {string} link @returns {Sketch} */
function ask(link) {
  const { width, depth, own, reference, columns, operations } = callLocal("circuitOperations", link);
  /** @type {Operation[][]} */
  const steps = Array.from({ length: depth + 1 }, () => []);
  // A constant bit of the record is on no wire.
  for (const operation of operations) if (operation.qubits.length > 0) steps[operation.t].push(operation);
  const sketch = {
    ...brickwork({ width, depth, site: reference ?? undefined }, readLink(link)),
    symbols,
    at: (/** @type {number} */ step) => steps[step],
  };
  if (!own) return sketch;
  // Every step ends in a column where a measurement can be added.
  const withRoom = (/** @type {number} */ count, /** @type {number} */ before) => {
    const last = steps[before + 1].filter(({ column }) => column === count - 1);
    return count > 0 && last.every(isOnOneSite) ? count : count + 1;
  };
  return { ...sketch, isOwn: true, isRing: false, offsets: offsetsOf(columns.map(withRoom)) };
}

/** @type {{ link: string, sketch: Sketch } | undefined} */
let latest;

/** Of the first circuit of either study. Throws if the settings are refused, or it is too large. @param {string} link */
export function sketchOf(link) {
  if (latest?.link !== link) latest = { link, sketch: ask(link) };
  return latest.sketch;
}

/** @param {Report} report @param {Circuit} circuit @param {number} index Of the circuit in the report. @returns {Sketch} */
export function sketchOfReport(report, circuit, index) {
  const [{ link }, plain] = [report, plainSketch(report, circuit)];
  if (!circuit.isOwn && !circuit.isEdited) return plain;
  try {
    if (circuit.isOwn) return sketchOf(link);
    const { at } = sketchOf(index === 0 ? link : writeLink({ ...readLink(link), L: circuit.width }));
    // The list lacks step 0. The run's other circuits have the same edits, and measurements of their own.
    const edited = (/** @type {number} */ t) =>
      index === 0 && t > 0
        ? at(t)
        : [...at(t).filter(({ kind }) => kind === "gate"), ...measurementsAt(circuit, t)];
    return { ...plain, symbols, at: edited };
  } catch (/** @type {any} */ { message }) {
    if (!circuit.isOwn) return { ...plain, omission: `Its edits count, but are not marked. ${message}` };
    return {
      ...plain,
      isOwn: true,
      isRing: false,
      at: () => [],
      omission: `Only its wires are drawn. ${message}`,
    };
  }
}
