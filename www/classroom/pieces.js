// Small pieces that the parts of an exercise share.

import { h } from "../ui/dom.js";
import { rich } from "../ui/text.js";

/** @import { Part } from "./format.js" */
/** @import { Progress } from "./progress.js" */

/** Paragraphs, and lists whose lines begin with a dash. @param {string} text */
export function prose(text) {
  const block = (/** @type {string} */ source) =>
    source.startsWith("- ")
      ? h(
          "ul",
          null,
          source
            .split(/^- /m)
            .slice(1)
            .map((item) => h("li", null, rich(item))),
        )
      : h("p", null, rich(source));
  return h("div", { class: "prose" }, text.split("\n\n").filter(Boolean).map(block));
}

/** @param {string} label @param {string} text */
export function aside(label, text) {
  return h("p", { class: "aside" }, h("strong", null, `${label} `), rich(text));
}

/** A line that says how an attempt went. */
export function feedback() {
  const element = h("p", { class: "feedback", role: "status" });
  /** @param {"" | "right" | "wrong" | "problem"} kind @param {string} text */
  const say = (kind, text) => {
    element.dataset.kind = kind;
    element.textContent = text;
  };
  return { element, say };
}

/** A button that gives the hints one at a time, and the place where they go. @param {Part} part @param {Progress} progress */
export function hints(part, progress) {
  const list = h("div", { class: "slot hints", "aria-live": "polite" });
  const button = h("button", null, "Hint");
  const show = () => {
    const { hints = 0 } = progress.of(part);
    list.append(...part.hint.slice(list.children.length, hints).map((hint) => aside("Hint.", hint)));
    // Not `disabled`, which would drop the keyboard's focus.
    button.ariaDisabled = String(hints >= part.hint.length);
    button.hidden = part.hint.length === 0;
  };
  button.onclick = () => {
    progress.update(part, { hints: Math.min(list.children.length + 1, part.hint.length) });
    show();
  };
  show();
  return { button, list };
}

/** @param {() => void} onSubmit @param {import("../ui/dom.js").Child[]} children */
export function form(onSubmit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    onSubmit();
  };
  return h("form", { class: "stack", onsubmit }, children);
}

/** @param {string} label */
export function submitButton(label) {
  return Object.assign(h("button", { class: "primary" }, label), { type: "submit" });
}

/** @param {unknown} error */
export const messageOf = (error) => /** @type {Error} */ (error).message;
