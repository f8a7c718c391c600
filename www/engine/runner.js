// Hands a job's units to the pool, and keeps what they return where no worker's crash can lose it.

import { hasArrived, trainerFor } from "./bundles.js";
import { isFailure } from "./errors.js";
import { makeJob } from "./jobs.js";
import { forget, callEngine, onPool } from "./pool.js";

/** @import { Checkpoint, Job, Progress, Report, Summary } from "./types.js" */
/**
 * @typedef {object} RunOptions
 * @property {AbortSignal} [signal] Stops the run, which then rejects with the signal's reason.
 * @property {(progress: Progress) => void} [onProgress]
 * @property {number} [workers]
 * @property {import("./jobs.js").DataSource | import("./jobs.js").DataSource[] | FileList} [data]
 * @property {(checkpoint: Checkpoint) => void} [onCheckpoint] Called about once a second, and if the run ends early.
 * @property {Checkpoint} [resume] Ignored unless it is of the same experiment and build.
 */

const ATTEMPTS = 3;
const REPORT_EVERY_MS = 120;
const CHECKPOINT_EVERY_MS = 1000;
/** Tallies are merged when this many wait, so that memory does not grow with the run. */
const LOOSE_TALLIES = 32;
const REDONE = "A worker crashed or ran out of memory. Its work was done again, and nothing was lost.";
const GPU_FAILED = "Training failed or the GPU was lost.";

export class Runner {
  #job;
  #summary;
  #options;
  /** The job that workers run, which moves to the CPU if the GPU fails. */
  #workerJob;
  #next = 0;
  /** Units handed out and not finished. @type {Set<number>} */
  #open = new Set();
  /** Units that a checkpoint left open. @type {number[]} */
  #backlog = [];
  /** @type {string[]} */
  #tallies = [];
  /** @type {Set<string>} */
  #notes = new Set();
  #stop = new AbortController();
  /** @type {Promise<void> | undefined} */
  #digesting;
  #reportDue = 0;
  #checkpointDue = performance.now() + CHECKPOINT_EVERY_MS;

  /**
   * @param {Job} job
   * @param {Summary} summary
   * @param {RunOptions & { workers: number }} options
   */
  constructor(job, summary, options) {
    this.#job = this.#workerJob = job;
    this.#summary = summary;
    this.#options = options;
    const { resume } = options;
    if (resume?.build === summary.build && resume.link === summary.link && job.data.length === 0) {
      this.#next = resume.next;
      this.#backlog = [...resume.missing];
      this.#open = new Set(resume.missing);
      this.#tallies = [...resume.tallies];
      this.#notes = new Set(resume.notes);
    }
  }

  /** @returns {Promise<Report>} */
  async run() {
    const { signal, workers } = this.#options;
    const stop = () => this.#stop.abort(signal?.reason);
    const stopped = new Promise((_, reject) => {
      this.#stop.signal.addEventListener("abort", () => reject(this.#stop.signal.reason));
    });
    signal?.addEventListener("abort", stop);
    const lanes = Array.from({ length: Math.min(workers, this.#summary.units) }, () => this.#runLane());
    try {
      await Promise.race([stopped, Promise.all(lanes).then(() => this.#digesting)]);
      const report = await Promise.race([stopped, this.#report(true)]);
      this.#announce({ report });
      return report;
    } catch (error) {
      if (this.#done() > 0) this.#checkpoint();
      throw error;
    } finally {
      signal?.removeEventListener("abort", stop);
      this.#stop.abort();
      void Promise.allSettled([...lanes, this.#digesting]).then(() =>
        [this.#job, this.#workerJob].forEach(forget),
      );
    }
  }

  async #runLane() {
    while (this.#backlog.length > 0 || this.#next < this.#summary.units) {
      const unit = this.#backlog.pop() ?? this.#next++;
      this.#open.add(unit);
      const tally = await this.#runUnit(unit);
      this.#tallies.push(tally);
      this.#open.delete(unit);
      this.#digesting ??= this.#digest()
        .catch((error) => this.#stop.abort(error))
        .finally(() => (this.#digesting = undefined));
    }
  }

  /**
   * @param {number} unit
   * @returns {Promise<string>}
   */
  async #runUnit(unit) {
    const { neural, settings } = this.#summary;
    const { signal } = this.#stop;
    const onEvent = (/** @type {object} */ event) => this.#announce({ event: { unit, ...event } });
    for (let attempt = 1; ; attempt++) {
      const job = this.#workerJob;
      const bundle = neural ? await trainerFor(job, job === this.#job ? settings.device : "cpu") : undefined;
      try {
        return await onPool("runUnit", [unit], { bundle, job, signal, onEvent }, this.#options.workers);
      } catch (/** @type {any} */ error) {
        if (signal.aborted || !isFailure(error) || attempt === ATTEMPTS) throw error;
        if (bundle === "gpu") await this.#moveToCpu(hasArrived(bundle) ? GPU_FAILED : error.message);
        else this.#notes.add(REDONE);
      }
    }
  }

  /** @param {string} cause A sentence. */
  async #moveToCpu(cause) {
    this.#notes.add(`${cause} The run went on with the CPU, and nothing finished was lost.`);
    const onCpu = await makeJob({ ...this.#summary.settings, device: "cpu" }, this.#job.data);
    if (this.#workerJob === this.#job) this.#workerJob = onCpu;
  }

  /** Merges, reports and saves, each when it is due. */
  async #digest() {
    const { onProgress } = this.#options;
    if (this.#done() === this.#summary.units) return;
    if (this.#tallies.length >= LOOSE_TALLIES) {
      const count = this.#tallies.length;
      const merged = await callEngine("merge", [this.#tallies.slice()], { job: this.#job });
      this.#tallies.splice(0, count, merged);
    }
    const started = performance.now();
    if (started >= this.#checkpointDue && !this.#stop.signal.aborted) {
      this.#checkpoint();
      this.#checkpointDue = started + CHECKPOINT_EVERY_MS;
    }
    if (onProgress && started >= this.#reportDue) {
      const report = await this.#report(false);
      // Reports take a tenth of the time at most, however long their tables.
      this.#reportDue = started + Math.max(REPORT_EVERY_MS, 10 * (performance.now() - started));
      this.#announce({ report });
    }
  }

  #checkpoint() {
    const { engine, build, link } = this.#summary;
    const [missing, tallies, notes] = [[...this.#open], [...this.#tallies], [...this.#notes]];
    this.#options.onCheckpoint?.({ engine, build, link, next: this.#next, missing, tallies, notes });
  }

  /**
   * @param {boolean} complete
   * @returns {Promise<Report>}
   */
  async #report(complete) {
    const report = await callEngine("report", [this.#tallies.slice(), complete], { job: this.#job });
    report.notes.push(...this.#notes);
    return report;
  }

  #done() {
    return this.#next - this.#open.size;
  }

  /** @param {Partial<Progress>} news */
  #announce(news) {
    if (!this.#stop.signal.aborted)
      this.#options.onProgress?.({ done: this.#done(), total: this.#summary.units, ...news });
  }
}
