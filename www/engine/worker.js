// Runs inside a web worker: answers requests by calling the engine.

/** @typedef {import("./types.js").Request} Request */

/** @type {Map<string, Promise<any>>} */
const engines = new Map();
/** @type {Map<number, any>} */
const plans = new Map();
/** Requests in hand that the page still wants. @type {Set<number>} */
const wanted = new Set();

/** @param {Request} request */
async function instantiate({ bundle, module }) {
  const engine = await import(`../pkg/${bundle}/entlab.js`);
  await engine.default({ module_or_path: module });
  return engine;
}

/** Lets waiting messages in. Timers would do, but browsers slow them down in background tabs. */
function yieldToMessages() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** @param {Request} request */
async function answer(request) {
  const { id, bundle, name, args, job, plan } = request;
  if (request.module) engines.set(bundle, instantiate(request));
  const engine = await engines.get(bundle);
  if (job === undefined) return engine[name](...args);
  if (plan) plans.set(job, new engine.Plan(plan.settings, plan.data));
  const host = {
    publish: (/** @type {string} */ event) => postMessage({ id, event: JSON.parse(event) }),
    pause: () => yieldToMessages().then(() => wanted.has(id)),
  };
  return plans.get(job)[name](...args, host);
}

/** @param {MessageEvent<Request | { stop: number } | { forget: number }>} message */
onmessage = async ({ data: request }) => {
  if ("stop" in request) {
    wanted.delete(request.stop);
  } else if ("forget" in request) {
    plans.get(request.forget)?.free();
    plans.delete(request.forget);
  } else {
    const { id } = request;
    wanted.add(id);
    try {
      const result = await answer(request);
      postMessage({ id, result: typeof result === "string" ? JSON.parse(result) : result });
    } catch (/** @type {any} */ error) {
      // Anything but the engine's own errors leaves it in an unknown state.
      postMessage(error?.kind ? { id, error } : { crash: String(error) });
    } finally {
      wanted.delete(id);
    }
  }
};

// A panic inside a Rust future surfaces here or as an error event, and never settles its promise.
onunhandledrejection = (event) => postMessage({ crash: String(event.reason) });
