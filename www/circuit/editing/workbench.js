// What the Circuit and Entanglement screens share: an experiment whose one circuit can be edited, typed or redrawn.

import { isLocked, locksOf } from "../../ui/controls.js";
import { Experiment } from "../../ui/experiment.js";
import { CIRCUIT_SETTINGS } from "../model.js";
import { Editor } from "./editor.js";
import { examplePresets } from "./examples.js";
import { TextPane, exclusiveSettings } from "./text-pane.js";

/** @import { Route } from "../../ui/route.js" */
/**
 * @typedef {object} Card
 * @property {HTMLElement} element
 * @property {import("../stage.js").Stage} stage
 * @property {(editor: Editor) => void} attach
 */

/** For a screen to show. */
export const EDITING = [
  "Click a wire to measure that qubit at the end of the step, in the chosen **basis**, and click a measurement to " +
    "remove it. Click a gate to swap it for a named one, or for none. Your edits are purple, and the link holds them.",
  "With the keyboard, Tab to the diagram and move with the arrow keys. **Enter** does what a click does, **Delete** " +
    "removes, and **X**, **Y** or **Z** measures in that basis. **Ctrl+Z** undoes, and **Ctrl+Shift+Z** redoes.",
  "To write a circuit of your own, start from a small one and change its text, or drop a .stim file on the page. " +
    "Each line is one instruction: “H 0” is a Hadamard gate on qubit 0, “CX 0 1” a CNOT, “M 1” measures Z, and “TICK” ends a step.",
];

/** @param {Route} route @param {() => Experiment} experiment @returns What “New circuit” does, unless the seed is locked. */
export function reseeding(route, experiment) {
  const locks = locksOf(route);
  if (isLocked(locks, "seed")) return undefined;
  const own = [...CIRCUIT_SETTINGS, ...exclusiveSettings(route.study).own];
  const cleared = Object.fromEntries(
    own.flatMap((name) => (isLocked(locks, name) ? [] : [[name, undefined]])),
  );
  return () => experiment().set({ seed: (Number(experiment().values.seed) || 0) + 1, ...cleared });
}

/** @param {Card} card @param {import("../../ui/experiment.js").Options & { route: Route }} options */
export function workbench(card, options) {
  const { study, route } = options;
  const [{ signal }, locks] = [route, locksOf(route)];
  // One's own circuit would get round a lock on any setting of the random one.
  const isTextLocked = ["stim", "edits", ...exclusiveSettings(study).random].some((name) =>
    isLocked(locks, name),
  );
  const experiment = new Experiment({
    ...options,
    hidden: CIRCUIT_SETTINGS,
    examples: isTextLocked ? [] : examplePresets(),
  });
  const editor = isLocked(locks, "edits")
    ? undefined
    : new Editor(experiment, card.stage, { signal, keys: document });
  if (editor) card.attach(editor);
  const which = () => editor?.which ?? {};
  const pane = new TextPane(experiment, { study, signal, isLocked: isTextLocked, drops: document, which });
  experiment.panel.append(pane.element);
  experiment.panel.classList.add("leading");
  experiment.above.append(card.element);
  return experiment;
}
