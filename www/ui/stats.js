// Headline numbers.

import { h } from "./dom.js";
import { rich } from "./text.js";

/** @param {[label: string, value: string][]} entries */
export function stats(entries) {
  const entry = (/** @type {[string, string]} */ [label, value]) =>
    h("div", null, h("dt", null, rich(label)), h("dd", null, value));
  return h("dl", { class: "stats" }, entries.map(entry));
}
