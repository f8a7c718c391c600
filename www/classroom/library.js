// Where exercises come from: the lab's own files, a lecturer's file, or the inside of a link.

import { LabError } from "../lab.js";
import { MOST_BYTES, parseExercise, tooLarge } from "./format.js";
import { pack, unpack } from "./packing.js";

/** What `exercise=` says when the link itself holds the exercise, as `text=`. */
export const OWN = "own";

/** @param {string} name */
export async function fetchText(name) {
  const response = await fetch(new URL(`../exercises/${name}.txt`, import.meta.url)).catch(() => undefined);
  if (!response?.ok)
    throw new LabError({
      kind: "failed",
      message: "The exercises could not be loaded. Check the connection.",
    });
  return response.text();
}

/** The names of the lab's own exercises, in teaching order. */
async function builtInNames() {
  return (await fetchText("index")).split(/\s+/).filter(Boolean);
}

/** The lab's own exercises, each with its text. */
export async function builtIn() {
  const load = async (/** @type {string} */ name) => {
    const source = await fetchText(name);
    return { name, source, exercise: parseExercise(source) };
  };
  return Promise.all((await builtInNames()).map(load));
}

/** @param {File} file */
export function readFile(file) {
  return file.size > MOST_BYTES ? Promise.reject(tooLarge()) : file.text();
}

/** The pairs of a link that holds an exercise. @param {string} source */
export async function pairsHolding(source) {
  return { exercise: OWN, text: await pack(source) };
}

/**
 * The text of the exercise that a link names or holds.
 * @param {Record<string, string>} pairs
 */
export async function sourceOf({ exercise, text = "" }) {
  if (exercise === OWN) {
    const damaged = new Error(
      "The exercise inside this link is damaged or cut short. Ask for the link again.",
    );
    return unpack(text, MOST_BYTES, { tooLarge: tooLarge(), damaged });
  }
  const names = await builtInNames();
  if (!names.includes(exercise))
    throw new Error(`There is no exercise “${exercise}”. There are: ${names.join(", ")}.`);
  return fetchText(exercise);
}
