// Students' names, and the seed that each gives.

/** @typedef {{ name: string, course: string, version: string }} Student `version` is that of the assignment's link. */

/** `v=` in an assignment's link. Version 2 reads the letters of `PLAIN_LETTERS` as plain ones, and 1 does not. */
export const LINK_VERSION = "2";
export const FIRST_VERSION = "1";

const SEEDS = 1_000_000_000n;

/** Unicode does not split these into a letter and an accent. The last are apostrophes that it counts as letters. @type {Record<string, string | undefined>} */
// prettier-ignore
const PLAIN_LETTERS = {
  Ł: "L", Ø: "O", Đ: "D", Ð: "D", Ħ: "H", Ŧ: "T", Ǥ: "G", Ŋ: "N", Ɓ: "B", Ɗ: "D", Ƙ: "K", Ƴ: "Y",
  Æ: "AE", Œ: "OE", Þ: "TH", ẞ: "SS", ʻ: "", ʼ: "", ʾ: "", ʿ: "",
};

/**
 * 64-bit FNV-1a, which unlike `crypto.subtle` is there on plain HTTP too.
 * @param {string} text
 */
export function fingerprint(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash;
}

/**
 * A name without what differs between keyboards and lists: case, spacing, punctuation, accents, “Family, Given”.
 * Any change here changes seeds that lecturers hold keys for, so it needs a new version of the link.
 * @param {string} name
 */
export function plainName(name, version = LINK_VERSION) {
  const letters = name
    .replace(/^([^,]*),([^,]*)$/, "$2$1")
    .toUpperCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|[^\p{L}\p{M}\p{N}]/gu, "");
  return version === FIRST_VERSION
    ? letters
    : letters.replace(/./gu, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/** The course gives the same name another seed. Without a name there is none. @param {Student} student */
export function seedOf({ name, course, version }) {
  if (!name) return undefined;
  return Number(fingerprint(`${plainName(course, version)}/${plainName(name, version)}`) % SEEDS);
}
