// Installs the service worker, and says when the lab will work without a network.

import { needsGpuCode } from "../engine/adapter.js";

/** A built site keeps its files in www/RELEASE/. A checkout has no release, and nothing of it is kept. */
const release = /\/www\/([0-9a-f]{12})\/offline\/status\.js$/.exec(import.meta.url)?.[1];
const site = new URL("../../../", import.meta.url).href;

/** Resolves once it is in none of these states. @param {ServiceWorker | null} worker @param {ServiceWorkerState[]} states */
function past(worker, states) {
  return new Promise((resolve) => {
    const check = () => (worker && states.includes(worker.state)) || resolve(undefined);
    worker?.addEventListener("statechange", check);
    check();
  });
}

async function keep() {
  const hasGpu = await needsGpuCode("auto");
  const inCache = (/** @type {string} */ path) =>
    caches.match(site + path, { cacheName: `entlab ${site} ${release}` });
  const isKept = async () =>
    (await inCache("index.html")) && (!hasGpu || inCache(`www/${release}/pkg/gpu/entlab_bg.wasm`));
  const register = () => navigator.serviceWorker.register(`${site}service-worker.js${hasGpu ? "?gpu" : ""}`);
  let registration = await register();
  if (!registration.installing && !(await isKept())) await registration.update();
  // WebKit can empty the cache and keep the worker, which fills it only when it is installed.
  const holdsNoRelease = registration.active && !(await caches.match(`${site}index.html`));
  if (holdsNoRelease && !registration.installing)
    registration = await registration.unregister().then(register);
  const newest = registration.installing ?? registration.waiting ?? registration.active;
  // An earlier worker can serve this release, so only the first must take charge.
  await past(newest, registration.active ? ["installing"] : ["installing", "installed", "activating"]);
  (registration.waiting ?? registration.active)?.postMessage(release);
  return Boolean(registration.active && (await isKept()));
}

/** @param {HTMLElement} element */
export async function showOfflineStatus(element) {
  if (!release) return;
  if (!navigator.serviceWorker) {
    element.textContent = isSecureContext
      ? "This window cannot keep the lab for use offline. Private windows often cannot."
      : "Working offline needs an https:// address.";
    return;
  }
  element.textContent = "Saving the lab for use offline…";
  if (await keep().catch(() => false)) {
    element.textContent = "Ready to work offline";
    return;
  }
  element.textContent = "Not saved for use offline: the connection failed, or storage is full or blocked.";
  addEventListener("online", () => showOfflineStatus(element), { once: true });
}
