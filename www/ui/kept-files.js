// The files and saved reports that the user has opened. A link cannot hold them, so the history holds their ids.

import { readFiles } from "../engine/jobs.js";
import { discardRunsOn } from "./kept-runs.js";
import { discard, keep, keepJson, newId, recall } from "./kept.js";

/** @import { DataFile, Report } from "../engine/types.js" */
/** @import { Files, Inputs } from "./state.js" */
/** @typedef {{ files?: string, opened?: string }} Ids */

const [FILES, OPENED] = ["files/1/", "opened/1/"];

/** This tab's, which need not be read again. @type {Map<string, File[]>} */
const inHand = new Map();

/** As bytes, since a file may change on disk. @param {Files} files @returns Whether they will outlast a reload. */
export async function keepFiles({ id, list }) {
  inHand.set(id, list);
  const bytes = list.reduce((sum, { size }) => sum + size, 0);
  // The plan reports files that are too large, or cannot be read.
  const contents = await readFiles(list).catch(() => undefined);
  return !contents || !inHand.has(id) || keep(FILES + id, contents, bytes);
}

/** With their results. @param {Files} files */
export function discardFiles({ id }) {
  inHand.delete(id);
  return Promise.all([discard(FILES + id), discardRunsOn(id)]);
}

/** @param {Report} report @returns {Promise<Ids>} */
export async function keepOpened(report) {
  const opened = newId();
  await keepJson(OPENED + opened, report);
  return { opened };
}

/** @param {Inputs} inputs @returns {Ids} */
export function idsOf({ files, opened }) {
  return { files: files?.id, opened: opened?.id };
}

/** Those that are still kept. @param {Ids} ids @returns {Promise<Pick<Inputs, "files" | "opened">>} */
export async function recallByIds({ files, opened }) {
  const report = opened && (await recall(OPENED + opened));
  if (opened && report) return { opened: { id: opened, report } };
  if (!files) return {};
  const asFile = (/** @type {DataFile} */ { name, bytes }) => new File([bytes], name);
  const list = inHand.get(files) ?? (await recall(FILES + files))?.map(asFile);
  return list ? { files: { id: files, list } } : {};
}
