// Turns settings and the user's files into something that workers can plan.

import { LabError } from "./errors.js";
import { settingsText } from "./links.js";
import { callEngine } from "./pool.js";

/** @typedef {import("./types.js").DataFile} DataFile */
/** @typedef {string | Blob | ArrayBuffer | ArrayBufferView<ArrayBuffer>} Content */
/** @typedef {Content | { name: string, bytes?: Content, text?: string }} DataSource */

let lastId = 0;

/** @param {unknown} value */
function isContent(value) {
  return (
    typeof value === "string" ||
    value instanceof Blob ||
    value instanceof ArrayBuffer ||
    ArrayBuffer.isView(value)
  );
}

/**
 * @param {any} source A {@link DataSource}.
 * @param {number} index
 */
function nameSource(source, index) {
  /** @type {any} */
  const content = isContent(source) ? source : (source?.bytes ?? source?.text);
  if (!isContent(content)) {
    const message = "data must be a File, a string, bytes or { name, bytes }, or an array of these.";
    throw new LabError({ kind: "refused", message });
  }
  return { name: source.name ?? `data${index + 1}`, blob: new Blob([/** @type {BlobPart} */ (content)]) };
}

/** Past the size limit, nothing is read. @param {DataSource[]} sources @returns {Promise<DataFile[]>} */
export async function readFiles(sources) {
  const files = sources.map(nameSource);
  if (files.length > 0)
    await callEngine("requireSize", [files.reduce((sum, { blob }) => sum + blob.size, 0)]);
  return Promise.all(
    files.map(async ({ name, blob }) => ({ name, bytes: new Uint8Array(await blob.arrayBuffer()) })),
  );
}

/**
 * @param {import("./links.js").Settings} settings
 * @param {DataSource | DataSource[] | FileList} data
 * @returns {Promise<import("./types.js").Job>}
 */
export async function makeJob(settings, data = []) {
  const sources = Array.isArray(data) || data instanceof FileList ? [...data] : [data];
  return { id: ++lastId, settings: await settingsText(settings), data: await readFiles(sources) };
}
