// Files to try the lab on.

import { onDesk } from "../engine/pool.js";

/** A file from examples/, whose first line says how it was made. @param {string} name */
export async function storedExample(name) {
  const response = await fetch(new URL(`examples/${name}`, import.meta.url));
  if (!response.ok) throw new Error(`The example ${name} did not load: status ${response.status}.`);
  return [new File([await response.blob()], name)];
}

/** Fresh shots from the simulator, a file for each circuit. @param {string} settings Of the circuit study. */
export async function simulatedShots(settings) {
  /** @type {import("../engine/types.js").DataFile[]} */
  const files = await onDesk("studyFiles", [`study=circuit&${settings}`]);
  return files.filter(({ name }) => name.endsWith(".csv")).map(({ name, bytes }) => new File([bytes], name));
}
