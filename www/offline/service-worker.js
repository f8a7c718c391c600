// Keeps one release of the lab for use without a network. scripts/make-dist puts this file beside index.html,
// after a line that sets `self.release`.
//
// A release's files never change, so they come from the cache. Only the two entry points name a release, so
// they come from the network when it answers, and an update shows at once.

/** @type {any} The DOM's types have no service worker scope. */
const worker = self;
/** @type {{ name: string, files: Record<string, string> }} With each file's hash. */
const release = worker.release;

/** One origin may serve several copies of the lab, as GitHub Pages does. */
const PREFIX = `entlab ${worker.registration.scope} `;
const CACHE = PREFIX + release.name;
const [PAGE, SCRIPT] = ["index.html", "www/lab.js"].map((path) => new URL(path, location.href).href);
const PATIENCE_MS = 1500;
/** The page adds this to the worker's address where it finds a GPU. */
const HAS_GPU = location.search === "?gpu";

async function ownCacheNames() {
  return (await caches.keys()).filter((name) => name.startsWith(PREFIX));
}

/** Some hosts add to the page, so the entry points have no hash. @param {string} address */
async function fetchEntryPoint(address) {
  const response = await fetch(address, { cache: "no-cache" });
  const text = await response.text();
  if (!text.includes(release.name)) throw new Error(`${address} belongs to another release.`);
  // A new response, because a redirected one cannot answer a navigation.
  return new Response(text, { headers: response.headers });
}

async function install() {
  const cache = await caches.open(CACHE);
  const files = Object.entries(release.files).filter(([file]) => HAS_GPU || !file.startsWith("pkg/gpu/"));
  const downloads = files.map(async ([file, integrity]) => {
    const address = `www/${release.name}/${file}`;
    if (!(await cache.match(address))) await cache.add(new Request(address, { integrity }));
  });
  // Whatever does arrive is kept, so that on poor Wi-Fi each attempt gets further.
  await Promise.allSettled(downloads);
  await Promise.all(downloads);
  const [script, page] = await Promise.all([SCRIPT, PAGE].map(fetchEntryPoint));
  // An earlier worker stays in charge while any request to it is open, for up to minutes. With these in its cache
  // too, it serves this release meanwhile.
  for (const name of await ownCacheNames()) {
    const kept = await caches.open(name);
    if (name !== CACHE && !(await kept.match(PAGE))) continue;
    await kept.put(SCRIPT, script.clone());
    // The page goes last, and marks a cache as complete.
    await kept.put(PAGE, page.clone());
  }
  await worker.skipWaiting();
}

/** @param {Request} request @param {string} address */
async function entryPoint(request, address) {
  const kept = await caches.match(address);
  if (!kept) return fetch(request);
  const fresh = fetch(request, { cache: "no-cache" }).then(
    (response) => (response.status >= 400 ? kept : response),
    () => kept,
  );
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept))]);
}

/** An open tab may still need an earlier release, so those go only when a tab of this one is alone. */
async function dropEarlierReleases() {
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  if (
    tabs.filter((/** @type {{ url: string }} */ tab) => tab.url.startsWith(worker.registration.scope))
      .length > 1
  )
    return;
  const names = await ownCacheNames();
  for (const name of names.slice(0, Math.max(0, names.indexOf(CACHE)))) await caches.delete(name);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(worker.clients.claim());
worker.onmessage = (/** @type {any} */ event) =>
  event.data === release.name && event.waitUntil(dropEarlierReleases());
worker.onfetch = (/** @type {any} */ event) => {
  /** @type {Request} */
  const request = event.request;
  if (request.method !== "GET") return;
  const address = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  event.respondWith(
    address === PAGE || address === SCRIPT
      ? entryPoint(request, address)
      : caches.match(address).then(
          (kept) => kept ?? fetch(request),
          () => fetch(request),
        ),
  );
};
