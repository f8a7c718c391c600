// Reads an exercise file (docs/exercises.md).

import { isRight } from "./marking.js";
import { parseQuery, parseRequirement } from "./query.js";
import { intendedField, intendedSection, isSentence } from "./slips.js";

/** @import { Query, Requirement, Value } from "./query.js" */

const FORMAT = "1";
export const MOST_BYTES = 200_000;
const MOST_PARTS = 200;

/**
 * @typedef {{ amount: number, isRelative: boolean }} Tolerance
 *
 * @typedef {object} Part One [section] of the file. Each kind uses some of the fields.
 * @property {string} kind
 * @property {string} label
 * @property {number} line
 * @property {string} text
 * @property {string[]} choice
 * @property {string[]} hint
 * @property {Requirement[]} require
 * @property {string} [solution]
 * @property {string} [settings]
 * @property {string[]} [controls]
 * @property {string[]} [figures]
 * @property {"shared" | "personal"} [seed]
 * @property {"hidden" | "shown"} [key]
 * @property {Query} [answer]
 * @property {Tolerance} [within]
 * @property {string} [circuit] In Stim's language.
 * @property {Requirement[]} goal
 * @property {string[]} [allow]
 * @property {number[]} [steps]
 * @property {{ least: number, most: number }} [fewest] How many edits the shortest solution has.
 * @property {Part} [run] The experiment that a question is about, or that a chain of [edit]s began with.
 * @property {Part} [previous] The [edit] whose solution this one starts from.
 *
 * @typedef {{ title: string, summary?: string, minutes?: number, text: string, parts: Part[] }} Exercise
 */

/** @type {Record<string, { needs: string[], takes: string[] }>} The top of the file has no name. */
const KINDS = {
  "": { needs: ["format", "title"], takes: ["summary", "minutes"] },
  read: { needs: [], takes: [] },
  predict: { needs: [], takes: ["choice", "solution"] },
  run: { needs: ["settings"], takes: ["circuit", "controls", "figures", "require", "seed", "key"] },
  question: { needs: ["answer"], takes: ["settings", "within", "choice", "hint", "solution"] },
  decode: { needs: ["settings"], takes: ["require", "seed", "hint", "solution"] },
  edit: {
    needs: ["goal"],
    takes: ["settings", "circuit", "allow", "steps", "fewest", "require", "seed", "key", "hint", "solution"],
  },
  explain: { needs: [], takes: ["hint", "solution"] },
};
const SECTIONS = Object.keys(KINDS).slice(1);
const REPEATABLE = ["choice", "hint", "require", "goal"];
const FIELDS = new Set(Object.values(KINDS).flatMap(({ needs, takes }) => [...needs, ...takes]));
/** Outside an [edit], a sentence may begin with one of these and a colon, as in “Goal: find the key.” */
const EVERYDAY_WORDS = ["circuit", "goal", "allow", "steps", "fewest"];

/** Whether a word is a field's name in whatever case it is written. @param {string} word @param {string} kind */
const isReserved = (word, kind) => FIELDS.has(word) && (kind === "edit" || !EVERYDAY_WORDS.includes(word));

/** @param {string} text */
const list = (text) => text.split(/[,;\s]+/).filter(Boolean);

/** @param {string[]} words */
const oneOf = (words) => (/** @type {string} */ text) => {
  if (!words.includes(text.toLowerCase()))
    throw new Error(`it must be ${words.join(" or ")}, not “${text}”.`);
  return text.toLowerCase();
};

/** @param {string} text */
function positiveNumber(text) {
  if (!/^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(text))
    throw new Error(`“${text}” is not a number such as 15 or 0.02.`);
  return Number(text);
}

/** @param {string} text */
function wholeNumber(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`“${text}” is not a whole number from 1 up.`);
  return Number(text);
}

/** @param {string} text Such as “3” or “2 to 3”. */
function wholeRange(text) {
  const [least, most = least, ...more] = text.split(/\s+to\s+/i).map(wholeNumber);
  if (most < least || more.length > 0) throw new Error(`“${text}” is not a range such as “2 to 3”.`);
  return { least, most };
}

