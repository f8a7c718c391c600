// Small pieces that the parts of an exercise share.

import { h } from "../ui/dom.js";
import { notice } from "../ui/screen.js";
import { onKeeping } from "../ui/storage.js";
import { rich } from "../ui/text.js";

/** @import { Part } from "./format.js" */
/** @import { Sitting } from "./sitting.js" */

/** Outside an assignment, a student who is stuck may see the answer after this many tries. */
export const TRIES_BEFORE_ANSWER = 3;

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

/** A button that gives the hints one at a time, and the place where they go. @param {Part} part @param {Sitting} sitting */
export function hints(part, { progress, signal }) {
  const list = h("div", { class: "slot hints", "aria-live": "polite" });
  const button = h("button", null, "Hint");
  const show = () => {
    const { hints = 0 } = progress.of(part);
    if (hints < list.children.length) list.replaceChildren();
    list.append(...part.hint.slice(list.children.length, hints).map((hint) => aside("Hint.", hint)));
    // Not `disabled`, which would drop the keyboard's focus.
    button.ariaDisabled = String(hints >= part.hint.length);
    button.hidden = part.hint.length === 0;
  };
  button.onclick = () =>
    progress.update(part, { hints: Math.min(list.children.length + 1, part.hint.length) });
  progress.watch(part, show, signal);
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

/** @param {string} label @param {HTMLElement} input @param {string} [help] */
export const field = (label, input, help) =>
  h(
    "div",
    { class: "field" },
    h("label", null, h("span", null, label), input),
    help && h("small", { class: "muted" }, help),
  );

/** @param {string} title @param {import("../ui/dom.js").Child[]} children */
export const card = (title, ...children) =>
  h("section", { class: "card stack" }, h("h2", null, title), children);

/** A file input that says why a file could not be opened. @param {string} label @param {(file: File) => Promise<unknown>} open @param {string} [help] */
export function fileField(label, open, help) {
  const input = h("input", { type: "file" });
  const status = feedback();
  input.onchange = () => {
    const file = input.files?.[0];
    status.say("", "");
    if (file) open(file).catch((error) => status.say("problem", `${file.name}: ${messageOf(error)}`));
    // So that the same file can be opened again once it is corrected.
    input.value = "";
  };
  const element = field(label, input, help);
  element.append(status.element);
  return element;
}

/** Setting the same value again would move the caret. @param {HTMLInputElement | HTMLTextAreaElement} box @param {string} text */
export function showText(box, text) {
  if (box.value !== text) box.value = text;
}

/** Stays in view for as long as storage refuses the work. @param {string} remedy @param {AbortSignal} signal */
export function lossWarning(remedy, signal) {
  const warning = notice(
    `Your work is not being kept: this browser's storage is full or blocked. ${remedy}`,
    "warning",
  );
  warning.classList.add("not-kept");
  warning.hidden = true;
  onKeeping((state) => (warning.hidden = state !== "refused"), signal);
  return warning;
}

/** @param {string[]} words */
export const fileName = (...words) =>
  words
    .join(" ")
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join("-")
    .slice(0, 100) ?? "exercise";

/** @param {unknown} error */
export const messageOf = (error) => /** @type {Error} */ (error).message;
