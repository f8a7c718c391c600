// Where exercises come from: the lab's own files, a lecturer's file, or the inside of a link.

import { LabError } from "../lab.js";
import { MOST_BYTES, parseExercise, tooLarge } from "./format.js";

/** `v=` in an assignment's link. It covers the link's keys, and how a name gives a seed. */
export const LINK_VERSION = "1";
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

/** Deflated, and in the base64 that chat programs leave alone. @param {string} source */
async function pack(source) {
  const stream = new Blob([source]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} packed */
async function unpack(packed) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) throw tooLarge();
      output.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    return await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  } catch {
    throw size > MOST_BYTES
      ? tooLarge()
      : new Error("The exercise inside this link is damaged or cut short. Ask for the link again.");
  }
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
  if (exercise === OWN) return unpack(text);
  const names = await builtInNames();
  if (!names.includes(exercise))
    throw new Error(`There is no exercise “${exercise}”. There are: ${names.join(", ")}.`);
  return fetchText(exercise);
}
