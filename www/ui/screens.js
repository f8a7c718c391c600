// The screens, each loaded when it is first shown.

/**
 * @typedef {object} Screen
 * @property {string} title
 * @property {string[]} studies It opens on the first. A link's study goes to the first screen that lists it.
 * @property {() => Promise<{ mount(root: HTMLElement, route: import("./address.js").Route): unknown }>} load
 */

/** @param {string} name @param {string} title @param {string[]} studies @returns {[string, Screen]} */
const screen = (name, title, studies) => [
  name,
  { title, studies, load: () => import(`../screens/${name}.js`) },
];

export const SCREENS = Object.fromEntries([
  screen("circuit", "Circuit", ["circuit"]),
  screen("entropy", "Entropy", ["entropy"]),
  screen("learning", "Learning", ["complexity", "learnability", "transfer"]),
  screen("critical", "Critical point", ["critical"]),
  screen("observables", "Observables", ["observables"]),
  screen("data", "Your data", ["decode", "collapse", "state"]),
  screen("exercises", "Exercises", []),
  screen("home", "Home", ["entropy"]),
]);
