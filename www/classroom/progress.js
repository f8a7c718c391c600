// A student's work on one exercise, kept in the browser and the same in every tab.
// Each part has records of its own, under `work/1/TITLE, COURSE AND NAME/EDITION/PART`.

import { keys, onChangeElsewhere, read, update, writeAtOnce } from "../ui/storage.js";
import { firstReleaseWork } from "./first-release.js";
import { fingerprint, plainName } from "./names.js";
import { isTask, joinResults, joinTexts, joinWork, keysOf } from "./work.js";

/** @import { Exercise, Part } from "./format.js" */
/** @import { Result, Work } from "./work.js" */
/** @typedef {Record<string, Work>} Records By key: a whole exercise's work, as a hand-in file holds it. */

/** Results are large, so they stand apart from the record that changes as a slider moves. */
const RESULTS = "+results";

export class Progress {
  /** @type {Map<string, Work>} */
  #records = new Map();
  /** How often this tab has changed each record. @type {Map<string, number>} */
  #edits = new Map();
  #changes = new EventTarget();
  #keys;
  /** The part that each record belongs to. @type {Map<string, Part>} */
  #parts = new Map();
  #shelf;
  #prefix;

  /** @param {{ exercise: Exercise, edition: string }} assignment @param {import("./names.js").Student} student */
  static async open(assignment, student) {
    const progress = new Progress(assignment, student);
    const earlier = await firstReleaseWork(assignment.exercise, student);
    for (const [part, key] of progress.#keys) progress.#records.set(key, earlier?.(part) ?? {});
    await Promise.all([...progress.#parts.keys()].map((key) => progress.#refresh(key)));
    return progress;
  }

  /** @param {{ exercise: Exercise, edition: string }} assignment @param {import("./names.js").Student} student */
  constructor({ exercise, edition }, { name, course, version }) {
    const owner = [exercise.title, plainName(course, version), plainName(name, version)];
    this.#shelf = `work/1/${fingerprint(JSON.stringify(owner)).toString(36)}/`;
    this.#prefix = `${this.#shelf}${edition}/`;
    this.#keys = keysOf(exercise);
    for (const [part, key] of this.#keys) {
      this.#parts.set(key, part);
      if (part.kind === "run") this.#parts.set(key + RESULTS, part);
    }
  }

  /** Takes in what other tabs do. @param {AbortSignal} signal */
  followOtherTabs(signal) {
    onChangeElsewhere(this.#prefix, (key) => void this.#refresh(key.slice(this.#prefix.length)), signal);
  }

  /**
   * Calls a listener now, and after each change.
   * @param {Part | undefined} part The only one of interest, if any.
   * @param {() => void} listener
   * @param {AbortSignal} signal
   */
  watch(part, listener, signal) {
    this.#changes.addEventListener(part ? this.#keyOf(part) : "any", listener, { signal });
    listener();
  }

  /** @param {Part} part @returns {Work} */
  of(part) {
    return this.#records.get(this.#keyOf(part)) ?? {};
  }

  /** @param {Part} run */
  resultsOf(run) {
    return this.#records.get(this.#keyOf(run) + RESULTS)?.results ?? [];
  }

  /** @param {Part} part @param {Work} change */
  update(part, change) {
    return this.#change(this.#keyOf(part), (work) => ({ ...work, ...change }));
  }

  /** If another tab has written what this one has not yet heard of, both texts are kept. @param {Part} part @param {string} text */
  explain(part, text) {
    const known = this.of(part).given;
    return this.#change(this.#keyOf(part), (work) => {
      const given = work.given === known ? text : joinTexts(work.given, text);
      return { ...work, given, done: given.trim() !== "" };
    });
  }

  /** @param {Part} run @param {Result} result */
  keepResult(run, result) {
    return this.#change(this.#keyOf(run) + RESULTS, ({ results }) => ({
      results: joinResults(results, [result]),
    }));
  }

  /** Empty records, and not none, so that the first release's do not show through. */
  async clear() {
    await Promise.all([...this.#parts.keys()].map((key) => this.#change(key, () => ({}))));
  }

  count() {
    const tasks = [...this.#keys.keys()].filter(isTask);
    return { done: tasks.filter((part) => this.of(part).done).length, total: tasks.length };
  }

  /** @returns {Records} */
  records() {
    return Object.fromEntries([...this.#records].filter(([, work]) => Object.keys(work).length > 0));
  }

  /** How many of these records are for parts that the exercise no longer has. @param {Records} records */
  countStrays(records) {
    return Object.keys(records).filter((key) => !this.#parts.has(key)).length;
  }

  /** @param {Records} records */
  async join(records) {
    const joins = [...this.#parts].map(
      ([key, part]) => records[key] && this.#change(key, (work) => joinWork(part, work, records[key])),
    );
    await Promise.all(joins);
  }

  /**
   * The answers that another edition has for tasks that were never touched in this one. It may be this exercise before
   * an edit, or another with the same title: only the student can tell. Of several, the one with the most.
   */
  async otherEdition() {
    const stored = await keys(this.#shelf);
    const isUntouched = (/** @type {string} */ key) => !stored.includes(this.#prefix + key);
    /** @type {Map<string, Records>} */
    const editions = new Map();
    for (const whole of stored) {
      const [edition, key] = whole.slice(this.#shelf.length).split("/");
      if (this.#parts.has(key) && isUntouched(key))
        editions.set(edition, { ...editions.get(edition), [key]: await read(whole) });
    }
    const offers = [...editions.values()].map((records) => ({
      records,
      answers: Object.values(records).filter(({ given, draft }) => given || draft).length,
    }));
    return offers.sort((left, right) => right.answers - left.answers).find(({ answers }) => answers > 0);
  }

  /** @param {Part} part */
  #keyOf(part) {
    return this.#keys.get(part) ?? "";
  }

  /** Shows the change at once, and makes it again to whatever storage holds by then. @param {string} key @param {(work: Work) => Work} change */
  async #change(key, change) {
    const before = this.#records.get(key) ?? {};
    const edit = (this.#edits.get(key) ?? 0) + 1;
    this.#edits.set(key, edit);
    const stored = update(this.#prefix + key, (work) => change(work ?? before));
    this.#take(key, change(before));
    const hurry = () => writeAtOnce(this.#prefix + key, this.#records.get(key));
    addEventListener("pagehide", hurry);
    await stored.finally(() => removeEventListener("pagehide", hurry));
    if (edit === this.#edits.get(key)) await this.#refresh(key);
  }

  /** @param {string} key */
  async #refresh(key) {
    const edit = this.#edits.get(key);
    const work = await read(this.#prefix + key);
    if (work && edit === this.#edits.get(key)) this.#take(key, work);
  }

  /** @param {string} key @param {Work} work */
  #take(key, work) {
    if (JSON.stringify(work) === JSON.stringify(this.#records.get(key))) return;
    this.#records.set(key, work);
    for (const name of [key, "any"]) this.#changes.dispatchEvent(new Event(name));
  }
}
