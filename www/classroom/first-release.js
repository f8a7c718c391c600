// Work as the first release stored it: one record for each title, course and name. It is read, and never changed.

import { read } from "../ui/storage.js";
import { FIRST_VERSION, fingerprint, plainName } from "./names.js";
import { keyOf } from "./work.js";

/** @import { Exercise, Part } from "./format.js" */
/** @import { Work } from "./work.js" */

/** The keys that the lab's own questions had before they were reworded. @type {Record<string, string | undefined>} */
const FORMER_KEYS = {
  "Measurement and purification/Question 3": "3nz9ap6cj2vjw",
  "Werner states: one observable/Question 2": "2ecw36x62tagp",
};

/**
 * @param {Exercise} exercise
 * @param {{ name: string, course: string }} student
 * @returns {Promise<((part: Part) => Work | undefined) | undefined>} Nothing if there is no such record.
 */
export async function firstReleaseWork({ title }, { name, course }) {
  const owner = [title, plainName(course, FIRST_VERSION), plainName(name, FIRST_VERSION)];
  const stored = await read(`exercise/1/${fingerprint(JSON.stringify(owner)).toString(36)}`);
  if (stored?.format !== 1) return undefined;
  return (part) => stored.work[keyOf(part)] ?? stored.work[FORMER_KEYS[`${title}/${part.label}`] ?? ""];
}
