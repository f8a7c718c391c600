// A study on the page: its controls, its run and its results. Screens and exercises are built around it.

import { describe } from "../lab.js";
import { TrainingSlot } from "../training/slot.js";
import { holdAddress, linkTo, readLink, record, writeLink } from "./address.js";
import { Choices } from "./choices.js";
import { ALL, Controls, isLocked, locksOf } from "./controls.js";
import { h } from "./dom.js";
import { handOut } from "./hand-out.js";
import { Presets } from "./presets.js";
import { openReportButton, saveReport } from "./report-files.js";
import { Results } from "./results.js";
import { RunBar } from "./run-bar.js";
import { copyButton, notice } from "./screen.js";
import { Session, isCheap } from "./session.js";
import { rich } from "./text.js";

/** @import { Progress, Report, Summary } from "../engine/types.js" */
/** @import { Route, Values } from "./address.js" */
/** @import { Data, Listener } from "./session.js" */
/** @import { Preset } from "./presets.js" */
/**
 * @typedef {object} OwnOptions
 * @property {string} study
 * @property {Route} [route] Makes the address hold this experiment.
 * @property {AbortSignal} [signal] Ends an experiment that has no route.
 * @property {Values} [settings] Where it starts, unless a link names an experiment.
 * @property {boolean | Preset[]} [presets]
 * @property {"side" | "top"} [layout] Where the controls go, given room.
 * @property {boolean} [auto] False makes even cheap runs wait for Run.
 * @property {boolean} [live] False leaves out the training panel.
 * @property {Data} [data]
 * @property {(error: Error & { setting?: string }) => boolean} [onQuestion] True if the screen asks for that setting itself.
 * @property {string} [empty] Shown while there is no result.
 * @property {import("./results.js").ChooseFigures} [figures]
 *
 * @typedef {OwnOptions & Listener & import("./controls.js").ControlOptions} Options
 */

/** @type {Promise<any> | undefined} */
let description;

/** @param {string} name @returns {Promise<{ takesData: boolean, settings: import("./inputs.js").Field[], presets: Preset[] }>} */
async function describeStudy(name) {
  const { studies } = await (description ??= describe());
  return studies.find((/** @type {{ name: string }} */ study) => study.name === name);
}

