// One experiment's state, and the only code that changes it. It plans and runs one set of inputs after another, and
// the latest always wins.

import { compiled } from "../engine/bundles.js";
import { makeJob } from "../engine/jobs.js";
import { callEngine, defaultWorkers, forget, warmUp } from "../engine/pool.js";
import { Runner } from "../engine/runner.js";
import { isCheap, timeThisMachine } from "./estimate.js";
import { discardFiles, keepFiles } from "./kept-files.js";
import { KeptRuns } from "./kept-runs.js";
import { isCurrent, pairsOf, workOf } from "./state.js";
import { studyNamed } from "./studies.js";

/** @import { Job, Progress, Report, Summary } from "../engine/types.js" */
/** @import { Unfinished } from "./kept-runs.js" */
/** @import { Inputs, Result, State, Work } from "./state.js" */
/**
 * @typedef {object} StoreOptions
 * @property {boolean} [auto] False makes even cheap runs wait for Run.
 * @property {File[]} [alsoRead] Files of the lab's own, which a run reads before the user's.
 * @property {(summary: Summary) => Report | undefined | Promise<Report | undefined>} [kept] A finished report to show in place of a run.
 * @property {(progress: Progress) => void} [onProgress]
 *
 * @typedef {object} Turn The time in which one set of inputs is in hand.
 * @property {AbortController} life Aborting it stops and silences all that they started.
 * @property {Promise<unknown>} [planning]
 * @property {{ job: Job, summary: Summary, runs: KeptRuns }} [plan]
 * @property {{ stop: AbortController, report: Promise<Report | undefined> }} [run]
 */

/** How long a run may hold back newer inputs while it makes its first result. Without this, a drag would draw nothing. */
const PATIENCE_MS = 100;

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);

export class Store {
  /** @type {State} */
  state;
  /** The last state that the listener has heard of. @type {State | undefined} */
  #told;
  #isTelling = false;
  #listener;
  #signal;
  #options;
  /** @type {Turn} */
  #turn = { life: new AbortController() };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #patience;

  /**
   * @param {Inputs} inputs
   * @param {(state: State, before: Partial<State>) => void} listener Hears of every change, once the constructor has returned.
   * @param {AbortSignal} signal
   * @param {StoreOptions} options
   */
  constructor(inputs, listener, signal, options = {}) {
    this.state = { inputs };
    this.#listener = listener;
    this.#signal = signal;
    this.#options = options;
    signal.addEventListener("abort", () => this.#turn.life.abort());
    queueMicrotask(() => this.#advance());
  }

  /** @param {Partial<Inputs>} changes */
  ask(changes) {
    this.#put({ inputs: { ...this.state.inputs, opened: undefined, ...changes } });
    if (this.#patience === undefined) this.#advance();
  }

  /** Asks with new files. Those that the user has removed are kept no longer. @param {Partial<Inputs>} changes */
  askWithFiles(changes) {
    const [old, { files }] = [this.state.inputs.files, changes];
    if (old && (files?.list ?? []).every((file) => old.list.includes(file))) void discardFiles(old);
    this.ask(changes);
    if (files) void this.#save(keepFiles(files));
  }

  /** Resolves to nothing if the run is refused, stopped or overtaken. */
  async run() {
    if (this.state.inputs.opened || workOf(this.state).error) this.ask({});
    this.#advance();
    const turn = this.#turn;
    await turn.planning;
    // Another tab may have got further since.
    const { share = 0, checkpoint } = (await turn.plan?.runs.unfinished()) ?? {};
    const isFurther = checkpoint && !turn.run && share > (this.state.work?.share ?? 0);
    if (isFurther) this.#note(turn, { share, checkpoint });
    return this.#start(turn);
  }

  stop() {
    this.#turn.run?.stop.abort();
  }

  /** A listener may ask for a change, and hears of it when it has returned. @param {Partial<State>} changes */
  #put(changes) {
    this.state = { ...this.state, ...changes };
    if (this.#isTelling) return;
    this.#isTelling = true;
    try {
      while (this.#told !== this.state && !this.#signal.aborted) {
        const before = this.#told ?? {};
        this.#listener((this.#told = this.state), before);
      }
    } finally {
      this.#isTelling = false;
    }
  }

  /** Records how a turn is getting on. Once it has something to show, newer inputs need not wait. @param {Turn} turn @param {Partial<Work>} changes @param {Result} [result] */
  #note(turn, changes, result) {
    if (turn.life.signal.aborted || !this.state.work) return;
    const work = { ...this.state.work, ...changes };
    this.#put({ work, ...(result && { result }) });
    if (result || !["planning", "running"].includes(work.phase)) this.#advance();
  }

  /** @param {Promise<boolean>} saving */
  async #save(saving) {
    const isUnsaved = !(await saving);
    if (isUnsaved !== Boolean(this.state.isUnsaved)) this.#put({ isUnsaved });
  }

  /** Takes up the latest inputs, unless they are in hand. */
  #advance() {
    const { inputs, work } = this.state;
    if (work?.inputs === inputs && work.phase === "planning") return;
    clearTimeout(this.#patience);
    this.#patience = undefined;
    if (work?.inputs === inputs || this.#signal.aborted) return;
    this.#turn.life.abort();
    /** @type {Turn} */
    const turn = (this.#turn = { life: new AbortController() });
    this.#patience = setTimeout(() => {
      this.#patience = undefined;
      this.#advance();
    }, PATIENCE_MS);
    turn.planning = this.#plan(turn, inputs).catch((error) => this.#note(turn, { phase: "error", error }));
    this.#put({ work: { inputs, phase: "planning" } });
  }

  /** @param {Turn} turn @param {Inputs} inputs */
  async #plan(turn, inputs) {
    const { signal } = turn.life;
    const { files, opened } = inputs;
    warmUp();
    await compiled("core");
    if (!this.state.study) this.#put({ study: studyNamed(inputs.study) });
    if (opened) {
      const { id: identity, report } = opened;
      return this.#note(turn, { phase: "done", identity }, { report, identity, origin: "opened" });
    }
    if (this.state.study?.needsData && !files) return this.#note(turn, { phase: "empty" });

    const { alsoRead = [] } = this.#options;
    const job = await makeJob(pairsOf(inputs), files && [...alsoRead, ...files.list]);
    signal.throwIfAborted();
    /** @type {Summary} */
    const summary = await callEngine("summary", [], { job }).finally(() => {
      if (signal.aborted) forget(job);
      else signal.addEventListener("abort", () => forget(job));
    });
    const runs = new KeptRuns(
      summary,
      [files?.id, ...alsoRead.map((file) => file.lastModified)].join(" ").trim(),
    );
    turn.plan = { job, summary, runs };
    this.#note(turn, { summary, identity: runs.identity });
    if (!signal.aborted) await this.#startOrRecall(turn, turn.plan);
  }

