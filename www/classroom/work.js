// A student's work on one part of an exercise: what it holds, what it is filed under, and how two copies join.

import { fingerprint } from "./names.js";

/** @import { Report, Row } from "../engine/types.js" */
/** @import { Exercise, Part } from "./format.js" */

/**
 * @typedef {{ report: Report, training: Row[] }} Result With the last news of each network's training.
 *
 * @typedef {object} Work
 * @property {string} [given] What the student last had checked, committed to, or wrote. In an [edit], the setting `edits`.
 * @property {string} [draft] What they have typed or chosen since.
 * @property {boolean} [done]
 * @property {boolean} [revealed] The student asked to see the answer.
 * @property {number} [tries]
 * @property {number} [hints]
 * @property {string} [link] The experiment that the answer was checked against, or that an [edit] started from.
 * @property {string} [within] And its margin, as `marginOf` writes it.
 * @property {boolean} [isOutdated] One of those two has changed, so the answer must be checked again.
 * @property {Row[]} [race] Of a [decode].
 * @property {Record<string, string>} [changes] To a [run]'s settings, for the last result that it showed.
 * @property {import("../screens/critical/by-hand.js").Collapse} [collapse] As the student left it.
 * @property {Result[]} [results] Those of a [run] that are slow to make again, oldest first.
 */

const MOST_RESULTS = 4;

/** @param {Part} part */
export const isTask = ({ kind }) => kind !== "read" && kind !== "run";

/** @param {Part} question */
export const marginOf = ({ within }) => JSON.stringify(within ?? null);

/** Work stays with its question when others are moved or added. Changing this loses what is stored. @param {Part} part */
export function keyOf({ kind, text, settings, answer, choice, run, circuit, goal, fewest }) {
  const held = circuit ?? run?.circuit;
  const editing = held || kind === "edit" ? [held, goal, fewest] : [];
  return fingerprint(
    JSON.stringify([kind, text, settings, answer, choice, run?.settings, ...editing]),
  ).toString(36);
}

/** Each part's key. Parts that are worded alike are numbered. @param {Exercise} exercise */
export function keysOf({ parts }) {
  const keys = parts.map(keyOf);
  const numbered = (/** @type {number} */ at) => {
    const earlier = keys.slice(0, at).filter((key) => key === keys[at]).length;
    return earlier > 0 ? `${keys[at]}-${earlier}` : keys[at];
  };
  return new Map(parts.map((part, at) => [part, numbered(at)]));
}

/** Both texts, unless one holds the other. */
export function joinTexts(first = "", second = "") {
  return first.includes(second) ? first : second.includes(first) ? second : `${first}\n\n${second}`;
}

/** @param {Result[]} older @param {Result[]} newer */
export function joinResults(older = [], newer = []) {
  const isRedone = (/** @type {Result} */ { report }) =>
    newer.some((other) => other.report.link === report.link);
  return [...older.filter((result) => !isRedone(result)), ...newer].slice(-MOST_RESULTS);
}

/**
 * Joins work from elsewhere to what is here. The further advanced answer stands, and no explanation is lost.
 * @param {Part} part @param {Work} here @param {Work} other
 * @returns {Work}
 */
export function joinWork({ kind }, here, other) {
  const isOtherAhead = !here.done && (other.done || (other.tries ?? 0) > (here.tries ?? 0));
  const joined = isOtherAhead ? { ...here, draft: undefined, ...other } : { ...other, ...here };
  if (here.done && !here.draft) joined.draft = undefined;
  if (here.done) joined.revealed = here.revealed;
  if (other.hints) joined.hints = Math.max(here.hints ?? 0, other.hints);
  // A quick [run] starts by itself, so merely opening the exercise leaves a record with no changes.
  if (other.changes && Object.keys(here.changes ?? {}).length === 0) joined.changes = other.changes;
  if (other.results) joined.results = joinResults(other.results, here.results);
  if (kind === "explain") joined.given = joinTexts(here.given, other.given);
  return joined;
}
