// The workers. Static hosts allow no shared memory, so each has an engine of its own.

import { bundleFor, compiled, plannerFor } from "./bundles.js";
import { isFailure } from "./errors.js";
import { Remote } from "./remote.js";

/** @typedef {import("./remote.js").CallOptions} CallOptions */

/** Beyond eight, a laptop runs out of memory sooner than it gains speed. */
export const defaultWorkers = Math.min(navigator.hardwareConcurrency || 2, 8);

/** @type {Set<Remote>} */
const busy = new Set();
/** @type {Remote[]} */
let idle = [];
/** @type {{ limit: number, resolve: (remote: Remote) => void }[]} */
const waiting = [];

/** Plans, reports and draws, so that none of these waits behind a unit. It keeps nothing that a crash could lose. @type {Remote | undefined} */
let planner;

/** Adds the bundle that answers a call, once it has arrived. No worker is held meanwhile. @param {string} name @param {CallOptions} options */
async function withBundle(name, options) {
  const bundle = options.bundle ?? (await (options.job ? plannerFor(options.job) : bundleFor(name)));
  return { ...options, bundle, module: await compiled(bundle) };
}

function serveWaiting() {
  idle = idle.filter((remote) => remote.alive);
  while (waiting.length > 0 && busy.size < waiting[0].limit) {
    const remote = idle.pop() ?? new Remote();
    busy.add(remote);
    waiting.shift()?.resolve(remote);
  }
}

/** Starts two workers and their engines ahead of need. More would slow the first result down. */
export function warmUp() {
  while (busy.size + idle.length < Math.min(2, defaultWorkers)) {
    const remote = new Remote();
    // The first real call meets any failure again, and reports it.
    withBundle("readLink", {})
      .then((options) => remote.call("readLink", ["", false], options))
      .catch(() => {});
    idle.push(remote);
  }
}

/**
 * Runs one call on the next free worker. Runs that overlap take turns.
 * @param {string} name
 * @param {unknown[]} args
 * @param {CallOptions} options
 * @param {number} workers How many the caller wants to be busy at once.
 */
export async function onPool(name, args, options, workers) {
  const ready = await withBundle(name, options);
  /** @type {Remote} */
  const remote = await new Promise((resolve) => {
    waiting.push({ limit: Math.max(workers, defaultWorkers), resolve });
    serveWaiting();
  });
  try {
    return await remote.call(name, args, ready);
  } catch (error) {
    // It may hold a lost GPU.
    if (isFailure(error)) remote.end("it failed");
    throw error;
  } finally {
    busy.delete(remote);
    idle.push(remote);
    serveWaiting();
  }
}

/**
 * Runs one short call, and once more on a fresh worker if the first crashes.
 * @param {string} name
 * @param {unknown[]} args
 * @param {Pick<CallOptions, "bundle" | "job">} options
 */
export async function callEngine(name, args, options = {}) {
  const attempt = async () => {
    // It starts while the bundle is on its way.
    const remote = planner?.alive ? planner : (planner = new Remote());
    return remote.call(name, args, await withBundle(name, options));
  };
  return attempt().catch((error) => (isFailure(error) ? attempt() : Promise.reject(error)));
}

/** @param {import("./types.js").Job} job */
export function forget(job) {
  for (const remote of [planner, ...busy, ...idle]) remote?.forget(job);
}
