// Who is working on an assignment in this browser.

import { read, write } from "../ui/storage.js";
import { firstReleaseWork } from "./first-release.js";
import { FIRST_VERSION, LINK_VERSION, plainName } from "./names.js";

/** @import { Assignment } from "./assignment.js" */

/** @param {Assignment} assignment */
const nameKey = ({ course }) => `student/${plainName(course, FIRST_VERSION)}`;

/** The name last given in this course, or none. @param {Assignment} assignment */
export async function keptName(assignment) {
  return assignment.asksName ? String((await read(nameKey(assignment)))?.name ?? "") : "";
}

/** @param {Assignment} assignment @param {string} name */
export async function keepName(assignment, name) {
  if (assignment.asksName) await write(nameKey(assignment), { format: 1, name });
}

/** @param {Assignment} assignment @param {string} name @returns {Promise<import("./names.js").Student>} */
export async function studentOf({ exercise, course, pairs }, name) {
  // A typed link has no version. Whoever began it under the first release keeps the circuits that they had.
  const version =
    pairs.v ?? ((await firstReleaseWork(exercise, { name, course })) ? FIRST_VERSION : LINK_VERSION);
  return { name, course, version };
}
