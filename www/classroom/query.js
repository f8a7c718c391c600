// The small language in which an exercise points at a number in a report, such as
// `exact in entropy where p = 0.3, t = 1`.

import { mayLackTable } from "./outputs.js";

/** @import { Report, Row } from "../engine/types.js" */

/**
 * @typedef {number | string} Value
 * @typedef {{ column: string, relation: string, value: string }} Condition
 * @typedef {{ pick: string, column: string, table: string, conditions: Condition[] }} Lookup
 * @typedef {Lookup | { literal: Value } | { operator: string, operands: Query[] }} Query
 * @typedef {{ query: Query, least: Value, most: Value, settings?: string }} Requirement With `settings`, it is asked of a changed run.
 */

/** @type {Record<string, (left: number, right: number) => number>} Loosest first. */
const OPERATORS = { minus: (left, right) => left - right, over: (left, right) => left / right };

/** @type {Record<string, (left: any, right: any) => boolean>} */
const RELATIONS = {
  "=": (left, right) => left === right,
  "<": (left, right) => left < right,
  ">": (left, right) => left > right,
  "<=": (left, right) => left <= right,
  ">=": (left, right) => left >= right,
};

/** @type {Record<string, (values: any[]) => Value>} */
const PICKS = {
  first: (values) => values[0],
  last: (values) => values[values.length - 1],
  least: (values) => values.reduce((least, value) => Math.min(least, value)),
  most: (values) => values.reduce((most, value) => Math.max(most, value)),
  mean: (values) => values.reduce((sum, value) => sum + value) / values.length,
};

/** As the page's tables show it. @param {unknown} value */
const inWords = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value));

/** A number if it is one, and otherwise a word without its case. @param {unknown} value */
export function comparable(value) {
  const text = inWords(value).trim().toLowerCase().replace("−", "-");
  return text !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** @param {string} text @returns {Condition} */
function parseCondition(text) {
  const [, column, relation, value] = /^(\w+) ?([<>]=?|=) ?([\w.+−-]+)$/.exec(text.trim()) ?? [];
  if (!column) throw new Error(`“${text.trim()}” is not a condition such as “p = 0.3” or “t < 5”.`);
  return { column, relation, value };
}

/** @param {string} source @returns {Query} */
export function parseQuery(source) {
  const text = source.trim().replace(/\s+/g, " ");
  const quoted = /^["“](.*)["”]$/.exec(text);
  if (quoted) return { literal: quoted[1] };
  if (typeof comparable(text) === "number") return { literal: comparable(text) };
  for (const operator of Object.keys(OPERATORS)) {
    const operands = text.split(new RegExp(` ${operator} `, "i"));
    if (operands.length > 1) return { operator, operands: operands.map(parseQuery) };
  }
  const [, pick = "", column, table, where] =
    /^(?:(first|last|least|most|mean) )?(\w+) in (\w+)(?: where (.+))?$/i.exec(text) ?? [];
  if (!table) {
    throw new Error(
      `“${text}” is not a number, a "quoted" word, or a look-up such as “exact in entropy where t = 1”.`,
    );
  }
  return {
    pick: pick.toLowerCase(),
    column,
    table,
    conditions: where?.split(/,| and /i).map(parseCondition) ?? [],
  };
}

/** @param {string} source @returns {Requirement} */
export function parseRequirement(source) {
  const [, query, only, least = only, most = only, settings] =
    /^(.+) (?:is (\S+)|from (\S+) to (\S+))(?: with (.+=.+))?$/i.exec(source.trim().replace(/\s+/g, " ")) ??
    [];
  if (!query) throw new Error(`“${source}” must end in “is VALUE” or “from LEAST to MOST”.`);
  return {
    query: parseQuery(query),
    least: comparable(least),
    most: comparable(most),
    settings: settings?.replaceAll(" ", ""),
  };
}

/**
 * @param {Record<string, unknown>} holder
 * @param {string} name
 * @param {string} lack The start of a sentence that says what is missing.
 */
function requireName(holder, name, lack) {
  if (!Object.hasOwn(holder, name))
    throw new Error(`${lack} “${name}”. It has: ${Object.keys(holder).join(", ")}.`);
}

/** A value of another type than its column's would match no row, and so count none. @param {Condition} condition @param {Row[]} rows */
function requireFitting({ column, value }, rows) {
  const types = new Set(rows.flatMap((row) => (row[column] === null ? [] : [typeof row[column]])));
  if (types.size !== 1) return;
  if (types.has("boolean") && !/^(yes|no)$/i.test(value))
    throw new Error(`“${column}” is yes or no, and never “${value}”.`);
  if (types.has("number") && typeof comparable(value) !== "number")
    throw new Error(`“${column}” is a number, and never “${value}”.`);
}

/** @param {Lookup} lookup @param {Report} report @returns {Value | undefined} */
function lookUp({ pick, column, table, conditions }, report) {
  if (!mayLackTable(report, table)) requireName(report.tables, table, "The result has no table");
  const all = report.tables[table] ?? [];
  const countsRows = column === "count" && !(pick && all.some((row) => "count" in row));
  for (const name of [...(countsRows ? [] : [column]), ...conditions.map((condition) => condition.column)]) {
    if (all.length > 0) requireName(all[0], name, `The table “${table}” has no column`);
  }
  for (const condition of conditions) requireFitting(condition, all);
  /** @param {Row} row */
  const matches = (row) =>
    conditions.every(
      ({ column, relation, value }) =>
        row[column] !== null && RELATIONS[relation](comparable(row[column]), comparable(value)),
    );
  const rows = all.filter(matches);
  if (countsRows) return rows.length;
  if (!pick && rows.length > 1) {
    throw new Error(
      `${rows.length} rows of “${table}” match. Add a condition, or begin with ${Object.keys(PICKS).join(", ")}.`,
    );
  }
  const values = rows.map((row) => row[column]).filter((value) => value !== null);
  return values.length > 0 ? PICKS[pick || "first"](values) : undefined;
}

/**
 * @param {Query} query
 * @param {Report} report
 * @returns {Value | undefined} Nothing if this run has no such value.
 */
export function evaluate(query, report) {
  if ("literal" in query) return query.literal;
  const value =
    "operator" in query
      ? query.operands.map((operand) => Number(evaluate(operand, report))).reduce(OPERATORS[query.operator])
      : lookUp(query, report);
  if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
  return value === undefined ? undefined : inWords(value);
}

/** @param {Requirement} requirement @param {Report} report */
export function isMet({ query, least, most }, report) {
  const value = evaluate(query, report);
  return value !== undefined && comparable(value) >= least && comparable(value) <= most;
}
