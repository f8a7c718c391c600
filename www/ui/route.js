// Reads the address, and what the history holds with it, as a screen and the inputs that it starts on.

import { compiled } from "../engine/bundles.js";
import { fullLink, isForPage, readLink } from "../engine/links.js";
import { LabError, plan } from "../lab.js";
import { recallByIds } from "./kept-files.js";
import { SCREENS, studiesOf } from "./screens.js";
import { read } from "./storage.js";
import { studyNamed } from "./studies.js";

/** @import { Pairs } from "../engine/links.js" */
/**
 * @typedef {object} Route
 * @property {string} screen
 * @property {string} study
 * @property {Pairs} settings Those that the link gives, without `study`.
 * @property {boolean} [isExperiment] Whether the link gives a study or a setting, and not just a screen.
 * @property {Pairs} page Keys that are for the page and not for the study.
 * @property {AbortSignal} signal Aborts when the user leaves the screen.
 * @property {import("./state.js").Files} [files]
 * @property {import("./state.js").Opened} [opened]
 */

/** Where the last files and settings of a study that reads files are kept. @param {string} study */
export const lastInputsKey = (study) => `last/1/${study}`;

/** Those that this entry of the history had. A new visit goes on from the last, unless its link asks for something else. @param {Route} route */
async function recallInputs({ study, settings }) {
  if (history.state) return recallByIds(history.state);
  const last = studyNamed(study)?.takesData && (await read(lastInputsKey(study)));
  if (!last) return {};
  const isOpen = Object.keys(settings).length === 0;
  if (!isOpen && fullLink({ study, ...settings }) !== fullLink({ study, ...last.settings })) return {};
  const found = await recallByIds(last);
  return found.files || found.opened ? { ...found, settings: last.settings, isExperiment: true } : {};
}

/**
 * @param {AbortSignal} signal
 * @param {boolean} asItStands Lets a link of the wrong length pass.
 * @returns {Promise<Route>}
 */
export async function readRoute(signal, asItStands) {
  // The home screen shows while the engine is on its way.
  if (!location.hash)
    return { screen: "home", study: "entropy", settings: {}, page: { screen: "home" }, signal };
  await compiled("core");
  const all = readLink(location.hash, asItStands);
  if ("exercise" in all || all.screen === "exercises") {
    return { screen: "exercises", study: "", settings: {}, page: all, signal };
  }
  const { study: given, ...rest } = all;
  const part = (/** @type {boolean} */ forPage) =>
    Object.fromEntries(Object.entries(rest).filter(([name]) => isForPage(name) === forPage));
  const { screen: asked = given === undefined ? "home" : undefined, ...page } = part(true);
  const screens = Object.keys(SCREENS).filter((name) => name === "exercises" || studiesOf(name).length > 0);
  if (asked !== undefined && !screens.includes(asked)) {
    const message = `screen must be one of ${screens.join(", ")}, not “${asked.slice(0, 40)}”.`;
    throw new LabError({ kind: "refused", message });
  }
  const study = given?.toLowerCase() ?? studiesOf(asked ?? "home")[0];
  const hosts = screens.filter((name) => studiesOf(name).includes(study));
  // The engine's refusal lists the studies.
  if (hosts.length === 0) await plan({ study: given });
  const screen = hosts.find((name) => name === asked) ?? hosts[0];
  if (screen !== hosts[0]) page.screen = screen;
  const settings = part(false);
  const isExperiment = given !== undefined || Object.keys(settings).length > 0;
  const route = { screen, study, settings, isExperiment, page, signal };
  return { ...route, ...(await recallInputs(route)) };
}
