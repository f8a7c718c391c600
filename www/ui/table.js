// Rows as a table.

import { h } from "./dom.js";
import { formatEstimate, rich } from "./text.js";

/** @import { Row } from "../engine/types.js" */

/** Rows drawn at a time. More would hold up the page's thread. */
const PAGE_ROWS = 100;

/** Every column with a value, except errors, which stand beside their estimates. @param {Row[]} rows */
function columnsOf(rows) {
  /** @type {Set<string>} */
  const names = new Set();
  for (const row of rows) for (const name in row) if (row[name] !== null && row[name] !== "") names.add(name);
  const shown = [...names].filter((name) => !(name.endsWith("_err") && names.has(name.slice(0, -4))));
  return Object.fromEntries(shown.map((name) => [name, name]));
}

/** @param {Row} row @param {string} name */
function cell(row, name) {
  const value = row[name] ?? "–";
  if (typeof value === "number")
    return h("td", { class: "number" }, formatEstimate(value, row[`${name}_err`]));
  return h("td", null, typeof value === "boolean" ? (value ? "yes" : "no") : rich(String(value)));
}

/**
 * @param {Row[]} rows
 * @param {{ caption: string, columns?: Record<string, string> }} options `columns` gives each one's heading.
 */
export function dataTable(rows, { caption, columns = columnsOf(rows) }) {
  const names = Object.keys(columns);
  const header = (/** @type {string} */ name) => {
    const isNumber = rows.some((row) => typeof row[name] === "number");
    return h("th", { scope: "col", class: isNumber ? "number" : null }, rich(columns[name]));
  };
  const body = h("tbody");
  const more = h("button", { class: "quiet" });
  const addPage = () => {
    for (const row of rows.slice(body.rows.length, body.rows.length + PAGE_ROWS)) {
      body.append(h("tr", null, ...names.map((name) => cell(row, name))));
    }
    more.hidden = body.rows.length === rows.length;
    more.textContent = `Show more (${body.rows.length} of ${rows.length} rows)`;
  };
  more.onclick = addPage;
  addPage();
  const head = h("thead", null, h("tr", null, names.map(header)));
  const table = h("table", null, h("caption", null, rich(caption)), head, body);
  return h("div", { class: "data-table", tabindex: 0, role: "group", "aria-label": caption }, table, more);
}
