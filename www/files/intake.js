// Takes in the user's files: chosen, dropped anywhere on the page, or typed.

import { h, uniqueId } from "../ui/dom.js";
import { openReport } from "../ui/report-files.js";
import { notice } from "../ui/screen.js";
import { formatNumber, rich } from "../ui/text.js";
import { chosen, dropped } from "./folders.js";

/** @import { Values } from "../ui/address.js" */
/**
 * @typedef {object} Example
 * @property {string} label
 * @property {() => Promise<File[]>} load
 * @property {Values} [settings]
 *
 * @typedef {object} Options
 * @property {string} accepts What to drop, in a sentence.
 * @property {Example[]} examples
 * @property {boolean} [takesSeveral] Whether a drop adds to the files in hand, and does not replace them.
 * @property {{ label: string, placeholder: string }} [typing] Offers a box to type or paste in.
 * @property {AbortSignal} signal
 * @property {(text: string) => void} onTyping
 * @property {(files: File[], change: Change, settings?: Values) => void} onFiles
 *
 * @typedef {"first" | "added" | "edited" | "removed" | "replaced"} Change
 */

/** An ensemble may have thousands. */
const MOST_LISTED = 12;
/** Longer text is no matrix or table that anyone would edit in a box. */
const MOST_EDITED_BYTES = 20_000;
const TYPED_NAME = "typed text";
/** Marks the files of an example, which the user's own must never join, even after a reload. */
const EXAMPLE_MARK = "Example: ";

/** @param {number} bytes */
function formatSize(bytes) {
  const [scale, unit] = bytes < 1e6 ? [1e3, "KB"] : [1e6, "MB"];
  return `${formatNumber(Math.max(0.1, Number((bytes / scale).toPrecision(2))))} ${unit}`;
}

