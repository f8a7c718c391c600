// Fetches and compiles each WASM bundle once, for all workers to share.

import { needsGpuCode } from "./adapter.js";
import { LabError } from "./errors.js";

/** @import { Bundle, Job } from "./types.js" */

/** @type {Record<Bundle, string>} */
const CONTENTS = {
  core: "simulator",
  studies: "studies",
  neural: "neural networks",
  files: "file readers",
  "neural-files": "neural networks",
  gpu: "GPU code",
};

/** What `make run` answers for a bundle that it is still building. */
const STILL_BUILDING = 202;
const ASK_AGAIN_MS = 1000;

/** @type {Map<Bundle, Promise<WebAssembly.Module>>} */
const modules = new Map();
/** @type {Set<Bundle>} */
const arrived = new Set();

/** The core on this thread, for rules of text and of links, which must answer at once. It is here before any result. @type {any} */
export let local;

/** @param {Bundle} bundle @param {string} address @returns {Promise<Response>} */
async function fetchAsWasm(bundle, address) {
  const response = await fetch(address);
  if (response.status === STILL_BUILDING) {
    // The CPU can stand in meanwhile.
    if (bundle === "gpu") throw new Error("it is still being built");
    await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
    return fetchAsWasm(bundle, address);
  }
  if (!response.ok) throw new Error(`the host answered with status ${response.status}`);
  // Browsers compile a stream only if it has WASM's own type, which some hosts do not know.
  const headers = { "Content-Type": "application/wasm" };
  // Only the original lets the browser keep the compiled code for the next visit.
  const isTyped = response.headers.get("Content-Type") === headers["Content-Type"];
  return isTyped ? response : new Response(response.body, { headers });
}

/** @param {Bundle} bundle */
async function load(bundle) {
  const folder = new URL(`../pkg/${bundle}/`, import.meta.url);
  const [module, engine] = await Promise.all([
    WebAssembly.compileStreaming(fetchAsWasm(bundle, `${folder}entlab_bg.wasm`)),
    bundle === "core" && import(`${folder}entlab.js`),
  ]);
  if (engine) {
    await engine.default({ module_or_path: module });
    local = engine;
  }
  arrived.add(bundle);
  return module;
}

/** @param {Bundle} bundle */
export function compiled(bundle) {
  let module = modules.get(bundle);
  if (!module) {
    module = load(bundle).catch((error) => {
      modules.delete(bundle);
      const message = `The lab could not load its ${CONTENTS[bundle]}: ${error.message.replace(/\.?$/, ".")}`;
      throw new LabError({ kind: "failed", message });
    });
    modules.set(bundle, module);
  }
  return module;
}

export const hasArrived = (/** @type {Bundle} */ bundle) => arrived.has(bundle);

/**
 * The bundle for one call of an export, which concerns the study of `link` if there is one.
 * @param {string} name @param {string} [link]
 * @returns {Promise<Bundle>}
 */
export async function bundleFor(name, link) {
  await compiled("core");
  const least = link ? callLocal("bundleFor", link) : name in local ? "core" : "studies";
  // `files` holds all of `studies`, and saves that download.
  return least === "studies" && arrived.has("files") ? "files" : least;
}

/** The bundle that plans a job and reports on it. A worker keeps the plan, so this never changes. @param {Job} job @returns {Promise<Bundle>} */
export async function plannerFor(job) {
  await compiled("core");
  return job.data.length > 0 ? "files" : callLocal("bundleFor", job.settings);
}

/** The bundle that trains a job's networks. @param {Pick<Job, "data">} job @param {string} device @returns {Promise<Bundle>} */
export async function trainerFor({ data }, device) {
  if (await needsGpuCode(device)) return "gpu";
  return data.length > 0 ? "neural-files" : "neural";
}

/** The studies bundle on this thread. @type {any} */
let localStudies;
/** @type {Promise<void> | undefined} */
let studiesStarted;

/** Lets `callLocal` reach the studies bundle too, which reads, lists and edits single circuits. */
export async function useStudiesHere() {
  const module = await compiled("studies");
  const engine = await import(new URL("../pkg/studies/entlab.js", import.meta.url).href);
  await (studiesStarted ??= engine.default({ module_or_path: module }));
  localStudies = engine;
}

/** Calls the core on this thread, once it has arrived. @param {string} name @param {unknown[]} args @returns {any} */
export function callLocal(name, ...args) {
  try {
    return JSON.parse((localStudies ?? local)[name](...args));
  } catch (/** @type {any} */ error) {
    throw error?.kind ? new LabError(error) : error;
  }
}
