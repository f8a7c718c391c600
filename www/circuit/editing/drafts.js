// The last circuits that were typed in this browser, so that no preset, link or closed tab loses one.

import { newId } from "../../ui/kept.js";
import { read, update } from "../../ui/storage.js";

/** @typedef {{ id: string, text: string, time: number }} Draft */

const KEY = "circuit-drafts/1";
const MOST_DRAFTS = 20;

/** The newest first. @returns {Promise<Draft[]>} */
export const keptDrafts = async () => (await read(KEY)) ?? [];

/** @returns {(text: string) => Promise<boolean>} Keeps the draft's latest text, and says whether that will last. */
export function newDraft() {
  const id = newId();
  return (text) =>
    update(KEY, (/** @type {Draft[]} */ drafts = []) => {
      const others = drafts.filter((draft) => draft.id !== id && draft.text !== text);
      return [{ id, text, time: Date.now() }, ...others].slice(0, MOST_DRAFTS);
    });
}

/** Its time and its first line. @param {Draft} draft */
export function labelOf({ text, time }) {
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
  return `${when}: ${text.trim().split("\n", 1)[0].slice(0, 40)}`;
}
