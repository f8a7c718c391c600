// Small circuits that a student knows.

import { writeLink } from "../../engine/links.js";

const LABELS = {
  bell: "Bell pair",
  ghz: "GHZ state",
  teleportation: "Teleportation",
  swapping: "Entanglement swapping",
  repetition: "Repetition code",
};

/** @param {[string, string]} example */
async function load([name, label]) {
  const response = await fetch(new URL(`../examples/${name}.stim`, import.meta.url));
  if (!response.ok) throw new Error(`The example “${label}” could not be loaded. Check the connection.`);
  return { label, text: await response.text() };
}

const EXAMPLES = await Promise.all(Object.entries(LABELS).map(load));

export const examplePresets = () =>
  EXAMPLES.map(({ label, text }) => ({ label, settings: writeLink({ stim: text }) }));