/** @type {Record<string, (text: string) => unknown>} Other fields are text. */
const READERS = {
  format: (text) => {
    if (text !== FORMAT)
      throw new Error(`this lab reads format ${FORMAT}, not “${text}”. A newer lab may open it.`);
  },
  minutes: positiveNumber,
  settings: (text) => text.replace(/\s+/g, ""),
  controls: list,
  figures: list,
  seed: oneOf(["shared", "personal"]),
  key: oneOf(["hidden", "shown"]),
  answer: parseQuery,
  require: parseRequirement,
  goal: parseRequirement,
  allow: list,
  steps: (text) => list(text).map(wholeNumber),
  fewest: wholeRange,
  within: (text) => {
    const isRelative = text.endsWith("%");
    return { amount: positiveNumber(text.replace(/\s*%$/, "")) / (isRelative ? 100 : 1), isRelative };
  },
};

/** @param {number} line @param {string} problem */
export const errorAt = (line, problem) =>
  Object.assign(new Error(`Line ${line} of the exercise: ${problem}`), { exerciseLine: line });

/**
 * @typedef {{ name: string, line: number, lines: string[] }} Field
 * @typedef {{ kind: string, line: number, prose: string[], fields: Field[], hadText?: boolean }} Section
 * With `hadText`, some text stands above its fields.
 */

/**
 * Refuses a line of text that was meant as something else. It would mark a class wrongly, or show a solution.
 * @param {string} text
 * @param {number} line
 * @param {Section} section
 * @param {string[]} open The lines that it would join.
 */
function checkText(text, line, { kind, prose, fields, hadText }, open) {
  const { needs, takes } = KINDS[kind];
  const [above, last] = [open.at(-1) ?? "", fields.at(-1)?.name ?? ""];
  const isFree = (/** @type {string} */ field) =>
    REPEATABLE.includes(field) || !fields.some(({ name }) => name === field);
  const place = {
    fields: [...needs, ...takes].filter((field) => isFree(field) && isReserved(field, kind)),
    isAmongFields: fields.length > 0 && kind !== "",
    isMidSentence: /[^.?!]$/.test(above) && (open === prose || isSentence(last)),
  };
  const [section, field] = [intendedSection(text, SECTIONS, place), intendedField(text, place)];
  const quoted = `“${text.slice(0, 40)}”`;
  if (section) throw errorAt(line, `${quoted} begins no section. Write [${section}] on a line of its own.`);
  if (field)
    throw errorAt(line, `${quoted} is not a field. Begin it with “${field}:”, or reword it if it is text.`);
  if (last === "circuit" && open === prose)
    throw errorAt(
      line,
      `${quoted} follows an empty line, which ends “circuit:”. Remove that line, or move text above the fields.`,
    );
  if (last === "solution" && open === prose && above === "" && hadText) {
    const remedy = "Remove the empty line if it is part of the solution, or else move it above the fields.";
    throw errorAt(line, `${quoted} would be shown from the start. ${remedy}`);
  }
}

/** @param {string} source */
function splitSections(source) {
  /** @type {Section[]} */
  const sections = [{ kind: "", line: 1, prose: [], fields: [] }];
  /** Where a plain line goes: to the field above it until an empty line, and otherwise to the section's text. */
  let open = sections[0].prose;
  for (const [index, untrimmed] of source.split(/\r\n|\r|\n/).entries()) {
    const [text, line, section] = [untrimmed.trim(), index + 1, sections[sections.length - 1]];
    const kind = /^\[\s*(\p{L}+)\s*\]$/u.exec(text)?.[1].toLowerCase();
    const [, word = "", rest] = /^([a-z]+)\s*:(?!\/\/)(.*)$/i.exec(text) ?? [];
    // A sentence may begin “Note:”, and a wrapped line with any word. Elsewhere a word and a colon mean a field.
    const isWrapped = open === section.prose ? Boolean(open.at(-1)) : /^\s/.test(untrimmed);
    const isField = isReserved(word.toLowerCase(), section.kind) || (/^[a-z]+$/.test(word) && !isWrapped);
    if (kind) {
      if (!SECTIONS.includes(kind))
        throw errorAt(line, `there is no section [${kind}]. There are [${SECTIONS.join("], [")}].`);
      sections.push({ kind, line, prose: (open = []), fields: [] });
    } else if (isField) {
      section.hadText ??= section.prose.some(Boolean);
      section.fields.push({ name: word.toLowerCase(), line, lines: (open = [rest]) });
    } else {
      if (text === "") open = section.prose;
      else checkText(text, line, section, open);
      open.push(text);
    }
  }
  return sections;
}

