// Files to try the lab on.

import { readLink, writeLink } from "../engine/links.js";
import { callEngine } from "../engine/pool.js";

/** A file from examples/, whose first line says how it was made. @param {string} name */
export async function storedExample(name) {
  const response = await fetch(new URL(`examples/${name}`, import.meta.url));
  if (!response.ok) throw new Error(`The example ${name} did not load: status ${response.status}.`);
  return [new File([await response.blob()], name)];
}

/** Fresh shots from the simulator, a file for each circuit. @param {string} settings Of the circuit study. */
export async function simulatedShots(settings) {
  const link = writeLink({ study: "circuit", ...readLink(settings) });
  /** @type {string[]} */
  const names = await callEngine("studyFileNames", [link]);
  const shots = async (/** @type {string} */ name) =>
    new File([(await callEngine("studyFile", [link, name])).bytes], name);
  return Promise.all(names.filter((name) => name.endsWith(".csv")).map(shots));
}
