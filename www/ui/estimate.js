// How long a run takes. The engine's estimates are for one reference machine, so this one is timed against it.

import { defaultWorkers, callEngine } from "../engine/pool.js";

/** @import { Summary } from "../engine/types.js" */

const PROBE = "study=circuit&L=64&T=10&p=0.16&shots=5000&circuits=100";
/** On the machine in docs/performance.md. */
const PROBE_SECONDS = 0.0036;
const PROBES = 8;
/** Runs that would take a fast machine longer than this wait to be asked. */
const CHEAP_SECONDS = 2;

/** The least of all probes, since compilation and other work only ever slow one down. @type {number | undefined} */
let slowness;

/** Takes a few hundredths of a second, the first time. */
export async function timeThisMachine() {
  if (slowness !== undefined) return;
  for (let probe = 0; probe < PROBES; probe++) {
    const seconds = await callEngine("timeSampling", [PROBE]);
    // A browser that blurs its clock can report no time at all.
    if (seconds > 0) slowness = Math.min(seconds / PROBE_SECONDS, slowness ?? Infinity);
  }
}

/** @param {Summary} summary */
function referenceSeconds({ seconds, units }) {
  return seconds / Math.max(1, Math.min(defaultWorkers, units));
}

/** Networks wait to be asked, unless a user has just given files and expects their result. @param {Summary} summary */
export function isCheap(summary) {
  return (!summary.neural || summary.understood.length > 0) && referenceSeconds(summary) <= CHEAP_SECONDS;
}

/** @param {Summary} summary */
export function expectedSeconds(summary) {
  return (slowness ?? 1) * referenceSeconds(summary);
}
