// Spots lines of an exercise that were meant as a field or a section, and would otherwise be shown as text.
// Text may hold any words, so each rule also asks that the line could not well be a sentence.

/**
 * @typedef {object} Place Where a line stands.
 * @property {string[]} fields Those that its section can still take.
 * @property {boolean} isAmongFields A field stands above it in the section.
 * @property {boolean} isMidSentence The line above may run on into it.
 */

const NAMES = /^[\w-]+(\s*,\s*[\w-]+)*$/;

/** What the value of a field looks like, unless it is free text. @type {Record<string, RegExp>} */
const SHAPES = {
  format: /^\d+$/,
  minutes: /^\d+$/,
  settings: /^\S*\w\s*=\s*\S+(\s*&.*)?$/,
  controls: NAMES,
  figures: NAMES,
  require: /\w in \w.* (is|from) /i,
  goal: /\w in \w.* (is|from) /i,
  circuit: /^([A-Z_]+ \d.*|#.*)$/,
  allow: /^([XYZ]|gates)([\s,]+([XYZ]|gates))*$/i,
  steps: /^\d+([\s,]+\d+)*$/,
  fewest: /^\d+( to \d+)?$/i,
  seed: /^(shared|personal)$/i,
  key: /^(hidden|shown)$/i,
  answer: /^(["“].*["”]|[−+-]?[\d.]+|(\w+ )?\w+ in \w+( where .*)?)$/i,
  within: /^\d*\.?\d+\s*%?$/,
};

/** Whether a field's value is a sentence, which may wrap onto the next line. @param {string} field */
export const isSentence = (field) => !(field in SHAPES) && field !== "choice";

/**
 * Whether at most `slips` letters added, dropped, changed or swapped turn one word into the other.
 * @param {string} left @param {string} right @param {number} slips
 * @returns {boolean}
 */
function isWithin(left, right, slips) {
  if (!left || !right) return left.length + right.length <= slips;
  if (left[0] === right[0]) return isWithin(left.slice(1), right.slice(1), slips);
  const isSwap = left[0] === right[1] && left[1] === right[0];
  const skips = [[1, 1], [1, 0], [0, 1], ...(isSwap ? [[2, 2]] : [])];
  return slips > 0 && skips.some(([a, b]) => isWithin(left.slice(a), right.slice(b), slips - 1));
}

/** @param {string} word @param {string} name */
function resembles(word, name) {
  const lower = word.toLowerCase();
  return isWithin(lower, name, name.length >= 8 && lower.startsWith(name.slice(0, 2)) ? 2 : 1);
}

/** The section that a line such as `[explain` or `[question 2]` was meant to begin. @param {string} text @param {string[]} kinds @param {Place} place */
export function intendedSection(text, kinds, { isMidSentence }) {
  const [, before, word, after] = /^([[({]*)\s*([a-z]+)[\s\d:.]*([\])}]*)[\s:.]*$/i.exec(text) ?? [];
  if (word && /[[\]]/.test(before + after)) return kinds.find((kind) => resembles(word, kind));
  const leading = /^\[([a-z]+)\]\s/i.exec(text)?.[1].toLowerCase();
  return isMidSentence ? undefined : kinds.find((kind) => kind === leading);
}

/** The field that a line such as `Choise: Yes` or `settings p=0.3` was meant to be. @param {string} text @param {Place} place */
export function intendedField(text, { fields, isAmongFields, isMidSentence }) {
  const [, word, mark, value] = /^([a-z]+)\b\s*([:;=：]?)\s*(\S.*)$/i.exec(text) ?? [];
  if (!word) return undefined;
  return fields.find((field) => {
    if (field in SHAPES && !SHAPES[field].test(value)) return false;
    // “Hints: …” above the fields is English.
    if (mark === ":")
      return (
        resembles(word, field) && (isAmongFields || field in SHAPES || word.toLowerCase() !== `${field}s`)
      );
    if (word.toLowerCase() !== field || (isMidSentence && field !== "settings")) return false;
    // A sentence may begin “Choice of”, but not “choice” or “Solution The”.
    return field in SHAPES || word === field || mark !== "" || /^\p{Lu}/u.test(value);
  });
}
