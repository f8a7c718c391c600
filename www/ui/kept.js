// Runs, reports and files, each kept under its own identity. Past a budget, those unused for longest go.

import { keys, read, update, write } from "./storage.js";

/** The size in bytes under each key, from the least recently used on. */
const INDEX = "kept/1/index";
const MOST_ENTRIES = 1000;

/** At most half of what the browser allows, so that a student's work always has room. */
let mostBytes = 1e9;
navigator.storage?.estimate?.().then(
  ({ quota = Infinity }) => (mostBytes = Math.min(mostBytes, quota / 2)),
  () => {},
);

/** For what has no identity of its own. Unlike `randomUUID`, this works over plain HTTP. */
export function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/** @param {(sizes: Map<string, number>) => unknown} change */
function changeIndex(change) {
  return update(INDEX, (sizes = new Map()) => {
    change(sizes);
    return sizes;
  });
}

/** @param {string} key @param {number} bytes */
async function makeRoom(key, bytes) {
  /** @type {Set<string>} */
  const unused = new Set();
  await changeIndex((sizes) => {
    sizes.delete(key);
    let total = [...sizes.values()].reduce((sum, size) => sum + size, bytes);
    for (const [oldest, size] of sizes) {
      if (total <= mostBytes && sizes.size < MOST_ENTRIES) break;
      unused.add(oldest);
      sizes.delete(oldest);
      total -= size;
    }
    sizes.set(key, bytes);
  });
  await Promise.all([...unused].map((oldest) => write(oldest, undefined)));
}

/** @param {string} key @param {unknown} value @param {number} bytes @returns Whether it will outlast a reload. */
export async function keep(key, value, bytes) {
  const [isSaved] = await Promise.all([write(key, value), makeRoom(key, bytes)]);
  return isSaved;
}

/** As text, which has a size, and is quicker to copy than many small rows. @param {string} key @param {unknown} value */
export function keepJson(key, value) {
  const json = JSON.stringify(value);
  return keep(key, json, json.length);
}

/** @param {string} key @returns {Promise<any>} */
export async function recall(key) {
  const value = await read(key);
  if (value === undefined) return undefined;
  void changeIndex((sizes) => {
    const bytes = sizes.get(key) ?? 0;
    sizes.delete(key);
    sizes.set(key, bytes);
  });
  return typeof value === "string" ? JSON.parse(value) : value;
}

/** @param {string} key */
export function discard(key) {
  return Promise.all([write(key, undefined), changeIndex((sizes) => sizes.delete(key))]);
}

/** @param {string} prefix */
export async function discardAll(prefix) {
  await Promise.all((await keys(prefix)).map(discard));
}
