// The circuit in Stim's language. What is typed or dropped there becomes the experiment's setting `stim`.

import { spellOut } from "../../engine/links.js";
import { callEngine } from "../../engine/pool.js";
import { coalesced, download, h } from "../../ui/dom.js";
import { formatNumber } from "../../ui/text.js";
import { isGiven } from "../model.js";
import { choices } from "./choices.js";
import { codeBox } from "./code-box.js";
import { keptDrafts, labelOf, newDraft } from "./drafts.js";
import { linkOf, withoutNetwork } from "./editor.js";

/** @import { Values } from "../../engine/links.js" */
/** @import { Experiment } from "../../ui/experiment.js" */
/** @import { Inputs } from "../../ui/state.js" */

/** Half-typed lines are not run, so that the diagram does not flicker. */
const PAUSE_MS = 350;

const NOTES = {
  random: "Change the text, or drop a .stim file, and the circuit becomes your own. TICK ends a step.",
  own: "TICK ends a step. The link holds this text.",
  edited: "This is your text with the edits made. “Clear edits” brings it back as it was typed.",
  locked: "The text is locked for this task.",
  unkept: "This browser's storage is full or blocked, so only the link and Save keep your text.",
};

const EMPTY = "The text is empty, so the last circuit stays on show.";

/** @param {string} what */
const tooLong = (what) =>
  `${what} is longer than the ${formatNumber(choices().mostCharacters)} characters that the page takes. ` +
  "REPEAT can shorten a circuit, and the command line takes longer files.";

/** The settings that only random circuits have, and the one that only one's own has. @param {string} study */
export function exclusiveSettings(study) {
  const [random, own] = [{}, { stim: "CX 0 1" }].map((some) =>
    Object.keys(spellOut({ study, ...some }) ?? {}),
  );
  return { random: random.filter((name) => !own.includes(name)), own: ["reference"] };
}

export class TextPane {
  #experiment;
  #isLocked;
  #which;
  #exclusive;
  #code = codeBox("The circuit in Stim's language", () => this.#type());
  #note = h("p", { class: "muted small" });
  #drafts = h("select", { "aria-label": "Circuits typed earlier", hidden: true });
  /**
   * The spell of typing that the box holds, and why its text is not being run, if it is not.
   * @type {{ keep: ReturnType<typeof newDraft>, gesture?: number, objection?: string } | undefined}
   */
  #typing;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pause;
  /** @type {Inputs | undefined} */
  #inputs;
  /** The last text that this pane gave the experiment. @type {string | undefined} */
  #sent;

