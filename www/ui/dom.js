// Builds elements. Strings always become text, never markup.

/** @typedef {Node | string | number | false | null | undefined | Child[]} Child */
/** @typedef {Record<string, any>} Attributes `onclick` and the like are listeners. False, null and undefined are left out. */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes | null} attributes
 * @param {Child[]} children
 */
export function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  for (const child of children) {
    if (Array.isArray(child)) fill(element, null, child);
    else if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | null} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = null, ...children) {
  const element = document.createElement(tag);
  if (tag === "button") element.setAttribute("type", "button");
  return fill(element, attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | null} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = null, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** How much larger than usual the page's type is, as on a projector. Drawings grow with it. */
export function zoom() {
  return parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
}

let lastId = 0;

export function uniqueId() {
  return `ui-${++lastId}`;
}

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/** Loads www/styles/NAME.css, once. @param {string} name */
export async function useStyles(name) {
  if (!sheets.has(name)) {
    const href = new URL(`../styles/${name}.css`, import.meta.url);
    const load = (/** @type {Function} */ done) => {
      // The screen shows without its styles, and the next visit tries again.
      const onerror = () => done(sheets.delete(name));
      document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror }));
    };
    sheets.set(name, new Promise(load));
  }
  await sheets.get(name);
}

/** @param {string} name @param {Blob | string | ArrayBuffer | Uint8Array} content */
export function download(name, content) {
  const blob = content instanceof Blob ? content : new Blob([/** @type {BlobPart} */ (content)]);
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Wraps slow work on an element. Calls never overlap, and those that come meanwhile make one more.
 * @param {HTMLElement} element It is marked as busy until the work is up to date.
 * @param {() => Promise<void>} work
 */
export function coalesced(element, work) {
  let [isWorking, isDue] = [false, false];
  return async () => {
    isDue = true;
    if (isWorking) return;
    isWorking = true;
    element.ariaBusy = "true";
    try {
      while (isDue) {
        isDue = false;
        await work();
      }
    } finally {
      isWorking = false;
      element.ariaBusy = "false";
    }
  };
}
