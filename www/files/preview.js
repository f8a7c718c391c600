// The first rows of each table, with a role above each column for the user to change.

import { h } from "../ui/dom.js";

/** @import { Values } from "../engine/links.js" */
/**
 * @typedef {object} Column
 * @property {string} name
 * @property {string} key What the settings `columns` and `where` call it.
 * @property {string} role
 * @property {string} by How the role was settled.
 * @property {boolean} doubtful Whether the question is about it.
 * @property {string[]} cells
 * @property {string[]} values Its different values, if it is doubtful.
 * @property {number} hidden How many more with its role follow.
 *
 * @typedef {{ file: string, files: number, columns: Column[], roles: [string, string][] }} Table
 * @typedef {{ tables: Table[], setAside: [string, string][] }} Preview
 * @typedef {(setting: "columns" | "where", pairs: [string, string][]) => void} Choose Adds to a setting's pairs.
 */

/** More tables than this are all of a kind, or a mistake. The report's table `read` has them all. */
const MOST_TABLES = 6;
/** Shown while there is no question, so that the result stays near. */
const QUIET_ROWS = 2;
const MOST_SET_ASIDE = 20;

/**
 * A setting's text with these pairs, in place of any for the same columns.
 * @param {"columns" | "where"} setting @param {Values} values @param {[string, string][]} pairs
 */
export function withPairs(setting, values, pairs) {
  const isReplaced = (/** @type {string} */ old) =>
    pairs.some(([left, right]) =>
      setting === "columns" ? old.endsWith(`:${right}`) : old.startsWith(`${left}:`),
    );
  const text = String(values[setting] ?? "");
  const kept = text.includes(":") ? text.split(",").filter((old) => !isReplaced(old)) : [];
  return [...kept, ...pairs.map((pair) => pair.join(":"))].join(",");
}

/** @param {Table} table @param {Column} column @param {boolean} isAsked @param {Choose} choose */
function roleMenu({ roles }, { name, key, role, by }, isAsked, choose) {
  const options = roles.map(([own, meaning]) => h("option", { value: own, title: meaning }, own));
  // A column that `where` names, or one in question, has no role of the menu's yet.
  if (isAsked || roles.every(([own]) => own !== role))
    options.unshift(h("option", { value: "", disabled: true }, isAsked ? "choose…" : role));
  const title = by && !isAsked ? `By ${by}` : null;
  const menu = h("select", { "aria-label": `Role of ${name}`, "data-key": key, title }, options);
  menu.value = options[0].disabled ? "" : role;
  menu.onchange = () => choose("columns", [[menu.value, key]]);
  return menu;
}

/** @param {Table} table @param {string | undefined} asked The setting in question. @param {Choose} choose */
function tableView(table, asked, choose) {
  const { file, files, columns } = table;
  /** @param {"th" | "td"} tag @param {(column: Column) => Node | string} content @param {(hidden: number) => string} gap */
  const row = (tag, content, gap) => {
    const cells = (/** @type {Column} */ column) => {
      const state = column.doubtful ? "doubtful" : column.role === "unused" ? "unused" : null;
      const cell = h(tag, { class: state, scope: tag === "th" ? "col" : null }, content(column));
      return column.hidden > 0 ? [cell, h("td", { class: "unused" }, gap(column.hidden))] : cell;
    };
    return h("tr", null, columns.map(cells));
  };
  const menu = (/** @type {Column} */ column) =>
    roleMenu(table, column, column.doubtful && asked === "columns", choose);
  const caption = files > 1 ? `${file}, and ${files - 1} more like it` : file;
  const head = [
    row("td", menu, () => ""),
    row(
      "th",
      ({ name }) => name,
      (hidden) => `${hidden} more`,
    ),
  ];
  const body = columns[0].cells.slice(0, asked ? undefined : QUIET_ROWS).map((_, index) =>
    row(
      "td",
      ({ cells }) => cells[index],
      () => "…",
    ),
  );
  const element = h(
    "table",
    null,
    h("caption", null, caption),
    h("thead", null, head),
    h("tbody", null, body),
  );
  return h(
    "div",
    { class: "preview-table", tabindex: 0, role: "group", "aria-label": `Columns of ${file}` },
    element,
  );
}

/**
 * @param {Preview} preview
 * @param {{ asked?: string, filter?: string, choose: Choose, keepAll: () => void }} options `filter` is the text of `where`.
 */
export function previewView({ tables, setAside }, { asked, filter, choose, keepAll }) {
  const isDoubtful = (/** @type {Table} */ table) => table.columns.some(({ doubtful }) => doubtful);
  const shown = [...tables.filter(isDoubtful), ...tables.filter((table) => !isDoubtful(table))].slice(
    0,
    MOST_TABLES,
  );
  const more = tables.length - shown.length;
  const causes = setAside.slice(0, MOST_SET_ASIDE).map(([, cause]) => h("li", null, cause));
  const names =
    setAside
      .slice(0, 3)
      .map(([name]) => name)
      .join(", ") + (setAside.length > 3 ? ` and ${setAside.length - 3} more` : "");
  return h(
    "div",
    { class: "preview" },
    shown.filter(({ columns }) => columns.length > 0).map((table) => tableView(table, asked, choose)),
    more > 0 &&
      h(
        "p",
        { class: "muted small" },
        `${more} more tables have other columns. The table “read” lists them.`,
      ),
    filter?.includes(":") &&
      h(
        "p",
        { class: "row small" },
        `Only rows with ${filter} are read.`,
        h("button", { onclick: keepAll }, "Read all rows"),
      ),
    causes.length > 0 &&
      h(
        "details",
        { class: "set-aside" },
        h("summary", null, `Set aside: ${names}`),
        h("ul", { class: "small" }, causes),
      ),
  );
}
