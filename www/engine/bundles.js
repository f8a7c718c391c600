// Fetches and compiles each WASM bundle once, for all workers to share.

import { LabError } from "./errors.js";

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();

/** The core on this thread, for rules of text that must answer at once. It is here before any result. @type {any} */
export let local;

/** @param {import("./types.js").Bundle} bundle */
async function load(bundle) {
  const folder = new URL(`../pkg/${bundle}/`, import.meta.url);
  const [module, engine] = await Promise.all([
    WebAssembly.compileStreaming(fetch(`${folder}entlab_bg.wasm`)),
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
      const part = bundle === "core" ? "simulator" : "neural networks and file readers";
      throw new LabError({ kind: "failed", message: `The lab could not load its ${part}: ${error.message}` });
    });
    modules.set(bundle, module);
  }
  return module;
}