  /**
   * @param {Experiment} experiment
   * @param {{ study: string, signal: AbortSignal, isLocked: boolean, drops: EventTarget, which?: () => Values }} options
   * `drops` is where files are taken, and `which` picks the circuit out from the experiment's.
   */
  constructor(experiment, { study, signal, isLocked, drops, which = () => ({}) }) {
    this.#experiment = experiment;
    this.#isLocked = this.#code.box.readOnly = isLocked;
    this.#which = which;
    this.#exclusive = exclusiveSettings(study);
    const chooser = h("input", { type: "file", hidden: true });
    chooser.onchange = () => this.#open([...(chooser.files ?? [])]).then(() => (chooser.value = ""));
    const files = h(
      "div",
      { class: "row" },
      !isLocked && [h("button", { onclick: () => chooser.click() }, "Open a file"), chooser, this.#drafts],
      h("button", { onclick: () => download("circuit.stim", this.#code.box.value) }, "Save the text"),
    );
    this.element = h(
      "details",
      { class: "text-pane more", ontoggle: () => this.#refresh() },
      h("summary", null, "As text, in Stim's language"),
      h("div", { class: "stack" }, this.#code.element, this.#note, files),
    );
    experiment.watch((inputs) => this.#follow(inputs));
    experiment.showErrorsOf("stim", (message) => this.#showError(this.#typing?.objection || message));

    // Whatever the user does next comes after what they typed.
    const finish = () => this.#pause !== undefined && this.#send();
    this.#code.box.addEventListener("blur", finish);
    addEventListener("pointerdown", finish, { capture: true, signal });
    signal.addEventListener("abort", () => clearTimeout(this.#pause));
    if (!isLocked) this.#hearDrops(drops, signal);
  }

  /** @param {EventTarget} target @param {AbortSignal} signal */
  #hearDrops(target, signal) {
    const listener = (/** @type {any} */ event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      this.element.classList.toggle("dragging", event.type === "dragover");
      if (event.type === "drop") void this.#open([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"]) target.addEventListener(type, listener, { signal });
  }

  /** @param {string} message */
  #showError(message) {
    if (message) this.element.open = true;
    this.#code.showError(message);
  }

  /** @param {File[]} files */
  async #open([file, ...others]) {
    if (!file) return;
    if (others.length > 0) return this.#showError("Open one circuit at a time.");
    if (file.size > choices().mostCharacters) return this.#showError(tooLong(file.name));
    const text = await file.text().catch(() => "");
    if (text.trim() === "") return this.#showError(`${file.name} is empty, or could not be read.`);
    this.#start(text);
  }

  /** @param {string} stim Another circuit altogether. */
  #start(stim) {
    this.#set({ stim, ...Object.fromEntries(this.#exclusive.own.map((name) => [name, undefined])) }, false);
  }

  /** @param {Values} changes @param {boolean} isSameGesture */
  #set(changes, isSameGesture) {
    const unused = Object.fromEntries(this.#exclusive.random.map((name) => [name, undefined]));
    this.#experiment.set(
      { ...unused, edits: undefined, ...withoutNetwork(this.#experiment), ...changes },
      isSameGesture,
    );
  }

  #type() {
    const text = this.#code.box.value;
    this.#typing ??= { keep: newDraft() };
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#send(), PAUSE_MS);
    if (text.trim() !== "")
      void this.#typing.keep(text).then((isKept) => isKept || (this.#note.textContent = NOTES.unkept));
    // What is typed after everything was deleted is another circuit.
    else this.#typing.keep = newDraft();
  }

  #send() {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    const [text, typing] = [this.#code.box.value, this.#typing];
    if (!typing) return;
    const isTooLong = text.length > choices().mostCharacters;
    typing.objection = isTooLong ? tooLong("This text") : text.trim() === "" ? EMPTY : "";
    if (typing.objection) return this.#showError(typing.objection);
    this.#sent = text;
    this.#set({ stim: text }, typing.gesture !== undefined && typing.gesture === this.#inputs?.gesture);
    typing.gesture = this.#inputs?.gesture;
  }

  /** @param {Inputs} inputs */
  #follow(inputs) {
    const [{ stim, edits }, before] = [inputs.chosen, this.#inputs?.chosen.stim];
    const isOwn = isGiven(stim);
    this.#inputs = inputs;
    this.#experiment.hide(this.#exclusive[isOwn ? "random" : "own"]);
    if (isOwn && !isGiven(before)) this.element.open = true;
    this.#note.textContent =
      NOTES[this.#isLocked ? "locked" : !isOwn ? "random" : isGiven(edits) ? "edited" : "own"];
    if (this.#typing && isOwn && stim === this.#sent && !isGiven(edits)) return;
    clearTimeout(this.#pause);
    this.#typing = this.#pause = undefined;
    if (isOwn && !isGiven(edits)) this.#code.show(stim);
    void this.#refresh();
  }

  /** A long circuit takes a while to write out, so that waits until the pane is open. */
  #refresh = coalesced(this.#code.element, async () => {
    if (!this.element.open || !this.#inputs) return;
    await Promise.all([this.#writeOut(this.#inputs), this.#listDrafts()]);
  });

  /** @param {Inputs} inputs */
  async #writeOut(inputs) {
    const { stim, edits } = inputs.chosen;
    if (isGiven(stim) && !isGiven(edits)) return;
    const { text, why } = await callEngine("circuitText", [linkOf(this.#experiment, this.#which())]).then(
      (text) => ({ text, why: "" }),
      (error) => ({ text: isGiven(stim) ? stim : "", why: error.message }),
    );
    if (this.#typing || inputs !== this.#inputs) return;
    this.#code.show(text);
    if (why && !text) this.#note.textContent = why;
  }

  async #listDrafts() {
    const drafts = (await keptDrafts()).filter(({ text }) => text !== this.#code.box.value);
    const options = drafts.map((draft) => h("option", null, labelOf(draft)));
    this.#drafts.replaceChildren(h("option", null, "Typed earlier…"), ...options);
    this.#drafts.hidden = drafts.length === 0;
    this.#drafts.onchange = () => {
      const { text } = drafts[this.#drafts.selectedIndex - 1];
      if (text.length <= choices().mostCharacters) return this.#start(text);
      this.#code.show(text);
      this.#type();
    };
  }
}
