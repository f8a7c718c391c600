// What an exercise's link asks for.

import { ALL } from "../ui/controls.js";
import { studies } from "../ui/studies.js";
import { parseExercise } from "./format.js";
import { OWN, sourceOf } from "./library.js";
import { FIRST_VERSION, LINK_VERSION, fingerprint } from "./names.js";

/**
 * @typedef {object} Assignment
 * @property {Record<string, string>} pairs Those of its link, without `embed`.
 * @property {string} source
 * @property {import("./format.js").Exercise} exercise
 * @property {string} edition Tells exercises with one title apart.
 * @property {boolean} asksName
 * @property {string} course
 * @property {string[]} locks
 */

/** In `lock=`, every setting that the exercise does not ask the student to change. */
export const OTHERS = "others";
/** The edition of the lab's own exercises, whose work outlasts changes to their text. */
export const BUILT_IN = "built-in";

const KEYS = ["v", "screen", "view", "exercise", "text", "names", "course", "lock", "embed"];

/** @param {string} text */
const quoted = (text) => `“${text.slice(0, 40)}”`;

/** Refuses a link of the Exercises screen that holds something that would have no effect. @param {Record<string, string>} pairs */
export function checkLink(pairs) {
  const { v = LINK_VERSION, names = "0", view = "lecturer" } = pairs;
  const unknown = Object.keys(pairs).find((key) => !KEYS.includes(key));
  if (unknown)
    throw new Error(`An exercise's link has no setting ${quoted(unknown)}. It has: ${KEYS.join(", ")}.`);
  if (![FIRST_VERSION, LINK_VERSION].includes(v))
    throw new Error("This link was made by a newer version of the lab.");
  if (!["0", "1"].includes(names)) throw new Error("names must be 1, to ask for the student's name, or 0.");
  if (view !== "lecturer") throw new Error(`view must be lecturer, not ${quoted(view)}.`);
}

/** A lock that names no setting would leave the one that was meant open. @param {string} lock */
function readLocks(lock) {
  const locks = lock.split(/[,\s]+/).filter(Boolean);
  const known = [
    OTHERS,
    ALL,
    "study",
    ...studies().flatMap(({ settings }) => settings.map(({ name }) => name)),
  ];
  const unknown = locks.filter((name) => !known.includes(name));
  if (unknown.length === 0) return locks;
  throw new Error(
    `lock names ${unknown.map(quoted).join(" and ")}, and the lab has no such setting. ` +
      `It takes ${OTHERS}, or settings as an experiment's link spells them, such as L,T.`,
  );
}

/** @param {Record<string, string>} link @returns {Promise<Assignment>} */
export async function readAssignment(link) {
  checkLink(link);
  if (!("exercise" in link)) throw new Error("This link names no exercise.");
  const source = await sourceOf(link);
  return {
    pairs: Object.fromEntries(Object.entries(link).filter(([key]) => key !== "embed")),
    source,
    exercise: parseExercise(source),
    edition: link.exercise === OWN ? fingerprint(source.replace(/\s+/g, "")).toString(36) : BUILT_IN,
    asksName: link.names === "1",
    course: link.course ?? "",
    locks: readLocks(link.lock ?? ""),
  };
}