  /** @param {Summary} summary */
  #startsByItself(summary) {
    return this.#options.auto !== false && isCheap(summary);
  }

  /** @param {Turn} turn @param {NonNullable<Turn["plan"]>} plan */
  async #startOrRecall(turn, { summary, runs }) {
    /** @type {(report?: Report) => Result | undefined} */
    const asResult = (report) => report && { report, identity: runs.identity, origin: "kept" };
    const show = (/** @type {Report} */ report) =>
      this.#note(turn, { phase: "done", checkpoint: undefined }, asResult(report));
    const supplied = await this.#options.kept?.(summary);
    if (supplied) return show(supplied);
    if (this.#startsByItself(summary)) return void this.#start(turn);

    const isWaiting = () => ["ready", "stopped"].includes(workOf(this.state).phase);
    runs.onFinishedElsewhere((report) => isWaiting() && show(report), turn.life.signal);
    const [finished, unfinished] = await Promise.all([runs.finished(), runs.unfinished(), timeThisMachine()]);
    const { share, checkpoint, report, isRunning } = unfinished ?? {};
    const goesOn = isRunning && navigation?.type === "reload";
    if (finished && !goesOn) return show(finished);
    const phase = goesOn ? "planning" : unfinished ? "stopped" : "ready";
    this.#note(turn, { phase, share, checkpoint }, asResult(report));
    if (goesOn) void this.#start(turn);
  }

  /** @param {Turn} turn */
  #start(turn) {
    if (turn.life.signal.aborted || !turn.plan) return undefined;
    if (!turn.run) {
      const stop = new AbortController();
      turn.life.signal.addEventListener("abort", () => stop.abort(), { signal: stop.signal });
      turn.run = { stop, report: this.#execute(turn, turn.plan, stop) };
    }
    return turn.run.report;
  }

  /** @param {Turn} turn @param {NonNullable<Turn["plan"]>} plan @param {AbortController} stop */
  async #execute(turn, { job, summary, runs }, stop) {
    const isKept = !this.#startsByItself(summary);
    const { checkpoint: resume, share = 0 } = this.state.work ?? {};
    /** @type {Unfinished} */
    const sofar = resume
      ? { share, checkpoint: resume, report: isCurrent(this.state) ? this.state.result?.report : undefined }
      : { share: 0 };
    const onCheckpoint = (/** @type {Unfinished["checkpoint"]} */ checkpoint) => {
      // A checkpoint names its run by the link, which does not say what files were read.
      if (job.data.length === 0) sofar.checkpoint = checkpoint;
      void this.#save(runs.keepUnfinished({ ...sofar, isRunning: true }));
    };
    const onProgress = (/** @type {Progress} */ progress) => {
      const { done, total, report } = progress;
      Object.assign(sofar, { share: done / total }, report && { report });
      this.#options.onProgress?.(progress);
      this.#note(turn, { share: sofar.share }, report && { report, identity: runs.identity, origin: "run" });
    };
    const end = (/** @type {Partial<Work>} */ changes) => {
      turn.run = undefined;
      stop.abort();
      this.#note(turn, changes);
    };

    this.#note(turn, { phase: "running", share: sofar.share });
    const started = performance.now();
    const options = { signal: stop.signal, workers: defaultWorkers, onProgress };
    try {
      const report = await new Runner(job, summary, {
        ...options,
        ...(isKept && { onCheckpoint, resume }),
      }).run();
      const seconds = (performance.now() - started) / 1000;
      if (isKept) await this.#save(runs.keepFinished(report));
      end({ phase: "done", seconds, checkpoint: undefined });
      return report;
    } catch (/** @type {any} */ error) {
      if (isKept && (sofar.report || sofar.checkpoint)) void this.#save(runs.keepUnfinished(sofar));
      const { checkpoint } = sofar;
      end(stop.signal.aborted ? { phase: "stopped", checkpoint } : { phase: "error", error });
    }
  }
}
