// Fetches and compiles each WASM bundle once, for all workers to share.

import { LabError } from "./errors.js";

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();

/** The core on this thread, for rules of text and of links, which must answer at once. It is here before any result. @type {any} */
export let local;

/** Browsers compile a stream only if it has WASM's own type, which some hosts do not know. @param {string} address */
async function fetchAsWasm(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the host answered with status ${response.status}.`);
  const headers = { "Content-Type": "application/wasm" };
  // Only the original lets the browser keep the compiled code for the next visit.
  const isTyped = response.headers.get("Content-Type") === headers["Content-Type"];
  return isTyped ? response : new Response(response.body, { headers });
}

/** @param {import("./types.js").Bundle} bundle */
async function load(bundle) {
  const folder = new URL(`../pkg/${bundle}/`, import.meta.url);
  const [module, engine] = await Promise.all([
    WebAssembly.compileStreaming(fetchAsWasm(`${folder}entlab_bg.wasm`)),
    bundle === "core" && import(`${folder}entlab.js`),
  ]);
  if (engine) {
    await engine.default({ module_or_path: module });
    local = engine;
  }
  return module;
}

/** @param {import("./types.js").Bundle} bundle */
export function compiled(bundle) {
  let module = modules.get(bundle);
  if (!module) {
    module = load(bundle).catch((error) => {
      modules.delete(bundle);
      const part = { core: "simulator", studies: "studies", neural: "neural networks and file readers" }[
        bundle
      ];
      throw new LabError({ kind: "failed", message: `The lab could not load its ${part}: ${error.message}` });
    });
    modules.set(bundle, module);
  }
  return module;
}

/**
 * The smallest bundle that can run the study of a link, or without a link, that exports a function.
 * @param {string} name @param {string} [link]
 * @returns {Promise<import("./types.js").Bundle>}
 */
export async function bundleFor(name, link) {
  await compiled("core");
  if (link !== undefined) return callLocal("bundleFor", link);
  return name in local ? "core" : "studies";
}

/** Calls the core on this thread, once it has arrived. @param {string} name @param {unknown[]} args @returns {any} */
export function callLocal(name, ...args) {
  try {
    return JSON.parse(local[name](...args));
  } catch (/** @type {any} */ error) {
    throw error?.kind ? new LabError(error) : error;
  }
}
