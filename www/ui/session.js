// Plans and runs one experiment after another as its settings change. The latest settings always win.

import { makeJob } from "../engine/jobs.js";
import { defaultWorkers, forget, callEngine, warmUp } from "../engine/pool.js";
import { Runner } from "../engine/runner.js";
import { referenceSeconds, timeThisMachine } from "./estimate.js";
import { keep, kept } from "./kept-runs.js";

/** @import { Checkpoint, Job, Progress, Report, Summary } from "../engine/types.js" */
/** @typedef {import("../engine/runner.js").RunOptions["data"]} Data */
/** @typedef {{ settings: string, data?: Data, report?: Report }} Request With `report`, it is shown and not run. */
/**
 * @typedef {object} Listener
 * @property {(summary: Summary) => void} [onPlan]
 * @property {(summary: Summary) => void} [onReady] It waits for Run.
 * @property {(summary: Summary) => void} [onStart]
 * @property {(progress: Progress) => void} [onProgress]
 * @property {(report: Report) => void} [onReport]
 * @property {(outcome: "done" | "stopped") => void} [onEnd]
 * @property {(error: Error & { setting?: string }) => void} [onError]
 */

/** Runs that would take a fast machine longer than this wait to be asked. */
const CHEAP_SECONDS = 2;
/** How long a run may hold back newer settings while it makes its first result. Without this, a drag would draw nothing. */
const PATIENCE_MS = 100;

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);

/** @param {Summary} summary */
export function isCheap(summary) {
  return !summary.neural && referenceSeconds(summary) <= CHEAP_SECONDS;
}

export class Session {
  /** False once storage has refused a checkpoint. */
  isSaving = true;
  #listener;
  #isAuto;
  /** @type {Request | undefined} */
  #next;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #patience;
  /** The settings in hand. Aborting it silences all that they started. */
  #turn = new AbortController();
  /** @type {Promise<unknown>} */
  #planning = Promise.resolve();
  /** @type {{ job: Job, summary: Summary } | undefined} */
  #planned;
  /** @type {{ stop: AbortController, result: Promise<Report | undefined> } | undefined} */
  #running;

  /**
   * @param {Listener} listener
   * @param {AbortSignal} signal
   * @param {boolean} isAuto Whether cheap runs start by themselves.
   */
  constructor(listener, signal, isAuto = true) {
    this.#listener = listener;
    this.#isAuto = isAuto;
    signal.addEventListener("abort", () => {
      this.#listener = {};
      this.#isAuto = false;
      this.cancel();
    });
  }

  /** Whether newer settings wait. */
  get isBehind() {
    return this.#next !== undefined;
  }

  /** Where Run would go on from. */
  get checkpoint() {
    return this.#kept().checkpoint;
  }

  /** @param {Request} request */
  request(request) {
    this.#next = request;
    if (this.#patience === undefined) this.#advance();
  }

  /** Drops the settings in hand, and any that wait. */
  cancel() {
    this.#next = this.#planned = undefined;
    this.#turn.abort();
    this.stop();
    this.#running = undefined;
  }

  stop() {
    this.#running?.stop.abort();
  }

  /** Resolves to nothing if the run is refused, stopped or overtaken. */
  async run() {
    this.#advance();
    await this.#planning;
    return this.#start();
  }

  /** Runs on the user's files are not kept: their link does not say what they were of. */
  #kept() {
    return this.#planned?.job.data.length === 0 ? kept(this.#planned.summary) : {};
  }

  #advance() {
    clearTimeout(this.#patience);
    this.#patience = undefined;
    const request = this.#next;
    if (!request) return;
    this.cancel();
    const { signal } = (this.#turn = new AbortController());
    this.#patience = setTimeout(() => this.#advance(), PATIENCE_MS);
    this.#planning = this.#plan(request, signal).catch((error) => {
      if (!signal.aborted) this.#end(() => this.#listener.onError?.(error));
    });
  }

  /** Says how the settings in hand ended, unless newer ones wait. @param {() => void} tell */
  #end(tell) {
    if (!this.isBehind) tell();
    this.#advance();
  }

  /** @param {Request} request @param {AbortSignal} signal */
  async #plan({ settings, data, report }, signal) {
    warmUp();
    const job = await makeJob(settings, data);
    signal.throwIfAborted();
    /** @type {Summary} */
    const summary = await callEngine("summary", [], { job }).finally(() => {
      if (signal.aborted) forget(job);
      else signal.addEventListener("abort", () => forget(job));
    });
    signal.throwIfAborted();
    this.#planned = { job, summary };
    this.#listener.onPlan?.(summary);
    if (signal.aborted) return;
    if (!report && this.#isAuto && isCheap(summary)) return void this.#start();
    await timeThisMachine();
    signal.throwIfAborted();
    const earlier = report ? { report } : this.#kept();
    if (earlier.isRunning && navigation?.type === "reload") return void this.#start();
    this.#end(() => {
      if (!earlier.report) return this.#listener.onReady?.(summary);
      this.#listener.onReport?.(earlier.report);
      this.#listener.onEnd?.("done");
    });
  }

  #start() {
    if (this.#planned && !this.#running) {
      const stop = new AbortController();
      this.#running = { stop, result: this.#execute(this.#planned, stop.signal, this.#turn.signal) };
    }
    return this.#running?.result;
  }

  /** @param {{ job: Job, summary: Summary }} planned @param {AbortSignal} signal @param {AbortSignal} turn */
  async #execute({ job, summary }, signal, turn) {
    const isKept = job.data.length === 0 && !(this.#isAuto && isCheap(summary));
    const resume = isKept ? this.checkpoint : undefined;
    let checkpoint = resume;
    const onCheckpoint = (/** @type {Checkpoint} */ latest) => {
      checkpoint = latest;
      this.isSaving = keep(summary, { checkpoint, isRunning: true });
    };
    const onProgress = (/** @type {Progress} */ progress) => {
      this.#listener.onProgress?.(progress);
      if (!progress.report) return;
      this.#listener.onReport?.(progress.report);
      if (!turn.aborted) this.#advance();
    };
    const finish = (/** @type {() => void} */ tell) => {
      if (turn.aborted) return;
      this.#running = undefined;
      this.#end(tell);
    };
    this.#listener.onStart?.(summary);
    const options = { signal, workers: defaultWorkers, onProgress, ...(isKept && { onCheckpoint, resume }) };
    try {
      const report = await new Runner(job, summary, options).run();
      if (isKept) keep(summary, { report });
      finish(() => this.#listener.onEnd?.("done"));
      return report;
    } catch (/** @type {any} */ error) {
      if (checkpoint) keep(summary, { checkpoint });
      finish(() => (signal.aborted ? this.#listener.onEnd?.("stopped") : this.#listener.onError?.(error)));
    }
  }
}
