// Keeps JSON in the browser. Full or blocked storage costs only persistence, so nothing here throws.

const PREFIX = "entlab:";

/** @param {string} key @returns {any} Undefined if there is nothing to read. */
export function load(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "");
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {unknown} value @returns Whether it was kept. */
export function save(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} key */
export function remove(key) {
  save(key, undefined);
}
