// Runs inside a web worker: answers requests by calling the engine.

/** @typedef {import("./types.js").Request} Request */

/** @type {Map<string, Promise<any>>} */
const engines = new Map();
/** @type {Map<number, any>} */
const plans = new Map();
/** What stops each request in hand. @type {Map<number, AbortController>} */
const stops = new Map();

/** @param {Request} request */
async function instantiate({ bundle, module }) {
  const engine = await import(`../pkg/${bundle}/entlab.js`);
  await engine.default({ module_or_path: module });
  return engine;
}

/**
 * @param {Request} request
 * @param {AbortSignal} stop
 */
async function answer(request, stop) {
  const { id, bundle, name, args, job, plan } = request;
  if (request.module) engines.set(bundle, instantiate(request));
  const engine = await engines.get(bundle);
  if (job === undefined) return engine[name](...args);
  if (plan) plans.set(job, new engine.Plan(plan.settings, plan.data));
  return plans.get(job)[name](...args, id, stop);
}

/** @param {MessageEvent<Request | { stop: number } | { forget: number }>} message */
onmessage = async ({ data: request }) => {
  if ("stop" in request) {
    stops.get(request.stop)?.abort();
  } else if ("forget" in request) {
    plans.get(request.forget)?.free();
    plans.delete(request.forget);
  } else {
    const { id } = request;
    const stop = new AbortController();
    stops.set(id, stop);
    try {
      const result = await answer(request, stop.signal);
      postMessage({ id, result: typeof result === "string" ? JSON.parse(result) : result });
    } catch (/** @type {any} */ error) {
      // Anything but the engine's own errors leaves it in an unknown state.
      postMessage(error?.kind ? { id, error } : { crash: String(error) });
    } finally {
      stops.delete(id);
    }
  }
};

// A panic inside a Rust future surfaces here or as an error event, and never settles its promise.
onunhandledrejection = (event) => postMessage({ crash: String(event.reason) });
