// Fetches and compiles each WASM bundle once, for all workers to share.

import { LabError } from "./errors.js";

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();

/** @param {import("./types.js").Bundle} bundle */
export function compiled(bundle) {
  let module = modules.get(bundle);
  if (!module) {
    const address = new URL(`../pkg/${bundle}/entlab_bg.wasm`, import.meta.url);
    module = WebAssembly.compileStreaming(fetch(address)).catch((error) => {
      modules.delete(bundle);
      const part = bundle === "core" ? "simulator" : "neural networks and file readers";
      throw new LabError({ kind: "failed", message: `The lab could not load its ${part}: ${error.message}` });
    });
    modules.set(bundle, module);
  }
  return module;
}
