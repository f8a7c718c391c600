// The address holds the experiment. This module reads it as a route, and keeps it up to date.

import { callEngine } from "../engine/pool.js";
import { LabError, plan } from "../lab.js";
import { SCREENS } from "./screens.js";

/** @import { Report } from "../engine/types.js" */
/** @typedef {Record<string, unknown>} Values Settings by name. An array is a comma list. */
/**
 * @typedef {object} Route
 * @property {string} screen
 * @property {string} study
 * @property {Record<string, string>} settings Those that the link gives, without `study`.
 * @property {boolean} [isExperiment] Whether the link gives a study or a setting, and not just a screen.
 * @property {Record<string, string>} page Keys that are for the page and not for the study.
 * @property {AbortSignal} signal Aborts when the user leaves the screen.
 * @property {Report} [report] A saved report, to show in place of a run.
 *
 * @typedef {{ asItStands?: boolean, report?: Report }} Arrival
 */

/** Browsers refuse to change the address many times a second. */
const WRITE_EVERY_MS = 350;

/** @type {(arrival?: Arrival) => void} */
let navigate = () => {};
/** The experiment that the address holds. @type {{ route: Route, adopt(route: Route): void } | undefined} */
let holder;
/** @type {{ link: string, isNewEntry: boolean } | undefined} */
let unwritten;
let isResting = false;
/** The address of the screen on show. Any other is on its way, and the old screen must not write over it. @type {string | undefined} */
let shown;

const isPageKey = (/** @type {string} */ name) => /^(screen|lock|embed|exercise|page\..*)$/.test(name);

/** @param {Values} values @returns {Record<string, string>} */
export function asText(values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

/** The text to put after `#`. @param {Values} values @returns {Promise<string>} */
export function writeLink(values) {
  return callEngine("writeLink", [JSON.stringify(Object.entries(asText(values)))]);
}

/** @param {string} link @returns {Promise<Record<string, string>>} */
export async function readLink(link, asItStands = false) {
  return link ? Object.fromEntries(await callEngine("readLink", [link, asItStands])) : {};
}

/**
 * @param {Arrival} arrival
 * @param {AbortSignal} signal
 * @returns {Promise<Route>}
 */
export async function readRoute({ asItStands, report }, signal) {
  const all = await readLink(location.hash, asItStands);
  if ("exercise" in all || all.screen === "exercises") {
    return { screen: "exercises", study: "", settings: {}, page: all, signal };
  }
  const { study: given, ...rest } = all;
  const part = (/** @type {boolean} */ forPage) =>
    Object.fromEntries(Object.entries(rest).filter(([name]) => isPageKey(name) === forPage));
  const { screen: asked = given === undefined ? "home" : undefined, ...page } = part(true);
  if (asked !== undefined && !Object.hasOwn(SCREENS, asked)) {
    const message = `screen must be one of ${Object.keys(SCREENS).join(", ")}, not “${asked.slice(0, 40)}”.`;
    throw new LabError({ kind: "refused", message });
  }
  const study = given?.toLowerCase() ?? SCREENS[asked ?? "home"].studies[0];
  const hosts = Object.keys(SCREENS).filter((name) => SCREENS[name].studies.includes(study));
  // The engine's refusal lists the studies.
  if (hosts.length === 0) await plan(await writeLink({ study: given }));
  const screen = hosts.find((name) => name === asked) ?? hosts[0];
  if (screen !== hosts[0]) page.screen = screen;
  const settings = part(false);
  const isExperiment = given !== undefined || Object.keys(settings).length > 0;
  return { screen, study, settings, isExperiment, page, signal, report };
}

/** @param {(arrival?: Arrival) => void} listener */
export function onNavigate(listener) {
  navigate = (arrival) => {
    unwritten = undefined;
    shown = undefined;
    listener(arrival);
  };
  addEventListener("hashchange", () => navigate());
}

export function arrive() {
  shown = location.hash;
}

/** Lets an experiment take new settings from the address, without its screen being rebuilt. @param {NonNullable<typeof holder>} experiment */
export function holdAddress(experiment) {
  holder = experiment;
  experiment.route.signal.addEventListener("abort", () => {
    if (holder === experiment) holder = undefined;
  });
}

/** Whether the experiment on show took the route, which it does if only its settings differ. @param {Route} route */
export function offerToExperiment(route) {
  const place = (/** @type {Route} */ { screen, study, page }) => JSON.stringify([screen, study, page]);
  if (!holder || route.report || place(holder.route) !== place(route)) return false;
  holder.adopt(route);
  return true;
}

function flush() {
  isResting = unwritten !== undefined;
  if (!unwritten) return;
  const { link, isNewEntry } = unwritten;
  unwritten = undefined;
  if (location.hash === shown && shown !== `#${link}`) {
    history[isNewEntry ? "pushState" : "replaceState"](null, "", `#${link}`);
    shown = location.hash;
  }
  setTimeout(flush, WRITE_EVERY_MS);
}

/**
 * Puts a link in the address, without rebuilding the screen.
 * @param {string} link
 * @param {boolean} isNewEntry Whether Back should return to the present address.
 */
export function record(link, isNewEntry) {
  if (location.hash !== shown) return;
  unwritten = { link, isNewEntry: isNewEntry || Boolean(unwritten?.isNewEntry) };
  if (!isResting) flush();
}

/** @param {Values} values */
export async function remember(values) {
  record(await writeLink(values), false);
}

/** @param {string} link */
export function wholeAddress(link) {
  return new URL(`#${link}`, location.href).href;
}

/** A whole address, to hand to someone else. @param {Values} values */
export async function linkTo(values) {
  return wholeAddress(await writeLink(values));
}

/** @param {Values} values */
export async function go(values) {
  history.pushState(null, "", `#${await writeLink(values)}`);
  navigate();
}

/** Draws a saved report on its study's screen, without running it. @param {Report} report */
export function showReport(report) {
  history.pushState(null, "", `#${report.link}`);
  navigate({ report });
}
