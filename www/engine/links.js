// Links, read and written by the engine on this thread. All but `settingsText` need the core to have arrived.

import { callLocal, compiled } from "./bundles.js";

/**
 * @typedef {Record<string, unknown>} Values Settings by name. An array is a comma list, and undefined is left out.
 * @typedef {Record<string, string>} Pairs Values as a link holds them.
 * @typedef {string | URL | Values} Settings A settings string, a whole link, or values.
 */

/** @param {Values} values @returns {Pairs} */
export function asText(values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

const asJson = (/** @type {Values} */ values) => JSON.stringify(Object.entries(asText(values)));

/** The text to put after `#`. @param {Values} values @returns {string} */
export function writeLink(values) {
  return callLocal("writeLink", asJson(values));
}

/** @param {string} link @param {boolean} asItStands Lets a wrong length pass. @returns {Pairs} */
export function readLink(link, asItStands = false) {
  return link ? Object.fromEntries(callLocal("readLink", link, asItStands)) : {};
}

/** Whether a name concerns only how the page shows an experiment. @param {string} name @returns {boolean} */
export function isForPage(name) {
  return callLocal("isForPage", name);
}

/** An experiment with every default filled in, unless a setting is refused. @param {Values} values @returns {Pairs | undefined} */
export function spellOut(values) {
  const pairs = callLocal("spellOut", asJson(values));
  return pairs ? Object.fromEntries(pairs) : undefined;
}

/** The one link of an experiment, however it was given. Refused settings stay as they are. @param {Values} values */
export function fullLink(values) {
  return writeLink(spellOut(values) ?? values);
}

/** @param {Settings} settings */
export async function settingsText(settings) {
  if (settings?.constructor !== Object) return String(settings);
  await compiled("core");
  return writeLink(/** @type {Values} */ (settings));
}

/** A sentence for a file that is saved from a report: its settings, and whether it had finished. @param {import("./types.js").Report} report @returns {string} */
export function sourceOf(report) {
  return callLocal("reportSource", JSON.stringify({ ...report, tables: {} }));
}
