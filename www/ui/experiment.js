// A study on the page: its controls, its run and its results, all drawn from one store. Screens and exercises are
// built around it.

import { asText, readLink, writeLink } from "../engine/links.js";
import { TrainingSlot } from "../training/slot.js";
import { holdAddress, linkTo } from "./address.js";
import { ALL, Controls, isLocked, locksOf } from "./controls.js";
import { h } from "./dom.js";
import { handOut } from "./hand-out.js";
import { newId } from "./kept.js";
import { Presets } from "./presets.js";
import { openReportButton, saveReport } from "./report-files.js";
import { Results } from "./results.js";
import { RunBar } from "./run-bar.js";
import { copyButton, notice } from "./screen.js";
import { chosenAfter, isCurrent, pairsOf, valuesOf, workOf } from "./state.js";
import { Store } from "./store.js";
import { rich } from "./text.js";

/** @import { Values } from "../engine/links.js" */
/** @import { Report, Summary } from "../engine/types.js" */
/** @import { Route } from "./route.js" */
/** @import { Failure, Inputs, State, Work } from "./state.js" */
/**
 * @typedef {object} OwnOptions
 * @property {string} study
 * @property {Route} [route] Makes the address hold this experiment.
 * @property {AbortSignal} [signal] Ends an experiment that has no route.
 * @property {Values} [settings] Where it starts, unless a link names an experiment.
 * @property {boolean | import("./presets.js").Preset[]} [presets]
 * @property {import("./presets.js").Preset[]} [examples] More presets, set apart from the study's.
 * @property {"side" | "top"} [layout] Where the controls go, given room.
 * @property {boolean} [live] False leaves out the training panel.
 * @property {boolean} [listsTables] Starts with the list of tables open.
 * @property {string} [empty] Shown while there is no result.
 * @property {import("./results.js").ChooseFigures} [figures]
 *
 * @typedef {object} Listener
 * @property {(inputs: Inputs) => void} [onInputs] The first to `watch`.
 * @property {(summary: Summary) => void} [onPlan]
 * @property {(summary: Summary) => void} [onStart]
 * @property {(report: Report) => void} [onReport]
 * @property {(outcome: "done" | "stopped") => void} [onEnd]
 * @property {(error: Failure) => void} [onError]
 * @property {(error: Failure) => boolean} [onQuestion] True if the screen asks for that setting itself.
 *
 * @typedef {OwnOptions & Listener & import("./store.js").StoreOptions & import("./controls.js").ControlOptions} Options
 */

const UNSAVED = "This browser's storage is full or blocked, so a reload would lose this run and any files.";

export class Experiment {
  /** For a screen's own inputs, under the main controls. */
  panel = h("div", { class: "slot" });
  /** The last plan that was accepted. @type {Summary | undefined} */
  summary;
  #options;
  #store;
  #locked;
  #gestures = 0;
  #side = h("div", { class: "settings card" });
  /** @type {Controls | undefined} */
  #controls;
  #presets = new Presets();
  #bar;
  #alerts = h("div", { class: "slot" });
  #unsaved = h("div", { class: "slot" });
  #training;
  #results;
  #copyButton = copyButton("Copy link", () => linkTo({ ...this.#pairs(), embed: undefined }));
  #saveButton = h("button", { onclick: () => this.report && saveReport(this.report) }, "Save report");
  /** @type {ReturnType<typeof handOut> | undefined} */
  #handOut;
  #record;
  /** @type {((inputs: Inputs) => void)[]} */
  #watchers = [];
  /** For settings that have a screen's own view as their control. @type {Map<string, (message: string) => void>} */
  #errorViews = new Map();

  /** @param {Options} options */
  constructor(options) {
    const { study, route, layout = "side" } = (this.#options = options);
    const signal = options.signal ?? route?.signal ?? new AbortController().signal;
    this.#locked = [...(options.locked ?? []), ...(route ? locksOf(route) : [])];
    this.#results = new Results(signal, options.figures, options.listsTables);
    this.#training = new TrainingSlot(signal);
    this.#bar = new RunBar(this, options.auto !== false, signal);
    this.#record = route && holdAddress(route, (next) => this.#store.ask(this.#inputsOf(next)));
    this.#store = new Store(this.#inputsOf(route), (state, before) => this.#show(state, before), signal, {
      ...options,
      onProgress: (progress) => {
        if (progress.event) this.#training.update(progress.event);
        options.onProgress?.(progress);
      },
    });
    /** For a screen's own views, before and after the figures. They are dimmed with them, unless of the class `apart`. */
    this.above = this.#results.above;
    this.below = this.#results.below;

