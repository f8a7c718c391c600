// What a report looks like: its figures and notes, and the ways to take it away.

import { sourceOf } from "../engine/links.js";
import { figures } from "../lab.js";
import { coalesced, download, h } from "./dom.js";
import { FigureGrid, asCsv } from "./figure.js";
import { notice } from "./screen.js";
import { dataTable } from "./table.js";
import { counted, rich } from "./text.js";

/** @import { Report } from "../engine/types.js" */
/** @import { Figure } from "./figure.js" */
/** @typedef {(figures: Figure[], report: Report) => Figure[] | Promise<Figure[]>} ChooseFigures */

/** A result that is replaced sooner than this is not dimmed first, which would only flicker. */
const GRACE_MS = 200;

export class Results {
  above = h("div", { class: "slot" });
  below = h("div", { class: "slot" });
  /** @type {Report | undefined} */
  #report;
  #notes = h("ul", { class: "notes", "aria-label": "Notes on this result" });
  #placeholder = h("div", { class: "placeholder" });
  #problem = h("div", { class: "slot" });
  /** Shown over a dimmed result. */
  label = h("p", { class: "outdated-label" }, "This result is for the earlier settings.");
  #tables = h("details", { class: "explainer", hidden: true, ontoggle: () => this.#listTables() });
  #tablesBody = h("div", { class: "stack" });
  #grid;
  #redraw;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #dimming;

  /** @param {AbortSignal} signal @param {ChooseFigures} choose @param {boolean} listsTables */
  constructor(signal, choose = (all) => all, listsTables = false) {
    this.#tables.open = listsTables;
    this.#grid = new FigureGrid(signal);
    this.#tables.append(h("summary", null, "All tables"), this.#tablesBody);
    const parts = [this.above, this.#problem, this.#grid.element, this.#notes, this.below, this.#tables];
    this.element = h("div", { class: "results" }, this.label, this.#placeholder, parts);
    this.#redraw = coalesced(this.element, async () => {
      const report = this.#report;
      if (!report) return;
      try {
        const chosen = await choose(await figures(report), report);
        if (!signal.aborted) await this.#grid.show(chosen);
        this.#problem.replaceChildren();
        this.element.dispatchEvent(new Event("drawn", { bubbles: true }));
      } catch (/** @type {any} */ error) {
        await this.#grid.show([]);
        this.#problem.replaceChildren(notice(`The figures could not be drawn. ${error.message}`, "error"));
      }
      this.#placeholder.hidden = true;
    });
  }

  /** @param {Report} report */
  show(report) {
    this.#report = report;
    this.#notes.replaceChildren(...report.notes.map((note) => h("li", null, rich(note))));
    this.#tables.hidden = false;
    if (report.complete) this.#listTables();
    else this.#tablesBody.replaceChildren();
    // A result that is a moment behind a drag gets its own grace.
    this.mark(true);
    void this.#redraw();
  }

  /** Says why there is no result, if there is none. @param {import("./dom.js").Child[]} content */
  explain(...content) {
    this.#placeholder.replaceChildren(h("div", null, content));
  }

  /** @param {boolean} isCurrent @param {boolean} isComing Whether another result is on its way. */
  mark(isCurrent, isComing = false) {
    const dim = () => this.element.classList.toggle("outdated", !isCurrent);
    if (!isCurrent && isComing) return void (this.#dimming ??= setTimeout(dim, GRACE_MS));
    clearTimeout(this.#dimming);
    this.#dimming = undefined;
    dim();
  }

  #listTables() {
    if (!this.#tables.open || !this.#report) return this.#tablesBody.replaceChildren();
    const source = sourceOf(this.#report);
    const entry = (/** @type {[string, import("../engine/types.js").Row[]]} */ [name, rows]) => {
      const save = h(
        "button",
        { onclick: async () => download(`${name}.csv`, await asCsv(rows, source)) },
        `Download ${name}.csv`,
      );
      const view = h("details", null, h("summary", null, `${name} (${counted(rows.length, "row")})`));
      view.addEventListener("toggle", () => view.append(dataTable(rows, { caption: name })), { once: true });
      return h("div", { class: "table-entry" }, view, save);
    };
    this.#tablesBody.replaceChildren(...Object.entries(this.#report.tables).map(entry));
  }
}