/** @param {File} file */
async function isReport(file) {
  return /^\s*\{\s*"format"\s*:/.test(await file.slice(0, 64).text());
}

/** @param {File[]} files */
const marked = (files) => files.map((file) => new File([file], EXAMPLE_MARK + file.name));

export class Intake {
  /** For the files' tables, and questions about them. */
  tables = h("div", { class: "slot stack" });
  /** For what a study understood of the files. */
  findings = h("div", { class: "slot" });
  #options;
  /** @type {File[]} */
  #files = [];
  #turn = 0;
  #list = h("ul", { class: "file-list", "aria-label": "Your files" });
  #problem = h("div", { class: "slot" });
  #box = h("textarea", { id: uniqueId(), rows: 5, wrap: "off", spellcheck: "false", autocapitalize: "off" });
  #add;
  #clear = h(
    "button",
    { class: "quiet", hidden: true, onclick: () => this.#options.onFiles([], "replaced") },
    "Remove all",
  );

  /** @param {Options} options */
  constructor(options) {
    const { accepts, examples, takesSeveral, typing } = (this.#options = options);
    const [picker, choose] = this.#picker(takesSeveral ? "Choose files" : "Choose a file", false);
    const [adder, add] = this.#picker("Add more", true);
    const [folderPicker, chooseFolder] = this.#picker("Add a folder", true);
    folderPicker.webkitdirectory = true;
    choose.classList.add("primary");
    (this.#add = add).hidden = true;
    const tryOut = (/** @type {Example} */ { label, load, settings }) =>
      h("button", { onclick: () => this.#take(load().then(marked), false, settings ?? {}) }, label);
    const zone = h(
      "div",
      { class: "drop-zone" },
      h(
        "div",
        { class: "row" },
        choose,
        add,
        takesSeveral && chooseFolder,
        h("span", null, "or drop here"),
        this.#clear,
        picker,
        adder,
        folderPicker,
      ),
      h("p", { class: "muted small" }, rich(accepts)),
      this.#list,
      h("div", { class: "row presets", role: "group", "aria-label": "Examples" }, examples.map(tryOut)),
    );
    this.element = h(
      "section",
      { class: "intake card stack", "aria-label": "Your files" },
      h("div", { class: "columns" }, zone, typing && this.#typingBox(typing)),
      this.#problem,
      this.tables,
      this.findings,
    );
    this.#hearDrops();
  }

  /** @param {string} label @param {boolean} adds @returns {[HTMLInputElement, HTMLButtonElement]} */
  #picker(label, adds) {
    const input = h("input", { type: "file", multiple: true, hidden: true });
    input.onchange = () => {
      void this.#take(chosen(input), adds);
      // So that the same file can be chosen again once it is mended.
      input.value = "";
    };
    return [input, h("button", { onclick: () => input.click() }, label)];
  }

  /** @param {{ label: string, placeholder: string }} typing */
  #typingBox({ label, placeholder }) {
    this.#box.placeholder = placeholder;
    this.#box.oninput = () => this.#options.onTyping(this.#box.value);
    const submit = () => this.#take([new File([this.#box.value], TYPED_NAME)], false);
    return h(
      "div",
      { class: "typing" },
      h("label", { for: this.#box.id }, label),
      this.#box,
      h("button", { onclick: submit }, "Use this text"),
    );
  }

  /** A file that missed the zone would otherwise make the browser leave the page. */
  #hearDrops() {
    const hear = (/** @type {"dragover" | "dragleave" | "drop"} */ type) => {
      const listener = (/** @type {DragEvent} */ event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        this.element.classList.toggle("dragging", type === "dragover");
        if (type === "drop")
          void this.#take(dropped(event.dataTransfer), Boolean(this.#options.takesSeveral));
      };
      document.addEventListener(type, listener, { signal: this.#options.signal });
    };
    /** @type {const} */ (["dragover", "dragleave", "drop"]).forEach(hear);
  }

  /** @param {File[] | Promise<File[]>} arriving @param {boolean} adds @param {Values} [settings] An example's. */
  async #take(arriving, adds, settings) {
    const turn = ++this.#turn;
    this.element.ariaBusy = "true";
    this.#problem.replaceChildren();
    try {
      const files = await arriving;
      const [only] = files.length === 1 ? files : [];
      if (only && (await isReport(only))) return await openReport(only);
      if (turn !== this.#turn || this.#options.signal.aborted || files.length === 0) return;
      const isOwn = (/** @type {File} */ { name }) => !name.startsWith(EXAMPLE_MARK) && name !== TYPED_NAME;
      const [held, names] = [adds ? this.#files.filter(isOwn) : [], new Set(files.map(({ name }) => name))];
      const [kept, twins] = [false, true].map((isTwin) =>
        held.filter(({ name }) => names.has(name) === isTwin),
      );
      if (twins.length > 0) {
        const which =
          twins.length > 1
            ? `${twins.length} files took the places of earlier ones`
            : `${twins[0].name} took the place of an earlier file`;
        this.#problem.append(h("p", { class: "notice", role: "status" }, `${which} of the same name.`));
      }
      /** @type {Change} */
      let change = held.length > 0 ? "added" : only?.name === TYPED_NAME ? "edited" : "replaced";
      if (this.#files.length === 0 && !settings) change = "first";
      this.#options.onFiles([...kept, ...files], change, settings);
    } catch (/** @type {any} */ error) {
      if (turn === this.#turn) this.#problem.replaceChildren(notice(error.message, "error"));
    } finally {
      if (turn === this.#turn) this.element.ariaBusy = "false";
    }
  }

  /** Shows the files that the experiment has. @param {File[]} files @param {string} [draft] For the box, in place of their text. */
  async show(files, draft) {
    this.#files = files;
    const entry = (/** @type {File} */ file) => {
      const onclick = () =>
        this.#options.onFiles(
          files.toSpliced(files.indexOf(file), 1),
          files.length > 1 ? "removed" : "replaced",
        );
      const remove = h("button", { class: "quiet", "aria-label": `Remove ${file.name}`, onclick }, "×");
      return h("li", null, file.name, h("span", { class: "muted" }, formatSize(file.size)), remove);
    };
    const rest = files.length - MOST_LISTED;
    const more = rest > 0 ? [h("li", { class: "rest" }, `and ${rest} more`)] : [];
    this.#list.replaceChildren(...files.slice(0, MOST_LISTED).map(entry), ...more);
    this.#add.hidden = files.length === 0;
    this.#clear.hidden = files.length < 2;
    this.tables.replaceChildren();
    this.findings.replaceChildren();
    const isEditable =
      this.#options.typing &&
      files.length === 1 &&
      (files[0].size <= MOST_EDITED_BYTES || files[0].name === TYPED_NAME);
    // The plan reports a file that cannot be read.
    const text = draft ?? (isEditable ? await files[0].text().catch(() => "") : "");
    if (files === this.#files) this.#box.value = text.includes("\0") ? "" : text;
  }
}