/** @param {Section} section */
function readSection({ kind, line, prose, fields }) {
  const { needs, takes } = KINDS[kind];
  const place = kind ? `[${kind}]` : "the top of the file";
  /** @type {Record<string, any>} */
  const part = {
    kind,
    line,
    text: prose
      .join("\n")
      .trim()
      .replace(/\n{3,}/g, "\n\n"),
    choice: [],
    hint: [],
    require: [],
    goal: [],
  };
  for (const { name, line, lines } of fields) {
    const allowed = [...needs, ...takes];
    if (!allowed.includes(name))
      throw errorAt(
        line,
        `“${name}:” does not belong in ${place}, which takes ${allowed.join(", ") || "only text"}.`,
      );
    const isRepeatable = REPEATABLE.includes(name);
    if (!isRepeatable && name in part) throw errorAt(line, `${place} has “${name}:” twice.`);
    const text = lines.join(name === "circuit" ? "\n" : " ").trim();
    if (text === "") throw errorAt(line, `“${name}:” is empty.`);
    try {
      const value = READERS[name] ? READERS[name](text) : text;
      part[name] = isRepeatable ? [...part[name], value] : value;
    } catch (error) {
      throw errorAt(line, `in “${name}:”, ${/** @type {Error} */ (error).message}`);
    }
  }
  // A circuit of the exercise's own needs no other setting.
  if (part.circuit) part.settings ??= "study=circuit";
  const missing = needs.find((name) => !(name in part) || part[name]?.length === 0);
  if (missing) throw errorAt(line, `${place} needs a line that begins “${missing}:”.`);
  return part;
}

/** Refuses a question that no choice would get right. @param {Part} question @param {Value} answer */
export function requireOffered({ line, choice, within }, answer) {
  if (choice.length > 0 && !choice.some((offer) => isRight(offer, answer, within)))
    throw errorAt(line, `the answer “${answer}” is not one of the choices.`);
}

/** @param {Part} question */
function checkQuestion(question) {
  const { line, answer, run } = question;
  if (answer && "literal" in answer) requireOffered(question, answer.literal);
  else if (!run) throw errorAt(line, "this question looks its answer up, so a [run] must come before it.");
}

/** An [edit] with no circuit of its own goes on from the solution of the one above. @param {Part} edit @param {Part[]} above */
function continueEdit(edit, above) {
  edit.previous = above.findLast(({ kind }) => kind === "edit");
  if (!edit.previous)
    throw errorAt(edit.line, "the first [edit] needs a line that begins “settings:” or “circuit:”.");
  if (edit.fewest || edit.seed || edit.require.length > 0)
    throw errorAt(
      edit.line,
      "“fewest:”, “require:” and “seed:” pick a circuit, but this [edit] goes on with the one above.",
    );
  edit.run = edit.previous.run ?? edit.previous;
}

/** “Question 2”, or just “Question” if there is no other. @param {Part} part @param {Part[]} parts */
function labelOf(part, parts) {
  const alike = parts.filter(({ kind }) => kind === part.kind);
  const name = part.kind[0].toUpperCase() + part.kind.slice(1);
  return alike.length > 1 ? `${name} ${alike.indexOf(part) + 1}` : name;
}

/**
 * @param {string} source
 * @returns {Exercise}
 */
export function parseExercise(source) {
  if (source.length > MOST_BYTES) throw tooLarge();
  if (/[\0\uFFFD]/.test(source))
    throw new Error("The exercise is not plain text in UTF-8. Save it again as that.");
  if (!/^\s*format\s*:/im.test(source))
    throw new Error(`This is not an exercise: one begins with the line “format: ${FORMAT}”.`);
  const sections = splitSections(source);
  if (sections.length > MOST_PARTS + 1)
    throw new Error(`An exercise may have at most ${MOST_PARTS} sections.`);
  const [top, ...rest] = sections.map(readSection);
  const parts = /** @type {Part[]} */ (rest);
  if (parts.length === 0) throw new Error("The exercise has no sections, such as [run] or [question].");
  for (const [index, part] of parts.entries()) {
    part.label = labelOf(part, parts);
    if (part.kind === "edit" && !part.settings) continueEdit(part, parts.slice(0, index));
    if (part.kind !== "question") continue;
    part.run = parts.slice(0, index).findLast(({ kind }) => kind === "run");
    checkQuestion(part);
  }
  return { title: top.title, summary: top.summary, minutes: top.minutes, text: top.text, parts };
}

export const tooLarge = () => new Error(`An exercise may be at most ${MOST_BYTES / 1000} KB.`);
