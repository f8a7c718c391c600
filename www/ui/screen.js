// Parts that most screens have.

import { hrefOf } from "./address.js";
import { h } from "./dom.js";
import { rich } from "./text.js";

/** @import { Child } from "./dom.js" */

const COPIED_MS = 1800;

/** @param {Child} content */
const richIfText = (content) => (typeof content === "string" ? rich(content) : content);

/** @param {string} question @param {string} [lead] */
export function heading(question, lead) {
  return h("header", { class: "heading" }, h("h1", null, rich(question)), lead && h("p", null, rich(lead)));
}

/** Links to the studies of one screen. @param {import("./address.js").Route} route @param {Record<string, string>} labels */
export function studyTabs(route, labels) {
  const tab = (/** @type {[string, string]} */ [study, label]) => {
    const href = hrefOf({ study, embed: route.page.embed });
    return h("a", { href, "aria-current": study === route.study ? "page" : null }, rich(label));
  };
  return h("nav", { class: "tabs", "aria-label": "Studies" }, Object.entries(labels).map(tab));
}

/** @param {string} text Shown as it is. @param {"info" | "warning" | "error"} kind */
export function notice(text, kind = "info") {
  return h("p", { class: `notice ${kind}`, role: kind === "error" ? "alert" : "status" }, text);
}

/** @param {string} title @param {Child[]} paragraphs */
export function explainer(title, ...paragraphs) {
  const block = (/** @type {Child} */ part) => (typeof part === "string" ? h("p", null, rich(part)) : part);
  const body = h("div", { class: "prose" }, paragraphs.map(block));
  return h("details", { class: "explainer" }, h("summary", null, rich(title)), body);
}

/** @param {Record<string, Child>} meanings */
export function glossary(meanings) {
  const entry = (/** @type {[string, Child]} */ [term, meaning]) =>
    h("div", null, h("dt", null, rich(term)), h("dd", null, richIfText(meaning)));
  return h("dl", { class: "glossary" }, Object.entries(meanings).map(entry));
}

/** @param {string} label @param {() => string | Promise<string>} text */
export function copyButton(label, text) {
  const button = h("button", { "aria-live": "polite" }, label);
  button.onclick = async () => {
    // Safari lets the clipboard be written only before the click's handler waits for anything.
    const given = text();
    const content = typeof given === "string" ? given : await given;
    try {
      await navigator.clipboard.writeText(content);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), COPIED_MS);
    } catch {
      // Plain HTTP and most iframes have no clipboard.
      prompt("Copy this:", content);
    }
  };
  return button;
}
