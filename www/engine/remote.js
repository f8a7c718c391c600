// One worker, as seen from the page.

import { LabError } from "./errors.js";

/** @typedef {import("./types.js").Job} Job */
/**
 * @typedef {object} CallOptions
 * @property {import("./types.js").Bundle} [bundle] By default, the smallest that can answer.
 * @property {Job} [job] Makes the call a method of this job's plan.
 * @property {AbortSignal} [signal]
 * @property {(event: import("./types.js").Row) => void} [onEvent]
 */

/** How long a worker has to hear Stop before it is ended. Units pause every 25 ms. */
const GRACE_MS = 150;

export class Remote {
  alive = true;
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  #lastId = 0;
  /** @type {Map<number, { resolve: Function, reject: Function, onEvent?: Function }>} */
  #calls = new Map();
  /** @type {Set<string>} */
  #bundles = new Set();
  /** @type {Set<number>} */
  #jobs = new Set();

  constructor() {
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.end(event.message ?? "its script did not load");
    };
    this.#worker.onmessage = ({ data: { id, result, error, event, crash } }) => {
      if (crash) return this.end(crash);
      const call = this.#calls.get(id);
      if (event) return call?.onEvent?.(event);
      this.#calls.delete(id);
      if (error) call?.reject(new LabError(error));
      else call?.resolve(result);
    };
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   * @param {CallOptions & { bundle: import("./types.js").Bundle, module: WebAssembly.Module }} options
   * @returns {Promise<any>}
   */
  async call(name, args, { bundle, module, job, signal, onEvent }) {
    signal?.throwIfAborted();
    if (!this.alive) throw new LabError({ kind: "failed", message: "A worker stopped working." });
    const id = ++this.#lastId;
    /** @type {import("./types.js").Request} */
    const request = { id, bundle, name, args, job: job?.id };
    if (!this.#bundles.has(bundle)) request.module = module;
    if (job && !this.#jobs.has(job.id)) request.plan = job;
    this.#worker.postMessage(request);
    this.#bundles.add(bundle);
    if (job) this.#jobs.add(job.id);

    const stop = () => {
      this.#worker.postMessage({ stop: id });
      setTimeout(() => this.#calls.has(id) && this.end("it did not hear Stop"), GRACE_MS);
    };
    signal?.addEventListener("abort", stop);
    try {
      return await new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject, onEvent }));
    } finally {
      signal?.removeEventListener("abort", stop);
    }
  }

  /** Frees a job's plan. @param {Job} job */
  forget(job) {
    if (this.#jobs.delete(job.id)) this.#worker.postMessage({ forget: job.id });
  }

  /** @param {string} cause */
  end(cause) {
    this.alive = false;
    this.#worker.terminate();
    const error = new LabError({ kind: "failed", message: `A worker stopped working: ${cause}` });
    for (const call of this.#calls.values()) call.reject(error);
    this.#calls.clear();
  }
}