    const open =
      route && openReportButton((error) => this.#alerts.replaceChildren(notice(error.message, "error")));
    const keeping = h("div", { class: "row keeping" }, this.#copyButton, this.#saveButton, open);
    const toolbar = h("div", { class: "toolbar" }, this.#bar.element, keeping);
    const output = [toolbar, this.#alerts, this.#unsaved, this.#training.element, this.#results.element];
    const parts = [this.#presets.element, this.#side, h("div", { class: "output" }, output)];
    this.element = h(
      "div",
      { class: `experiment layout-${layout}`, "data-study": study, "data-state": "planning" },
      h("div", { class: "experiment-body" }, parts),
    );
    this.element.addEventListener("click", ({ target }) => this.#controls?.finishTyping(target), true);
  }

  /** The report on show. */
  get report() {
    return this.#store.state.result?.report;
  }

  /** Whether the report on show has just been run, was kept from earlier, or was opened from a file. */
  get origin() {
    return this.#store.state.result?.origin;
  }

  /** Whether the report on show is of the present settings and files. */
  get isCurrent() {
    return isCurrent(this.#store.state);
  }

  /** The present settings, as their controls show them. */
  get values() {
    return valuesOf(this.#store.state);
  }

  /** The present settings, as the text after `#`. */
  get link() {
    return writeLink(pairsOf(this.#store.state.inputs));
  }

  /** @param {string} name */
  isLocked(name) {
    return isLocked(this.#locked, name);
  }

  /** @param {(inputs: Inputs) => void} listener Hears of the first inputs and of each change, before anything is planned. */
  watch(listener) {
    this.#watchers.push(listener);
  }

  /** Sends a setting's refusals to a view of the screen's own. @param {string} name @param {(message: string) => void} show */
  showErrorsOf(name, show) {
    this.#errorViews.set(name, show);
  }

  /** Hides the controls of settings that have no effect at present. @param {string[]} names */
  hide(names) {
    this.#controls?.hide(names);
  }

  /** Changes some settings, as the user would. Undefined gives one its default. @param {Values} changes */
  set(changes, isSameDrag = false) {
    const gesture = isSameDrag ? this.#gestures : ++this.#gestures;
    this.#store.ask({ chosen: chosenAfter(this.#store.state, changes), gesture });
  }

  /** Keeps in the link how a view stands, which changes no result. @param {`page.${string}`} key @param {unknown} value Undefined for none. */
  setForPage(key, value) {
    const page = this.#options.route?.page;
    if (!page) return;
    if (value === undefined) delete page[key];
    else page[key] = String(value);
    this.#record?.(this.#store.state.inputs);
    this.#handOut?.update();
  }

  /** Starts from the defaults, as a preset does. Locked settings stay. @param {Values | string} settings */
  replace(settings) {
    const given = typeof settings === "string" ? readLink(settings) : settings;
    const locked = Object.entries(this.values).filter(([name, text]) => text && isLocked(this.#locked, name));
    this.#store.ask({
      chosen: asText({ ...given, ...Object.fromEntries(locked) }),
      gesture: ++this.#gestures,
    });
  }

  /** @param {File[]} list @param {Values} [changes] */
  setData(list, changes = {}) {
    const files = list.length > 0 ? { id: newId(), list } : undefined;
    const chosen = chosenAfter(this.#store.state, changes);
    this.#store.askWithFiles({ files, chosen, gesture: ++this.#gestures });
  }

  /** Resolves to nothing if the run is refused, stopped or overtaken. */
  run() {
    return this.#store.run();
  }

  stop() {
    this.#store.stop();
  }

  /** What a link leaves out takes the study's defaults, as on the command line. @param {Route} [route] @returns {Inputs} */
  #inputsOf(route) {
    const { study, settings = {} } = this.#options;
    const chosen = route?.isExperiment ? route.settings : asText(settings);
    return { study, chosen, files: route?.files, opened: route?.opened, gesture: undefined };
  }

  /** The pairs of the experiment's link, with the keys that are for the page. */
  #pairs() {
    return { ...pairsOf(this.#store.state.inputs), ...this.#options.route?.page };
  }

  /** @param {State} state @param {Partial<State>} before */
  #show(state, before) {
    const { study, inputs, result, isUnsaved } = state;
    const work = workOf(state);
    if (study && !before.study) this.#build(study);
    if (study && (inputs !== before.inputs || !before.study)) this.#showInputs(state);
    if (state.work && state.work.summary !== before.work?.summary) this.#showPlan(state.work.summary);
    if (result && result !== before.result) {
      this.#results.show(result.report);
      this.element.dataset.link = result.report.link;
      this.#options.onReport?.(result.report);
    }
    this.#results.mark(!result || isCurrent(state), ["planning", "running"].includes(work.phase));
    this.#copyButton.disabled = !study;
    this.#saveButton.disabled = !result;
    if (isUnsaved !== before.isUnsaved) this.#unsaved.replaceChildren(isUnsaved ? notice(UNSAVED) : "");
    const isNewPhase = work.phase !== this.element.dataset.state;
    this.element.dataset.state = work.phase;
    this.#bar.show(work, isNewPhase ? this.#enter(work) : "");
  }

  /** @param {import("./studies.js").Study} study */
  #build({ name, settings, takesData, presets: own }) {
    const { route, presets = true, examples = [] } = this.#options;
    const onChange = (/** @type {string} */ setting, /** @type {string} */ text, isSameDrag = false) =>
      this.set({ [setting]: text || undefined }, isSameDrag);
    this.#controls = new Controls(settings, { ...this.#options, locked: this.#locked }, onChange);
    this.#side.append(this.#controls.main, this.panel, this.#controls.more || "");
    const offered = this.#locked.includes(ALL) || !presets ? [] : presets === true ? own : presets;
    this.#presets.offer(name, offered, (chosen) => this.replace(chosen));
    this.#presets.offer(name, examples, (chosen) => this.replace(chosen), "Small circuits:");
    if (takesData) this.#results.label.textContent = "This result is for the earlier files or settings.";
    if (route && !takesData && this.#locked.length === 0) {
      this.#handOut = handOut(settings, () => this.#pairs());
      this.#results.element.after(this.#handOut.element);
    }
  }

  /** @param {State} state */
  #showInputs(state) {
    this.#controls?.show(valuesOf(state));
    this.#presets.light(this.link);
    this.#handOut?.update();
    this.#training.clear();
    this.#record?.(state.inputs);
    for (const listener of [this.#options.onInputs, ...this.#watchers]) listener?.(state.inputs);
  }

  /** @param {Summary} [summary] */
  #showPlan(summary) {
    if (!summary) return;
    this.summary = summary;
    this.#options.onPlan?.(summary);
  }

  /** @param {Work} work In a new phase. @returns {string} What the run bar says of a refusal. */
  #enter({ phase, summary, error }) {
    const { empty, live, onStart, onEnd } = this.#options;
    // An error stays until its successor is known, or it would flicker in a drag.
    if (phase === "planning") return "";
    this.#controls?.showError();
    for (const [name, show] of this.#errorViews) show(name === error?.setting ? error.message : "");
    this.#alerts.replaceChildren();
    this.#training.end(phase === "done");
    if (error) return this.#fail(error);
    const explanations = {
      empty: empty ?? "Choose a file.",
      ready: empty ?? "Press **Run** to start. Results appear here as they arrive.",
      running: "Working on the first results…",
      stopped: "Stopped before the first result.",
    };
    if (phase !== "done" && phase !== "error") this.#results.explain(rich(explanations[phase]));
    if (phase === "running" && summary) {
      if (summary.neural && live !== false) this.#training.start();
      onStart?.(summary);
    }
    if (phase === "done" || phase === "stopped") onEnd?.(phase);
    return "";
  }

  /** @param {Failure} error */
  #fail(error) {
    const { settings = {}, onQuestion, onError } = this.#options;
    if (onQuestion?.(error)) return "Waiting for your answer.";
    const isBesideControl = this.#controls?.showError(error) || this.#errorViews.has(error.setting ?? "");
    if (!isBesideControl) this.#alerts.append(notice(error.message, "error"));
    const reset = h("button", { onclick: () => this.replace(settings) }, "Use the default settings");
    const offersReset = error.kind === "refused" && !this.#store.state.study?.takesData;
    this.#results.explain(h("p", null, "There is no result to show."), offersReset && reset);
    onError?.(error);
    return `Not run${isBesideControl ? `: check ${error.setting}` : ""}.`;
  }
}
