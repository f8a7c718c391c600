// Long runs, finished or not, kept so that Back, Stop or a reload does not lose them.

import { load, remove, save } from "./storage.js";

/** @import { Checkpoint, Report, Summary } from "../engine/types.js" */
/** @typedef {{ checkpoint?: Checkpoint, isRunning?: boolean, report?: Report }} Kept */

const FORMAT = 1;
const MOST_IN_MEMORY = 4;

/** @type {Map<string, Kept>} */
const recent = new Map();

/** Storage holds each study's last run. @param {Summary} summary */
const keyOf = (summary) => `run:${summary.settings.study}`;

/** @param {Summary} summary @returns {Kept} */
export function kept(summary) {
  const inMemory = recent.get(summary.link);
  if (inMemory) return { ...inMemory, isRunning: false };
  const stored = load(keyOf(summary));
  const isSame =
    stored?.format === FORMAT && stored.engine === summary.engine && stored.link === summary.link;
  return isSame ? stored : {};
}

/** @param {Summary} summary @param {Kept} run @returns Whether it will outlast a reload. */
export function keep(summary, run) {
  const { engine, link } = summary;
  recent.delete(link);
  recent.set(link, run);
  if (recent.size > MOST_IN_MEMORY) recent.delete([...recent.keys()][0]);
  const isSaved = save(keyOf(summary), { format: FORMAT, engine, link, ...run });
  if (!isSaved) remove(keyOf(summary));
  return isSaved;
}
