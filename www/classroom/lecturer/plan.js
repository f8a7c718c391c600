// The assignment that a lecturer is preparing. The tools all show it, and the browser keeps it.

import { onChangeElsewhere, read, update } from "../../ui/storage.js";
import { OWN, builtIn, fetchText, pairsHolding } from "../library.js";
import { LINK_VERSION } from "../names.js";

/**
 * @typedef {object} Choices
 * @property {string} exercise The name of one of the lab's, or `own`.
 * @property {string} source The text of the lecturer's own.
 * @property {string} course
 * @property {boolean} asksName
 * @property {string} lock
 * @property {string} version Of the link.
 * @property {string} classList
 */

/** The first release kept `source` alone under this key. */
const KEY = "exercise-draft";

/** @param {AbortSignal} signal */
export async function openPlan(signal) {
  const [exercises, template, stored] = await Promise.all([builtIn(), fetchText("template"), read(KEY)]);
  /** @type {Choices} */
  const defaults = {
    exercise: exercises[0].name,
    source: template,
    course: "",
    asksName: true,
    lock: "",
    version: LINK_VERSION,
    classList: "",
  };
  /** @type {Choices} */
  let choices = { ...defaults, ...stored };
  /** @type {((changed: Partial<Choices>) => void)[]} */
  const listeners = [];

  /** @param {Partial<Choices>} changed */
  function take(changed) {
    choices = { ...choices, ...changed };
    for (const listener of listeners) listener(changed);
  }
  onChangeElsewhere(KEY, async () => take(await read(KEY)), signal);

  return {
    exercises,
    choices: () => choices,
    source: () => exercises.find(({ name }) => name === choices.exercise)?.source ?? choices.source,

    /** @param {Partial<Choices>} changed */
    change(changed) {
      void update(KEY, (kept) => ({ ...kept, ...changed, format: 1 }));
      take(changed);
    },

    /** Calls a listener now, and after each change. @param {(changed: Partial<Choices>) => void} listener */
    watch(listener) {
      listeners.push(listener);
      listener(choices);
    },

    /** Asks first if the lecturer's own exercise would be lost. @param {string} source */
    mayReplaceOwn: (source) =>
      [template, source].includes(choices.source) ||
      confirm("Replace the exercise of your own that this browser keeps?"),

    /** Those of the link. */
    async pairs() {
      const { exercise, source, course, asksName, lock, version } = choices;
      const options = Object.entries({
        v: version,
        names: asksName ? "1" : "",
        course: course.trim(),
        lock: lock.replace(/\s/g, ""),
      });
      return {
        ...Object.fromEntries(options.filter(([, value]) => value)),
        ...(exercise === OWN ? await pairsHolding(source) : { exercise }),
      };
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof openPlan>>} Plan */
