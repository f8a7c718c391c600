// A class list, as it comes from a spreadsheet.

import { plainName } from "./names.js";

const MOST_STUDENTS = 2000;

/** As `plainName` spells them, in English and in other languages of Europe. */
const HEADINGS = {
  full: /^((FULL|STUDENTS?)NAMES?|STUDENTS?)$/,
  /** The whole name, unless another column holds a part of it: beside “Vorname”, “Name” is the family name. */
  name: /^(NAMES?|NOM|NOME|NOMBRES?|NAAM|NAVN|NAMN)$/,
  given: /^((FIRST|GIVEN)NAMES?|FIRST|FORENAMES?|VORNAMEN?|PRENOMS?|VOORNAAM|FORNAVN|FORNAMN|IMIE|ETUNIMI)$/,
  family:
    /^((LAST|FAMILY)NAMES?|LAST|SURNAMES?|(NACH|FAMILIEN|ZU)NAME|NOMDEFAMILLE|APELLIDOS?|COGNOME|SOBRENOME|APELIDO|ACHTERNAAM|E[FT]TERNAVN|EFTERNAMN|NAZWISKO|SUKUNIMI)$/,
};

/** @typedef {{ separator: string, titles: string[], at: Record<keyof typeof HEADINGS, number> }} Heading Where each kind of column is, or −1. */

/** It may hold line breaks, as an address does. */
const QUOTED_CELL = /(?<=^|[\t;,|])"(?:[^"]|"")*"(?=$|[\t;,|])/gm;

/** @param {string} line @param {string} separator */
function cellsOf(line, separator) {
  const cell = new RegExp(`(?:^|[${separator}]) *(?:"((?:[^"]|"")*)"|([^${separator}]*))`, "g");
  // The space in front keeps an empty first cell from swallowing the separator after it.
  return [...` ${line}`.matchAll(cell)].map(([, quoted, bare]) =>
    (quoted?.replaceAll('""', '"') ?? bare).trim(),
  );
}

/** @param {string} line @returns {Heading | undefined} Nothing unless it heads a column of names. */
function readHeading(line) {
  const separator = ["\t", ";", ",", "|"].find((candidate) => line.includes(candidate)) ?? "\t";
  const titles = cellsOf(line, separator);
  const plain = titles.map((title) => plainName(title));
  const [full, name, given, family] = Object.values(HEADINGS).map((pattern) =>
    plain.findIndex((title) => pattern.test(title)),
  );
  if (Math.max(full, name, given, family) < 0 || plain.some((title) => /^\d+$/.test(title))) return undefined;
  return { separator, titles, at: { full, name, given, family } };
}

/** @param {string} text */
const wordsOf = (text) =>
  text
    .split(/[\s,]+/)
    .map((word) => plainName(word))
    .filter(Boolean);

/** The columns that make up a name, in order. @param {Heading} heading @param {string[][]} rows */
function nameColumns({ titles, at: { full, name, given, family } }, rows) {
  const isUsual = (/** @type {(row: string[]) => boolean} */ holds) =>
    rows.filter(holds).length > rows.length / 2;
  if (given >= 0 && family >= 0) return [given, family];
  const [whole, part] = [full >= 0 ? full : name, Math.max(given, family)];
  if (whole >= 0 && part >= 0) {
    const holdsPart = isUsual((row) =>
      wordsOf(row[part]).every((word) => wordsOf(row[whole]).includes(word)),
    );
    return holdsPart ? [whole] : given >= 0 ? [given, whole] : [whole, family];
  }
  const column = Math.max(whole, part);
  const isNameLike = (/** @type {number} */ at) =>
    isUsual((row) => /^\p{Lu}[\p{L}\p{M}'’ -]+$/u.test(row[at]));
  const other = titles.findIndex((_, at) => at !== column && isNameLike(at));
  const isHalf = part >= 0 || isUsual((row) => /^\p{Lu}\S*$/u.test(row[column]));
  if (full < 0 && other >= 0 && isHalf) {
    throw new Error(
      `The column “${titles[column]}” may hold only a part of each name, and “${titles[other]}” the rest. ` +
        "Head the two “first name” and “last name”, or the one “full name”.",
    );
  }
  return [column];
}

/** @typedef {{ text: string, number: number }} Line */

/** @param {Heading} heading @param {Line[]} lines */
function readTable(heading, lines) {
  const { separator, titles } = heading;
  const rows = lines.map(({ text, number }) => {
    const cells = cellsOf(text, separator);
    if (cells.slice(titles.length).some(Boolean))
      throw new Error(`Line ${number} of the class list has more columns than its heading: “${text}”.`);
    return titles.map((_, at) => cells[at] ?? "");
  });
  const columns = nameColumns(heading, rows);
  const names = rows.map((row) => columns.map((at) => row[at]).join(" "));
  return {
    names,
    used: columns.map((at) => titles[at]),
    unused: titles.filter((title, at) => title && !columns.includes(at)),
  };
}

/** @param {Line[]} lines @param {string} separators */
function readLines(lines, separators) {
  const names = lines.map(({ text, number }) => {
    const cells = cellsOf(text, separators).filter(Boolean);
    if (cells.length <= 1) return (cells[0] ?? "").replace(/^(\d+[.)]|[-*•])\s+/, "");
    throw new Error(
      `Line ${number} of the class list has several columns, and it is not clear which make the name: “${text.trim()}”. ` +
        "Give one name a line, or add a heading: “name” (also for “Family, Given”), or “first name” and “last name”.",
    );
  });
  return { names, used: [], unused: [] };
}

/**
 * One name a line, or a table with a heading such as “name”, or “first name” and “last name”.
 * @param {string} text
 * @param {string} [version] Of the link, which decides when two names are the same.
 * @returns {{ names: string[], repeated: string[], nameless: number[], used: string[], unused: string[] }}
 * `nameless` numbers the lines that hold something but no name. The last two are a table's headings.
 */
export function readClassList(text, version) {
  if (/[\0\uFFFD]/.test(text))
    throw new Error(
      "Some letters of the class list are garbled. Copy the names from the spreadsheet itself.",
    );
  const all = text.replace(QUOTED_CELL, (cell) => cell.replace(/\s+/g, " ")).split(/\r\n|\r|\n/);
  const headings = all.slice(0, 20).map(readHeading);
  // A title such as “Students” may stand above the true heading, and a role such as “Student” in the rows below.
  const tableAt = headings.findIndex((heading) => heading && heading.titles.filter(Boolean).length > 1);
  const headingAt = tableAt >= 0 ? tableAt : headings.findLastIndex(Boolean);
  const heading = headings[headingAt];
  const lines = all
    .map((text, index) => ({ text, number: index + 1 }))
    .filter(({ text, number }) => number > headingAt + 1 && plainName(text));
  const {
    names: listed,
    used,
    unused,
  } = heading && heading.titles.length > 1
    ? readTable(heading, lines)
    : readLines(lines, heading ? "\t;|" : "\t;,|");

  /** @type {Map<string, string>} */
  const names = new Map();
  const [repeated, nameless] = [/** @type {string[]} */ ([]), /** @type {number[]} */ ([])];
  for (const [index, untidy] of listed.entries()) {
    const name = untidy.replace(/\s+/g, " ").trim();
    const plain = plainName(name, version);
    if (!plain) nameless.push(lines[index].number);
    else if (names.has(plain)) repeated.push(name);
    else names.set(plain, name);
  }
  if (names.size > MOST_STUDENTS) throw new Error(`A class list may have at most ${MOST_STUDENTS} names.`);
  return { names: [...names.values()], repeated, nameless, used, unused };
}
