// A figure on the page. The engine draws it; the card adds its caption, values on hover, a table and downloads.

import { callEngine } from "../engine/pool.js";
import { coalesced, download, h, zoom } from "./dom.js";
import { Hover } from "./figure-hover.js";
import { dataTable } from "./table.js";
import { rich } from "./text.js";
import { isDark, onTheme } from "./theme.js";

/** @typedef {Record<string, any>} Figure A `Figure` of src/plot/figure.rs. */

/** 300 dots to the inch across a page. */
const PNG_SCALE = 3;

/** @param {string} source An SVG document that states its width and height. */
export async function asPng(source) {
  const image = h("img", { src: URL.createObjectURL(new Blob([source], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/**
 * @param {import("../engine/types.js").Row[]} rows
 * @param {string} [source] Goes in the first row of a last column, where a comment line would trip most readers up.
 * @returns {Promise<string>}
 */
export function asCsv(rows, source) {
  const named = rows.map((row, at) => (at === 0 && source ? { ...row, source } : row));
  return callEngine("tableCsv", [JSON.stringify(named)]);
}

/** @type {Record<string, (figure: string) => Promise<string | Blob>>} */
const FORMATS = {
  SVG: (figure) => callEngine("figureSvg", [figure]),
  PNG: (figure) => callEngine("figureSvg", [figure]).then(asPng),
  CSV: async (figure) => asCsv(await callEngine("figureTable", [figure]), JSON.parse(figure).source),
};

/** Nearly square when narrow, and never so tall that the sliders leave the window. @param {number} width */
function aspectFor(width) {
  return Math.min(width < 480 ? 0.85 : 0.7, Math.max(300, 0.52 * innerHeight) / width);
}

export class FigureCard {
  #title = h("h2");
  #caption = h("figcaption");
  #picture = h("div", { class: "picture", role: "img", "aria-label": "Figure" });
  #plot = h("div", { class: "plot" }, this.#picture);
  #hover = new Hover(this.#plot);
  #table = h("div", { hidden: true });
  #tableButton = h(
    "button",
    { class: "quiet", "aria-expanded": false, onclick: () => this.#toggleTable() },
    "Table",
  );
  /** @type {Figure | undefined} */
  #figure;
  #width = 0;
  #aspect;
  #redraw;

  /**
   * @param {AbortSignal} signal Ends its watch on size and theme.
   * @param {{ bare?: boolean, aspect?: number }} options A bare card has no title, caption or frame.
   */
  constructor(signal, { bare = false, aspect } = {}) {
    this.#aspect = aspect;
    const saveButton = (/** @type {string} */ format) =>
      h(
        "button",
        { class: "quiet", "aria-label": `Download ${format}`, onclick: () => this.#save(format) },
        format,
      );
    const tools = h(
      "div",
      { class: "figure-tools" },
      this.#tableButton,
      Object.keys(FORMATS).map(saveButton),
    );
    const parts = bare ? [this.#plot, tools] : [h("header", null, this.#title, tools), this.#plot];
    this.element = h(
      "figure",
      { class: bare ? "figure" : "figure card" },
      parts,
      this.#table,
      !bare && this.#caption,
    );
    this.#plot.append(this.#hover.element);
    this.#redraw = coalesced(this.element, () => this.#draw().catch((error) => this.#fail(error)));

    const observer = new ResizeObserver(([{ contentRect }]) => {
      if (Math.floor(contentRect.width) === this.#width) return;
      this.#width = Math.floor(contentRect.width);
      void this.#redraw();
    });
    observer.observe(this.#plot);
    signal.addEventListener("abort", () => observer.disconnect());
    onTheme(this.#redraw, signal);
  }

  /** @param {Figure} figure */
  show(figure) {
    this.#figure = figure;
    this.element.dataset.figure = figure.id;
    return this.#redraw();
  }

  async #draw() {
    const figure = this.#figure;
    const width = (this.#width ||= this.#plot.clientWidth);
    if (!figure || width === 0) return;
    const [json, scale] = [JSON.stringify(figure), zoom()];
    const { svg, marks } = await callEngine("drawFigure", [
      json,
      width / scale,
      this.#aspect ?? aspectFor(width),
      isDark(),
    ]);
    const rows = this.#table.hidden ? undefined : await callEngine("figureTable", [json]);
    const { title = "", caption = "" } = figure;
    // The engine escapes every text in it.
    this.#picture.innerHTML = svg;
    this.#title.replaceChildren(...rich(title));
    this.#caption.replaceChildren(...rich(caption));
    this.#picture.ariaLabel = `Plot: ${this.#title.textContent}. The Table button lists its data.`;
    this.#table.replaceChildren(rows ? dataTable(rows, { caption: `Data: ${title}` }) : "");
    this.#hover.follow(figure, marks, scale);
  }

  #toggleTable() {
    this.#table.hidden = !this.#table.hidden;
    this.#tableButton.ariaExpanded = String(!this.#table.hidden);
    void this.#redraw();
  }

  /** @param {string} format */
  async #save(format) {
    const name = `${this.#figure?.id || "figure"}.${format.toLowerCase()}`;
    download(name, await FORMATS[format](JSON.stringify(this.#figure ?? {})));
  }

  /** @param {Error} error */
  #fail(error) {
    this.#picture.textContent = this.#picture.ariaLabel = `This figure could not be drawn. ${error.message}`;
  }
}

/** A report's figures. Cards are kept from one report to the next, so that nothing jumps. */
export class FigureGrid {
  element = h("div", { class: "figures" });
  /** @type {Map<string, { card: FigureCard, life: AbortController }>} */
  #cards = new Map();

  /** @param {AbortSignal} signal */
  constructor(signal) {
    signal.addEventListener("abort", () => this.#cards.forEach(({ life }) => life.abort()));
  }

  /** @param {Figure[]} figures */
  async show(figures) {
    for (const [id, { card, life }] of this.#cards) {
      if (figures.some((figure) => figure.id === id)) continue;
      life.abort();
      card.element.remove();
      this.#cards.delete(id);
    }
    const cards = figures.map(({ id }, index) => {
      const life = new AbortController();
      const entry = this.#cards.get(id) ?? { card: new FigureCard(life.signal), life };
      this.#cards.set(id, entry);
      const present = this.element.children[index] ?? null;
      if (present !== entry.card.element) this.element.insertBefore(entry.card.element, present);
      return entry.card;
    });
    await Promise.all(cards.map((card, index) => card.show(figures[index])));
  }
}
