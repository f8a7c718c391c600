// The screens, each loaded when it is first shown, and the menu that leads to them.

import { useStudiesHere } from "../engine/bundles.js";
import { h } from "./dom.js";
import { studies } from "./studies.js";

/**
 * @typedef {object} Screen
 * @property {string} title
 * @property {string[]} studies It opens on the first. A link's study goes to the first screen that lists it.
 * @property {() => Promise<{ mount(root: HTMLElement, route: import("./route.js").Route): unknown }>} load
 */

/** Those on which a circuit is edited, which must answer at once. */
const EDITING = ["circuit", "entanglement", "exercises"];

/** @param {string} name */
async function load(name) {
  const [module] = await Promise.all([
    import(`../screens/${name}.js`),
    EDITING.includes(name) && useStudiesHere(),
  ]);
  return module;
}

/** @param {string} name @param {string} title @param {string[]} studies @returns {[string, Screen]} */
const screen = (name, title, studies) => [name, { title, studies, load: () => load(name) }];

export const SCREENS = Object.fromEntries([
  screen("circuit", "Circuit", ["circuit"]),
  screen("entropy", "Entropy", ["entropy"]),
  screen("entanglement", "Entanglement", ["entanglement"]),
  screen("learning", "Learning", ["complexity", "learnability", "transfer"]),
  screen("critical", "Critical point", ["critical"]),
  screen("observables", "Observables", ["observables", "witness"]),
  screen("data", "Your data", ["decode", "collapse", "state"]),
  screen("exercises", "Exercises", []),
  screen("home", "Home", ["entropy"]),
  screen("more", "More", []),
]);

/** The screen “More” has every study that no other lists. @param {string} name */
export function studiesOf(name) {
  if (name !== "more") return SCREENS[name].studies;
  const listed = Object.values(SCREENS).flatMap((other) => other.studies);
  return studies().flatMap((study) => (listed.includes(study.name) ? [] : [study.name]));
}

/** Adds “More” to the menu, if it has any study. @param {HTMLElement} menu */
export function completeMenu(menu) {
  if (studiesOf("more").length === 0 || menu.querySelector('[data-screen="more"]')) return;
  menu.append(h("a", { href: "#screen=more", "data-screen": "more" }, SCREENS.more.title));
}

/** Points every link to a screen at one experiment, or with none, back at the screen itself. @param {string} name @param {string} [href] */
export function leadTo(name, href = `#screen=${name}`) {
  for (const link of document.querySelectorAll(`a[data-screen="${name}"]`)) link.setAttribute("href", href);
}