export class Experiment {
  /** For a screen's own inputs, under the main controls. */
  panel = h("div", { class: "slot" });
  /** @type {Summary | undefined} */
  summary;
  #options;
  #signal;
  #choices;
  #session;
  #results;
  #bar;
  #data;
  #locked;
  #built;
  #takesData = false;
  /** @type {Controls | undefined} */
  #controls;
  #presets = new Presets();
  #alerts = h("div", { class: "slot" });
  #training;
  #saveButton = h(
    "button",
    { disabled: true, onclick: () => this.report && saveReport(this.report) },
    "Save report",
  );
  /** @type {ReturnType<typeof handOut> | undefined} */
  #handOut;
  /** Whether Back should undo the change that is being planned. */
  #isNewEntry = false;
  #isFromLink = false;
  #changes = 0;

  /** @param {Options} options */
  constructor(options) {
    const { study, route, layout = "side" } = (this.#options = options);
    this.#signal = options.signal ?? route?.signal ?? new AbortController().signal;
    this.#data = options.data;
    this.#locked = [...(options.locked ?? []), ...(route ? locksOf(route) : [])];
    this.#choices = new Choices(study);
    this.#choices.replace(this.#startOf(route));
    this.#session = new Session(this.#listener(), this.#signal, options.auto);
    this.#results = new Results(this.#signal, options.figures);
    this.#training = new TrainingSlot(this.#signal);
    this.#bar = new RunBar(
      () => void this.run(),
      () => this.stop(),
      this.#signal,
    );
    /** For a screen's own views, before and after the figures. */
    this.above = this.#results.above;
    this.below = this.#results.below;

    const side = h("div", { class: "settings card" });
    const copy = copyButton("Copy link", async () => linkTo({ ...(await this.#pairs()), embed: undefined }));
    const open =
      route && openReportButton((error) => this.#alerts.replaceChildren(notice(error.message, "error")));
    const toolbar = h(
      "div",
      { class: "toolbar" },
      this.#bar.element,
      h("div", { class: "row keeping" }, copy, this.#saveButton, open),
    );
    const output = h(
      "div",
      { class: "output" },
      toolbar,
      this.#alerts,
      this.#training.element,
      this.#results.element,
    );
    const body = h("div", { class: "experiment-body" }, this.#presets.element, side, output);
    this.element = h(
      "div",
      { class: `experiment layout-${layout}`, "data-study": study, "data-state": "planning" },
      body,
    );
    this.#built = this.#build(side).catch((error) => this.#fail(error));
    if (route) holdAddress({ route, adopt: (next) => this.#adopt(next) });
  }

  /** The report on show. */
  get report() {
    return this.#results.report;
  }

  /** The settings last accepted, as the text after `#`. */
  get link() {
    return this.summary?.link ?? this.#choices.text;
  }

  /** Changes some settings, as the user would. Undefined gives one its default. @param {Values} changes */
  set(changes, isSameDrag = false) {
    this.#choices.change(changes);
    this.#isNewEntry ||= !isSameDrag;
    this.#submit();
  }

  /** Starts from the defaults, as a preset does. Locked settings stay. @param {Values | string} settings */
  replace(settings) {
    const given = typeof settings === "string" ? Object.fromEntries(new URLSearchParams(settings)) : settings;
    const locked = Object.entries(this.#choices.values).filter(([name]) => isLocked(this.#locked, name));
    this.#choices.replace({ ...given, ...Object.fromEntries(locked) });
    this.#isNewEntry = true;
    this.#submit();
  }

  /** @param {Data} data @param {Values} [changes] */
  setData(data, changes = {}) {
    this.#data = data;
    this.#results.markOutdated();
    this.set(changes, true);
  }

  async run() {
    await this.#built;
    return this.#session.run();
  }

  stop() {
    this.#session.stop();
  }

  /** @param {HTMLElement} side */
  async #build(side) {
    const { study, route, presets = true } = this.#options;
    const { settings, takesData, presets: own } = await describeStudy(study);
    this.#choices.fields = settings;
    this.#takesData = takesData;
    const onChange = (/** @type {string} */ name, /** @type {string} */ text, isSameDrag = false) =>
      this.set({ [name]: text || undefined }, isSameDrag);
    this.#controls = new Controls(settings, { ...this.#options, locked: this.#locked }, onChange);
    side.append(this.#controls.main, this.panel, this.#controls.more || "");
    const offered = this.#locked.includes(ALL) || !presets ? [] : presets === true ? own : presets;
    this.#presets.offer(study, offered, (chosen) => this.replace(chosen));
    if (route && !takesData && this.#locked.length === 0) {
      this.#handOut = handOut(settings, () => this.#pairs());
      this.#results.element.after(this.#handOut.element);
    }
    this.#isFromLink = Boolean(route);
    this.#submit(route?.report);
  }

  /** What a link leaves out takes the study's defaults, as on the command line. @param {Route} [route] */
  #startOf(route) {
    return route?.isExperiment ? route.settings : (this.#options.settings ?? {});
  }

  /** @param {Route} route */
  #adopt(route) {
    this.#choices.replace(this.#startOf(route));
    this.#isNewEntry = false;
    this.#isFromLink = true;
    this.#submit();
  }

  /** @param {Report} [report] A saved one, to show without a run. */
  #submit(report) {
    if (!this.#controls || this.#signal.aborted) return;
    this.#changes++;
    this.#controls?.show(this.#choices.values);
    this.#bar.reset();
    const hasData = [this.#data ?? []].flat().length > 0;
    if (this.#takesData && !hasData) {
      this.#session.cancel();
      this.#results.explain(rich(this.#options.empty ?? "Choose a file, or try the example."));
      this.#bar.say(report ? "A saved result." : "");
      if (report) this.#showReport(report);
      return this.#enter(this.report ? "done" : "empty");
    }
    this.#enter("planning");
    this.#results.markOutdated();
    this.#session.request({ settings: this.#choices.text, data: this.#data, report });
  }

  /** @param {"empty" | "planning" | "ready" | "running" | "done" | "stopped" | "error"} state */
  #enter(state) {
    this.element.dataset.state = state;
  }

  /** @returns {Listener} */
  #listener() {
    const options = this.#options;
    return {
      onPlan: (summary) => {
        this.#accept(summary);
        options.onPlan?.(summary);
      },
      onReady: (summary) => {
        this.#bar.ready(summary, this.#session.checkpoint);
        this.#results.explain(
          rich(options.empty ?? "Press **Run** to start. Results appear here as they arrive."),
        );
        this.#enter("ready");
      },
      onStart: (summary) => {
        this.#bar.start(summary, this.#session.checkpoint);
        this.#results.explain("Working on the first results…");
        if (summary.neural && options.live !== false) void this.#training.start();
        if (!this.#session.isBehind) this.#enter("running");
        options.onStart?.(summary);
      },
      onProgress: (progress) => {
        this.#advance(progress);
        options.onProgress?.(progress);
      },
      onReport: (report) => this.#showReport(report),
      onEnd: (outcome) => {
        const { summary } = this;
        const offersRun = options.auto === false || !summary || !isCheap(summary);
        if (outcome === "done") this.#bar.done(offersRun, this.report?.complete !== false);
        else this.#bar.stopped(Boolean(this.#session.checkpoint));
        if (outcome === "stopped") this.#results.explain("Stopped before the first result.");
        this.#enter(outcome);
        options.onEnd?.(outcome);
      },
      onError: (error) => this.#fail(error),
    };
  }

  /** @param {Summary} summary */
  async #accept(summary) {
    this.summary = summary;
    this.#choices.resolve(summary.settings);
    this.#controls?.show(this.#choices.values);
    this.#controls?.showError();
    this.#presets.light(summary.link);
    this.#alerts.replaceChildren();
    this.#training.clear();
    if (this.#session.isBehind) return;
    if (!this.#takesData && this.report?.link === summary.link) this.#results.markCurrent();
    if (this.#isFromLink && !this.#takesData) void this.#choices.releaseDefaults(summary.link);
    this.#isFromLink = false;
    if (!this.#options.route) return;
    const change = this.#changes;
    this.#handOut?.update();
    const link = await writeLink(await this.#pairs());
    if (change !== this.#changes || this.#signal.aborted) return;
    record(link, this.#isNewEntry);
    this.#isNewEntry = false;
  }

  /** The pairs of the experiment's link, with the keys that are for the page. */
  async #pairs() {
    return { ...(await readLink(this.link)), ...this.#options.route?.page };
  }

  /** @param {Progress} progress */
  #advance(progress) {
    this.#bar.advance(progress);
    if (progress.event) this.#training.update(progress.event);
    if (!this.#session.isSaving && !this.#alerts.hasChildNodes()) {
      this.#alerts.append(
        notice("This browser's storage is full or blocked, so a reload would start this run again."),
      );
    }
  }

  /** @param {Report} report */
  #showReport(report) {
    this.#results.show(report);
    if (this.#session.isBehind) this.#results.markOutdated();
    this.element.dataset.link = report.link;
    this.#saveButton.disabled = false;
    this.#options.onReport?.(report);
  }

  #awaitAnswer() {
    this.#controls?.showError();
    this.#alerts.replaceChildren();
    this.#bar.say("Waiting for your answer.");
    this.#enter("error");
  }

  /** @param {Error & { kind?: string, setting?: string }} error */
  #fail(error) {
    if (this.#options.onQuestion?.(error)) return this.#awaitAnswer();
    const isBesideControl = this.#controls?.showError(error);
    this.#alerts.replaceChildren(...(isBesideControl ? [] : [notice(error.message, "error")]));
    this.#presets.light(undefined);
    const isRefused = error.kind === "refused";
    this.#bar.say(
      isRefused ? `Not run${isBesideControl ? `: check ${error.setting}` : ""}.` : "The run failed.",
      isRefused ? undefined : "Run again",
    );
    const reset = h(
      "button",
      { onclick: () => this.replace(this.#options.settings ?? {}) },
      "Use the default settings",
    );
    this.#results.explain(
      h("p", null, "There is no result to show."),
      isRefused && !this.#takesData && reset,
    );
    this.#enter("error");
    this.#options.onError?.(error);
  }
}
