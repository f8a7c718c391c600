// The edits that an [edit] allows: how many a student has made, and the fewest that reach its goal.

import { NONE } from "../circuit/model.js";

/** @import { Operation } from "../circuit/sketch.js" */
/** @import { Rules } from "../circuit/editing/editor.js" */
/** @import { Part } from "./format.js" */
/** @import { Engine, Settings } from "./solver.js" */
/** @typedef {{ slot: string, values: string[] }} Move A place that may be edited, and what else could be put there. */
/** @typedef {{ edits: string, count: number }} Solution The setting `edits`, and how many of them the solution adds. */

/** Edited circuits that one search may run. */
const MOST_TRIES = 1000;

/** The word in `allow:` for swapping gates. Its others are bases. */
const GATES = "gates";

/** @param {Engine} engine @param {Settings} start @param {Part} part @returns {Rules} */
export function rulesOf(engine, start, { allow, steps }) {
  /** @type {string[]} */
  const known = engine.call("gateNames").bases;
  const allowed =
    allow?.map((word) => word.toLowerCase()) ?? [...known, GATES].map((word) => word.toLowerCase());
  const bases = known.filter((basis) => allowed.includes(basis.toLowerCase()));
  const gates = allowed.includes(GATES);
  if (new Set(allowed).size > bases.length + Number(gates))
    throw new Error(`“allow:” takes ${[...known, GATES].join(", ")}, and nothing else.`);
  const { own, reference, depth } = listingOf(engine, start);
  const late = steps?.find((step) => step > depth);
  if (late) throw new Error(`“steps:” names step ${late}, but the circuit has ${depth}.`);
  // Measuring the reference itself would solve any puzzle about it.
  return { bases, gates, steps, spared: own ? reference : undefined };
}

/** @param {Engine} engine @param {Settings} settings @returns {{ width: number, depth: number, own: boolean, reference: number, operations: Operation[] }} */
const listingOf = (engine, settings) => engine.call("circuitOperations", engine.writeLink(settings));

/** In how many places two editions of a circuit differ. @param {Engine} engine @param {Settings} start @param {string} edits */
export function countEdits(engine, start, edits) {
  const [before, after] = [start, { ...start, edits }].map((settings) => {
    const { operations } = listingOf(engine, settings);
    return new Map(operations.map(({ slot, name }) => [slot, name]));
  });
  const slots = new Set([...before.keys(), ...after.keys()].filter(Boolean));
  return [...slots].filter((slot) => (before.get(slot) ?? NONE) !== (after.get(slot) ?? NONE)).length;
}

/** @param {Engine} engine @param {Settings} start @param {Rules} rules @returns {Move[]} */
function movesOf(engine, start, { bases, gates, steps, spared = -1 }) {
  const { width, depth, operations } = listingOf(engine, start);
  const names = engine.call("gateNames");
  const open = steps ?? Array.from({ length: depth }, (_, before) => before + 1);
  const isIsing = start.gates === "ising";

  /** @type {Map<string, string[]>} */
  const moves = new Map();
  for (const t of bases.length > 0 ? open : []) {
    for (let qubit = 0; qubit < width; qubit++) {
      if (qubit !== spared) moves.set(engine.call("measurementSlot", t, qubit, false), bases);
      if (isIsing && (qubit < width - 1 || start.layout !== "line"))
        moves.set(engine.call("measurementSlot", t, qubit, true), [names.bond]);
    }
  }
  for (const { t, kind, name, qubits, paulis, slot } of operations) {
    const isAllowed = kind === "gate" ? gates : bases.length > 0 && !qubits.includes(spared);
    if (!slot || !open.includes(t) || !isAllowed) continue;
    const others = kind === "gate" ? names[qubits.length === 1 ? "one" : "two"] : (moves.get(slot) ?? []);
    const present = kind === "gate" || name === NONE ? name : paulis;
    moves.set(
      slot,
      [NONE, ...others].filter((value) => value !== present),
    );
  }
  return [...moves].map(([slot, values]) => ({ slot, values }));
}

/**
 * Each way to make so many more moves, as the setting `edits`.
 * @param {Engine} engine @param {Settings} settings @param {Move[]} moves @param {number} count
 * @returns {Generator<string>}
 */
function* editions(engine, settings, moves, count) {
  if (count === 0) return yield settings.edits ?? NONE;
  const link = engine.writeLink(settings);
  for (const [at, { slot, values }] of moves.entries()) {
    for (const value of values) {
      const edits = engine.call("editCircuit", link, slot, value);
      yield* editions(engine, { ...settings, edits }, moves.slice(at + 1), count - 1);
    }
  }
}

/**
 * Tries every allowed edit, then every pair, and so on.
 * @param {Engine} engine @param {Part} edit @param {Settings} start @param {(edits: string) => Promise<boolean>} works
 * @returns {Promise<Solution | undefined>} Nothing if the search gives up, or passes the most that `fewest` allows.
 */
export async function shortestSolution(engine, edit, start, works) {
  const moves = movesOf(engine, start, rulesOf(engine, start, edit));
  let tried = 0;
  for (let count = 0; count <= Math.min(edit.fewest?.most ?? Infinity, moves.length); count++) {
    for (const edits of editions(engine, start, moves, count)) {
      if (await works(edits)) return { edits, count };
      if (++tried < MOST_TRIES) continue;
      if (!edit.fewest) return undefined;
      throw new Error(
        `“fewest:” would have to try over ${MOST_TRIES} circuits. Narrow it with “allow:” or “steps:”.`,
      );
    }
  }
  return undefined;
}
