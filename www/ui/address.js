// The address follows the experiment on show, and the experiment follows Back and Forward.

import { writeLink } from "../engine/links.js";
import { idsOf, keepOpened } from "./kept-files.js";
import { lastInputsKey } from "./route.js";
import { pairsOf } from "./state.js";
import { write } from "./storage.js";

export { asText, readLink, writeLink } from "../engine/links.js";

/** @import { Ids } from "./kept-files.js" */
/** @typedef {import("../engine/links.js").Values} Values */
/** @typedef {import("./route.js").Route} Route */

/** Browsers refuse to change the address many times a second. */
const WRITE_EVERY_MS = 350;

let navigate = () => {};
/** The experiment that the address holds. @type {{ route: Route, adopt(route: Route): void } | undefined} */
let holder;
/** @type {{ link: string, ids: Ids, isNewEntry: boolean } | undefined} */
let unwritten;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let rest;
/** The address of the screen on show. Any other is on its way, and the old screen must not write over it. @type {string | undefined} */
let shown;

/** @param {() => void} listener */
export function onNavigate(listener) {
  navigate = () => {
    unwritten = undefined;
    shown = undefined;
    listener();
  };
  // Unlike hashchange, this also tells of entries that differ only in their files.
  addEventListener("popstate", navigate);
}

export function arrive() {
  shown = location.hash;
}

/** Whether the experiment on show took the route, which it does if only its inputs differ. @param {Route} route */
export function offerToExperiment(route) {
  const place = (/** @type {Route} */ { screen, study, page }) => JSON.stringify([screen, study, page]);
  if (!holder || place(holder.route) !== place(route)) return false;
  holder.adopt(route);
  return true;
}

const hasNewIds = (/** @type {Ids} */ ids) => JSON.stringify(ids) !== JSON.stringify(history.state);

function flush() {
  clearTimeout(rest);
  rest = undefined;
  if (!unwritten) return;
  const { link, ids, isNewEntry } = unwritten;
  unwritten = undefined;
  const isChanged = shown !== `#${link}` || hasNewIds(ids);
  if (location.hash === shown && isChanged) {
    history[isNewEntry ? "pushState" : "replaceState"](ids, "", `#${link}`);
    shown = location.hash;
  }
  rest = setTimeout(flush, WRITE_EVERY_MS);
}

/**
 * Gives an experiment the address, until the user leaves its screen.
 * @param {Route} route
 * @param {(route: Route) => void} adopt Takes new inputs from the address, without the screen being rebuilt.
 * @returns {(inputs: import("./state.js").Inputs) => void} Puts the experiment's inputs in the address.
 */
export function holdAddress(route, adopt) {
  const experiment = (holder = { route, adopt });
  route.signal.addEventListener("abort", () => {
    if (holder === experiment) holder = undefined;
  });
  /** @type {number | undefined} */
  let lastGesture;
  return (inputs) => {
    if (location.hash !== shown) return;
    const { study, chosen, gesture, files, opened } = inputs;
    const isNewEntry = (gesture !== undefined && gesture !== lastGesture) || Boolean(unwritten?.isNewEntry);
    lastGesture = gesture;
    unwritten = { link: writeLink({ ...pairsOf(inputs), ...route.page }), ids: idsOf(inputs), isNewEntry };
    if (files || opened) void write(lastInputsKey(study), { settings: chosen, ...unwritten.ids });
    // Files change seldom, and a reload must never miss them.
    if (rest === undefined || hasNewIds(unwritten.ids)) flush();
  };
}

/** For a link within the page. @param {Values} values */
export function hrefOf(values) {
  return `#${writeLink(values)}`;
}

/** @param {string} link */
export function wholeAddress(link) {
  return new URL(`#${link}`, location.href).href;
}

/** A whole address, to hand to someone else. @param {Values} values */
export function linkTo(values) {
  return wholeAddress(writeLink(values));
}

/** @param {Values} values */
export function go(values) {
  history.pushState(null, "", hrefOf(values));
  navigate();
}

/** Draws a saved report on its study's screen, without running it. @param {import("../engine/types.js").Report} report */
export async function showReport(report) {
  history.pushState(await keepOpened(report), "", `#${report.link}`);
  navigate();
}
