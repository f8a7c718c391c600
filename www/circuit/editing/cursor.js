// Where the pointer or the arrow keys stand in the diagram, and what a click or a key there asks for.

import { h } from "../../ui/dom.js";
import { FINGER, clamp } from "../frame.js";
import { operationAt, spansOf } from "../sketch.js";

/** @import { Cell } from "../sketch.js" */
/** @import { Stage } from "../stage.js" */
/**
 * @typedef {object} Listener
 * @property {(cell: Cell) => { words: string, isOpen: boolean }} describe What is there, and whether it can be edited.
 * @property {(cell: Cell) => void} onPick
 * @property {(cell: Cell, key: string) => boolean} onKey Whether the key meant anything.
 * @property {(words: string) => void} announce
 */

/** @type {Record<string, [number, number] | undefined>} Columns and wires. */
const MOVES = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  PageUp: [-16, 0],
  PageDown: [16, 0],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

const KEYS =
  "Circuit editor. Arrow keys move. Enter adds or removes a measurement, or swaps a gate. Delete removes either.";

export class Cursor {
  element = h("div", { class: "circuit-cursor", hidden: true });
  /** @type {Cell | undefined} */
  #cell;
  #isShown = false;
  #stage;
  #listener;

  /** @param {Stage} stage @param {Listener} listener */
  constructor(stage, listener) {
    this.#stage = stage;
    this.#listener = listener;
    const { surface, diagram } = stage;
    surface.append(this.element);
    surface.tabIndex = 0;
    surface.setAttribute("role", "application");
    surface.ariaLabel = KEYS;

    let isTouch = false;
    diagram.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));
    diagram.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") this.#moveTo(stage.cellOf(event));
    });
    // It stays on the gate whose menu is open.
    const leave = () => document.querySelector("dialog[open]") || this.#moveTo(undefined);
    diagram.addEventListener("pointerleave", leave);
    diagram.addEventListener("click", (event) => {
      const [cell, { frame }] = [stage.cellOf(event), stage];
      if (!cell || !frame || !stage.isEdited()) return;
      this.#cell = cell;
      // A finger would hit a neighbour as often as what it meant.
      const isTooFine = isTouch && Math.min(frame.columnWidth, frame.siteHeight) < 0.8 * FINGER;
      if (isTooFine && !stage.isZoomed) stage.zoom(true, cell);
      else listener.onPick(cell);
    });
    surface.addEventListener("keydown", (event) => this.#press(event) && event.preventDefault());
    surface.addEventListener("focus", () => surface.matches(":focus-visible") && this.#step([0, 0]));
    surface.addEventListener("blur", leave);
    surface.addEventListener("draw", () => this.#draw());
  }

  /** Where a cell is in the browser's window. @param {Cell} cell */
  pointOf({ column, site }) {
    const { frame, diagram, scale } = this.#stage;
    const { left, top } = diagram.getBoundingClientRect();
    return { x: left + (frame?.columnX(column) ?? 0) * scale, y: top + (frame?.y(site) ?? 0) * scale };
  }

  /** @param {KeyboardEvent} event */
  #press({ key, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey || !this.#stage.isEdited()) return false;
    const move = MOVES[key];
    if (move) this.#step(move);
    else if (!this.#cell || !this.#isShown) return false;
    else if (key === "Enter" || key === " ") this.#listener.onPick(this.#cell);
    else return this.#listener.onKey(this.#cell, key);
    return true;
  }

  /** @param {[number, number]} move */
  #step([across, down]) {
    const { frame } = this.#stage;
    if (!frame || !this.#stage.isEdited()) return;
    const from = this.#cell ?? { column: frame.firstColumn, site: frame.sketch.site ?? frame.firstSite };
    const cell = {
      column: clamp(from.column + across, 0, frame.columns - 1),
      site: clamp(from.site + down, 0, frame.sketch.width - 1),
    };
    this.#stage.look(() => frame.revealCell(cell));
    this.#moveTo(cell);
    this.#listener.announce(this.#listener.describe(cell).words);
  }

  /** @param {Cell | undefined} cell None hides it. */
  #moveTo(cell) {
    this.#cell = cell ?? this.#cell;
    this.#isShown = cell !== undefined;
    if (this.#stage.isEdited()) this.#draw();
  }

  #draw() {
    const [{ frame }, cell] = [this.#stage, this.#cell];
    const isInView =
      frame &&
      cell &&
      frame.showsSite(cell.site) &&
      cell.column >= frame.firstColumn &&
      cell.column <= frame.lastColumn;
    this.element.hidden = !(this.#isShown && isInView && this.#stage.isEdited());
    if (this.element.hidden || !frame || !cell) return this.#stage.tell();

    const operation = operationAt(frame.sketch, cell);
    const spans = operation && !frame.sketch.isIsing ? spansOf(frame.sketch, operation) : [];
    const [from, to] = spans.find(([top, bottom]) => top <= cell.site && cell.site <= bottom) ?? [
      cell.site,
      cell.site + Number(frame.isBond(cell)),
    ];
    const width = Math.max(Math.min(frame.columnWidth, frame.siteHeight) + 2, 2 * frame.radius + 6);
    const [top, bottom] = [Math.max(from, frame.firstSite), Math.min(to, frame.lastSite)].map((site) =>
      frame.y(site),
    );
    const box = {
      left: frame.columnX(cell.column) - width / 2,
      top: top - width / 2,
      width,
      height: bottom - top + width,
    };
    for (const [name, pixels] of Object.entries(box))
      this.element.style.setProperty(name, `${pixels * this.#stage.scale}px`);
    const { words, isOpen } = this.#listener.describe(cell);
    this.element.classList.toggle("closed", !isOpen);
    this.#stage.tell(words, { column: cell.column, site: Math.max(from, frame.firstSite) });
  }
}
