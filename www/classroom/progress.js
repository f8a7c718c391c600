// A student's work on one exercise, kept in the browser.

import { load, remove, save } from "../ui/storage.js";
import { fingerprint, plainName } from "./names.js";

/** @import { Exercise, Part } from "./format.js" */

const FORMAT = 1;

/**
 * @typedef {object} Work On one part.
 * @property {string} [given] What the student typed or chose.
 * @property {boolean} [done]
 * @property {boolean} [revealed] The student asked to see the answer.
 * @property {number} [tries]
 * @property {number} [hints]
 * @property {string} [link] The experiment that the answer was checked against.
 */

/** @param {Part} part */
export const isTask = ({ kind }) => kind !== "read" && kind !== "run";

/** Work stays with its question when a lecturer moves or adds others, and is dropped when the question changes. @param {Part} part */
function keyOf({ kind, text, settings, answer, choice, run }) {
  return fingerprint(JSON.stringify([kind, text, settings, answer, choice, run?.settings])).toString(36);
}

export class Progress {
  /** @type {Record<string, Work>} What this tab has done since the last save that succeeded. */
  #unsaved = {};
  /** Called after each change. */
  onChange = () => {};

  /**
   * @param {Exercise} exercise
   * @param {{ name: string, course: string }} student
   */
  constructor(exercise, { name, course }) {
    this.exercise = exercise;
    // With the format in the key, one version of the lab never overwrites what another wrote.
    this.key = `exercise/${FORMAT}/${fingerprint(JSON.stringify([exercise.title, plainName(course), plainName(name)])).toString(36)}`;
  }

  /** Read afresh each time, since another tab may have added to it. @returns {Record<string, Work>} */
  #all() {
    const stored = load(this.key);
    return { ...(stored?.format === FORMAT ? stored.work : {}), ...this.#unsaved };
  }

  get isSaved() {
    return Object.keys(this.#unsaved).length === 0;
  }

  /** @param {Part} part @returns {Work} */
  of(part) {
    return this.#all()[keyOf(part)] ?? {};
  }

  /** @param {Part} part @param {Work} change */
  update(part, change) {
    this.#unsaved[keyOf(part)] = { ...this.of(part), ...change };
    if (save(this.key, { format: FORMAT, work: this.#all() })) this.#unsaved = {};
    this.onChange();
  }

  clear() {
    this.#unsaved = {};
    remove(this.key);
  }

  count() {
    const tasks = this.exercise.parts.filter(isTask);
    return { done: tasks.filter((part) => this.of(part).done).length, total: tasks.length };
  }
}
