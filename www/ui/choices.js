// The settings that the user has chosen, as against those that follow from them.

import { plan } from "../lab.js";
import { asText } from "./address.js";

/** @import { Values } from "./address.js" */
/** @import { Field } from "./inputs.js" */

export class Choices {
  /** @type {Field[]} */
  fields = [];
  /** @type {Record<string, string>} */
  #chosen = {};
  /** As the engine last filled them in. @type {Record<string, string>} */
  #resolved = {};
  #study;

  /** @param {string} study */
  constructor(study) {
    this.#study = study;
  }

  /** What each control should show. @returns {Record<string, string>} */
  get values() {
    const defaults = this.fields.map(({ name, default: text }) => [name, text ?? this.#resolved[name] ?? ""]);
    return { ...Object.fromEntries(defaults), ...this.#chosen };
  }

  get text() {
    return this.#textOf(this.#chosen);
  }

  /** @param {Values} values */
  replace(values) {
    this.#chosen = asText(values);
  }

  /** Also drops any unknown setting that a link brought, since no control could. @param {Values} changes */
  change(changes) {
    const isKnown = (/** @type {string} */ name) => this.fields.some((field) => field.name === name);
    const kept = Object.entries(this.#chosen).filter(([name]) => this.fields.length === 0 || isKnown(name));
    this.replace({ ...Object.fromEntries(kept), ...changes });
  }

  /** @param {Values} settings */
  resolve(settings) {
    this.#resolved = asText(settings);
  }

  /**
   * A link spells out defaults that depend on other settings, such as the best decoder for the gates.
   * This lets them follow those settings again.
   * @param {string} link The present settings, as the engine writes them.
   */
  async releaseDefaults(link) {
    const chosen = this.#chosen;
    for (const { name, default: fixed } of this.fields) {
      if (fixed !== null || !(name in chosen)) continue;
      const without = await plan(this.#textOf({ ...chosen, [name]: undefined })).catch(() => undefined);
      if (without?.link === link) delete chosen[name];
    }
  }

  /** @param {Values} values */
  #textOf(values) {
    const pairs = Object.entries(asText({ ...values, study: this.#study }));
    return pairs.map((pair) => pair.map(encodeURIComponent).join("=")).join("&");
  }
}
