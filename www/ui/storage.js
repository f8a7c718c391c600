// Keeps values in the browser's IndexedDB, each under a key that says what it is, such as `run/…`.
// Full or blocked storage costs only persistence: what it refuses stays in memory until the tab closes.

/** @typedef {"lasting" | "evictable" | "refused"} Keeping Browsers may clear evictable storage, Safari after a week unused. */

const STORE = "kept";
/** The first release kept JSON in localStorage, under this prefix. */
const PREFIX = "entlab:";

/** What storage refused. Undefined marks a removal. @type {Map<string, unknown>} */
const unsaved = new Map();
const otherTabs = unlessBlocked(() => new BroadcastChannel("entlab:storage"));
const attempts = new EventTarget();
/** @type {Promise<IDBDatabase> | undefined} */
let connection;
/** @type {Set<IDBTransaction>} */
const underWay = new Set();
/** Settles when a page that the browser has set aside for Back is shown again. @type {Promise<unknown> | undefined} */
let suspension;

// WebKit lets the transactions of a suspended page block those of every other, so they are given up and made again.
addEventListener("pagehide", ({ persisted }) => {
  if (!persisted) return;
  suspension = new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
  for (const transaction of underWay) unlessBlocked(() => transaction.abort());
});

/** @returns {Promise<IDBDatabase>} */
function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("entlab", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      const database = request.result;
      database.onclose = database.onversionchange = () => {
        database.close();
        connection = undefined;
      };
      resolve(database);
    };
  });
}

/**
 * One transaction. They run in the order of the calls, and exclude other tabs' writes.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
 * @returns {Promise<T>}
 */
async function transact(mode, ask) {
  const database = await (connection ??= connect());
  const suspended = suspension;
  await suspended;
  const transaction = database.transaction(STORE, mode);
  const request = ask(transaction.objectStore(STORE));
  underWay.add(transaction);
  const { type } = await new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
  underWay.delete(transaction);
  if (type === "complete") return request.result;
  if (suspension !== suspended) return transact(mode, ask);
  throw transaction.error;
}

/** @template T @param {() => T} use @returns {T | undefined} */
export function unlessBlocked(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {unknown} stored In IndexedDB. @returns {any} */
function latest(key, stored) {
  if (unsaved.has(key)) return unsaved.get(key);
  // Each write to IndexedDB removes the copy in localStorage, so one that is there is the newer.
  return unlessBlocked(() => JSON.parse(localStorage.getItem(PREFIX + key) ?? "")) ?? stored;
}

/** @param {string} key @returns {Promise<any>} Undefined if nothing is kept. */
export async function read(key) {
  return latest(key, await transact("readonly", (store) => store.get(key)).catch(() => undefined));
}

/** @param {string} prefix @returns {Promise<string[]>} */
export async function keys(prefix) {
  const stored = await transact("readonly", (store) => store.getAllKeys()).catch(() => []);
  const earlier = (unlessBlocked(() => Object.keys(localStorage)) ?? []).filter((key) =>
    key.startsWith(PREFIX),
  );
  const all = [...stored.map(String), ...earlier.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()];
  const isRemoved = (/** @type {string} */ key) => unsaved.has(key) && unsaved.get(key) === undefined;
  return [...new Set(all)].filter((key) => key.startsWith(prefix) && !isRemoved(key));
}

/**
 * Reads, changes and writes a value, with no other tab's write in between.
 * @param {string} key
 * @param {(value: any) => unknown} change Returns the new value, or undefined to remove it. It may be called twice.
 * @returns {Promise<boolean>} Whether the change will outlast a reload.
 */
export async function update(key, change) {
  let stored;
  try {
    await transact("readwrite", (store) => {
      const request = store.get(key);
      request.onsuccess = () => {
        try {
          const value = change(latest(key, structuredClone((stored = request.result))));
          if (value === undefined) store.delete(key);
          else store.put(value, key);
          store.transaction.commit();
        } catch {
          // If the fault was in `change`, it is thrown again below, to the caller.
          store.transaction.abort();
        }
      };
      return request;
    });
    unsaved.delete(key);
    unlessBlocked(() => localStorage.removeItem(PREFIX + key));
    otherTabs?.postMessage(key);
  } catch {
    unsaved.set(key, change(latest(key, stored)));
  }
  attempts.dispatchEvent(new Event("made"));
  return !unsaved.has(key);
}

/** @param {string} key @param {unknown} value Undefined removes it. */
export function write(key, value) {
  return update(key, () => value);
}

/** For a small JSON value as the page closes, which IndexedDB would be too late for. @param {string} key @param {unknown} value */
export function writeAtOnce(key, value) {
  unlessBlocked(() => localStorage.setItem(PREFIX + key, JSON.stringify(value)));
}

/** @param {string} prefix @param {(key: string) => void} listener @param {AbortSignal} signal */
export function onChangeElsewhere(prefix, listener, signal) {
  otherTabs?.addEventListener("message", ({ data }) => data.startsWith(prefix) && listener(data), { signal });
}

/** Asks the browser not to clear the storage by itself. Firefox asks the user, so wait until there is work to keep. */
export async function askToLast() {
  await navigator.storage?.persist?.().catch(() => {});
  attempts.dispatchEvent(new Event("made"));
}

/** Tells how work is being kept: at once, and whenever that changes. @param {(keeping: Keeping) => void} listener @param {AbortSignal} [signal] */
export function onKeeping(listener, signal) {
  /** @type {Keeping | undefined} */
  let told;
  const check = async () => {
    const isLasting = await navigator.storage?.persisted?.().catch(() => false);
    const isOpen = await (connection ??= connect()).then(Boolean, () => false);
    const keeping = !isOpen || unsaved.size > 0 ? "refused" : isLasting ? "lasting" : "evictable";
    if (keeping !== told && !signal?.aborted) listener((told = keeping));
  };
  attempts.addEventListener("made", check, { signal });
  void check();
}
