// The studies, as the engine describes them once its core has arrived.

import { callLocal } from "../engine/bundles.js";

/**
 * @typedef {object} Study
 * @property {string} name
 * @property {string} question
 * @property {boolean} takesData
 * @property {boolean} needsData
 * @property {import("./inputs.js").Field[]} settings
 * @property {import("./presets.js").Preset[]} presets
 */

/** @type {Study[] | undefined} */
let described;

/** @returns {Study[]} */
export function studies() {
  return (described ??= callLocal("describe").studies);
}

/** @param {string} name */
export function studyNamed(name) {
  return studies().find((study) => study.name === name);
}
