// Students' names: the seed that each gives, and a class list as it comes from a spreadsheet.

const MOST_STUDENTS = 2000;
const SEEDS = 1_000_000_000n;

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
 * Changing this changes every student's seed.
 * @param {string} name
 */
export function plainName(name) {
  const inOrder = name.replace(/^([^,]*),([^,]*)$/, "$2$1");
  return inOrder
    .toUpperCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|[^\p{L}\p{M}\p{N}]/gu, "");
}

/** @param {string} name @param {string} course Gives the same name another seed in another course. */
export function seedOf(name, course) {
  return Number(fingerprint(`${plainName(course)}/${plainName(name)}`) % SEEDS);
}

const HEADINGS = {
  whole: /^((FULL|STUDENTS?)?NAMES?|STUDENTS?)$/,
  given: /^((FIRST|GIVEN)NAMES?|FIRST|FORENAMES?)$/,
  family: /^((LAST|FAMILY)NAMES?|LAST|SURNAMES?)$/,
};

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

/** The columns that make up a name, if this line heads them. @param {string} line */
function readHeading(line) {
  const separator = ["\t", ";", ",", "|"].find((candidate) => line.includes(candidate)) ?? "\t";
  const headings = cellsOf(line, separator).map(plainName);
  const [whole, given, family] = Object.values(HEADINGS).map((pattern) =>
    headings.findIndex((heading) => pattern.test(heading)),
  );
  const first = given >= 0 ? given : whole;
  const columns =
    first >= 0 && family >= 0 ? [first, family] : [whole >= 0 ? whole : Math.max(given, family)];
  if (columns[0] < 0 || headings.some((heading) => /^\d+$/.test(heading))) return undefined;
  return { separator, columns, width: headings.length, isTable: headings.filter(Boolean).length > 1 };
}

/**
 * One name a line, or a table with a heading such as “name”, or “first name” and “last name”.
 * @param {string} text
 * @returns {{ names: string[], repeated: string[] }}
 */
export function readClassList(text) {
  if (/[\0\uFFFD]/.test(text))
    throw new Error(
      "Some letters of the class list are garbled. Copy the names from the spreadsheet itself.",
    );
  const lines = text.replace(QUOTED_CELL, (cell) => cell.replace(/\s+/g, " ")).split(/\r\n|\r|\n/);
  const headings = lines.slice(0, 20).map(readHeading);
  // A title such as “Students” may stand above the true heading, and a role such as “Student” in the rows below.
  const tableAt = headings.findIndex((heading) => heading?.isTable);
  const headingAt = tableAt >= 0 ? tableAt : headings.findLastIndex(Boolean);
  const heading = headings[headingAt];

  /** @param {string} line @param {number} number */
  function nameIn(line, number) {
    if (heading && heading.width > 1) {
      const cells = cellsOf(line, heading.separator);
      if (cells.slice(heading.width).some(Boolean))
        throw new Error(
          `Line ${number} of the class list has more columns than its heading: “${line.trim()}”.`,
        );
      return heading.columns.map((column) => cells[column] ?? "").join(" ");
    }
    const cells = cellsOf(line, heading ? "\t;|" : "\t;,|").filter(Boolean);
    if (cells.length <= 1) return (cells[0] ?? "").replace(/^(\d+[.)]|[-*•])\s+/, "");
    throw new Error(
      `Line ${number} of the class list has several columns, and it is not clear which make the name: “${line.trim()}”. ` +
        "Give one name a line, or add a heading: “name” (also for “Family, Given”), or “first name” and “last name”.",
    );
  }

  /** @type {Map<string, string>} */
  const names = new Map();
  const repeated = [];
  for (const [index, line] of lines.entries()) {
    const name =
      index > headingAt
        ? nameIn(line, index + 1)
            .replace(/\s+/g, " ")
            .trim()
        : "";
    const plain = plainName(name);
    if (names.has(plain)) repeated.push(name);
    else if (plain) names.set(plain, name);
    if (names.size > MOST_STUDENTS) throw new Error(`A class list may have at most ${MOST_STUDENTS} names.`);
  }
  return { names: [...names.values()], repeated };
}
