// All that is known of one experiment, and what follows from it. The store changes it, and views only read it.

import { asText, fullLink, spellOut } from "../engine/links.js";

/** @import { Pairs, Values } from "../engine/links.js" */
/** @import { Checkpoint, Report, Summary } from "../engine/types.js" */
/**
 * @typedef {{ id: string, list: File[] }} Files The user's, as given at one time.
 * @typedef {{ id: string, report: Report }} Opened A saved report.
 *
 * @typedef {object} Inputs What the user has asked for. Every change makes a new object.
 * @property {string} study
 * @property {Pairs} chosen The other settings take their defaults.
 * @property {Files} [files]
 * @property {Opened} [opened] It is shown in place of a run.
 * @property {number} [gesture] Changes of one drag share it, and one Back undoes them. Inputs from a link have none.
 *
 * @typedef {"planning" | "empty" | "ready" | "running" | "done" | "stopped" | "error"} Phase
 * @typedef {Error & { kind?: string, setting?: string, preview?: string }} Failure
 *
 * @typedef {object} Work What has been done about some inputs, which may no longer be the latest.
 * @property {Inputs} inputs
 * @property {Phase} phase
 * @property {string} [identity] Of the result that these inputs give.
 * @property {Summary} [summary]
 * @property {Failure} [error]
 * @property {number} [share] Of the run that is done.
 * @property {Checkpoint} [checkpoint] Where Run would go on from.
 * @property {number} [seconds] That the run took.
 *
 * @typedef {{ report: Report, identity: string, origin: "run" | "kept" | "opened" }} Result
 *
 * @typedef {object} State
 * @property {Inputs} inputs
 * @property {import("./studies.js").Study} [study] Known once the engine has arrived.
 * @property {Work} [work]
 * @property {Result} [result] The last one, of whatever inputs.
 * @property {boolean} [isUnsaved] Storage refused the last files or run that it was given.
 */

/** The work on the latest inputs. @param {State} state @returns {Work} */
export function workOf({ inputs, work }) {
  return work?.inputs === inputs ? work : { inputs, phase: "planning" };
}

/** Whether the result is of the latest inputs. @param {State} state */
export function isCurrent(state) {
  return state.result !== undefined && state.result.identity === workOf(state).identity;
}

/** The pairs of the experiment's link. @param {Inputs} inputs @returns {Pairs} */
export function pairsOf({ study, chosen }) {
  return spellOut({ study, ...chosen }) ?? { study, ...chosen };
}

/** What each control shows. One whose default depends on a refused setting shows nothing. @param {State} state @returns {Pairs} */
export function valuesOf({ inputs, study }) {
  const [pairs, { chosen }] = [pairsOf(inputs), inputs];
  const entries = study?.settings.map(({ name, kind, default: fixed }) => {
    const typed = kind === "choice" ? undefined : chosen[name];
    return [name, typed ?? pairs[name] ?? fixed ?? ""];
  });
  return entries ? Object.fromEntries(entries) : chosen;
}

/**
 * The settings chosen after a change. Two kinds that a link may have brought are dropped: unknown ones, which no
 * control could remove, and defaults that depend on other settings, such as the best decoder for the gates, so that
 * they follow those again.
 * @param {State} state
 * @param {Values} changes
 */
export function chosenAfter({ inputs, study }, changes) {
  if (!study || inputs.gesture !== undefined) return asText({ ...inputs.chosen, ...changes });
  const isKnown = (/** @type {string} */ name) => study.settings.some((field) => field.name === name);
  const chosen = Object.fromEntries(Object.entries(inputs.chosen).filter(([name]) => isKnown(name)));
  const linkWithout = (name = "") => fullLink({ study: study.name, ...chosen, [name]: undefined });
  const link = linkWithout();
  for (const { name, default: fixed } of study.settings) {
    if (fixed === null && linkWithout(name) === link) delete chosen[name];
  }
  return asText({ ...chosen, ...changes });
}
