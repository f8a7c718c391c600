// Where columns and sites fall in the diagram. A circuit too large to stay legible is seen through a window.

import { GATES, stepOf } from "./sketch.js";

/** @import { Cell, Operation, Sketch } from "./sketch.js" */

/** The least and the most pixels for a column and for a wire. Named gates need more room than bricks. */
const SIZES = {
  brickwork: { column: [4.5, 42], site: [11, 36] },
  own: { column: [19, 54], site: [22, 48] },
};
/** The least pixels that a finger can pick out. */
export const FINGER = 22;
/** How far through a step of brickwork its two columns stand. */
const BRICKWORK_PARTS = [0.27, 0.72];

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export class Frame {
  firstColumn = 0;
  firstSite = 0;
  firstStep = 1;
  lastStep = 1;

  /**
   * @param {Sketch} sketch
   * @param {{ width: number, height: number }} room In pixels, for the diagram and for its wires.
   * @param {boolean} isZoomed Makes every cell large enough for a finger.
   */
  constructor(sketch, room, isZoomed = false) {
    const { isOwn, width, site } = (this.sketch = sketch);
    const hasReference = site !== undefined;
    this.width = room.width;
    /** The reference's wire, above the others. */
    this.referenceY = hasReference ? 38 : 30;
    this.top = hasReference ? 66 : 20;
    /** Where the wires begin, after their labels. */
    this.wiresX = (width > 100 ? 34 : 24) + (isOwn && hasReference ? 16 : 0);
    /** Where the Bell pair is made, after any scrambling. */
    this.pairX = this.wiresX + (sketch.isScrambled ? 46 : isOwn || !hasReference ? 0 : 12);
    this.left = this.pairX + 8;
    this.rightMargin = hasReference ? 38 : 8;

    const sizes = SIZES[isOwn ? "own" : "brickwork"];
    const [narrowest, lowest] = [sizes.column[0], sizes.site[0]].map((least) =>
      isZoomed ? Math.max(least, FINGER) : least,
    );
    const across = Math.max(room.width - this.left - this.rightMargin, 2 * narrowest);
    this.columns = sketch.offsets[sketch.depth + 1];
    // Once some columns must be left out, the rest may as well have room.
    const roomy = Math.max(narrowest, 2 * SIZES.brickwork.column[0]);
    const fitsWhole = across / this.columns >= narrowest;
    this.columnCount = fitsWhole ? this.columns : Math.max(2, 2 * Math.floor(across / roomy / 2));
    this.columnWidth = Math.min(across / this.columnCount, sizes.column[1]);
    this.siteCount = Math.min(width, Math.floor(room.height / lowest));
    const proportionate = (isOwn ? 1.4 : 4.4) * this.columnWidth;
    this.siteHeight = Math.min(room.height / this.siteCount, sizes.site[1], proportionate);
    this.right = this.left + this.columnCount * this.columnWidth;
    this.bottom = this.top + this.siteCount * this.siteHeight;
    this.height = this.bottom + 38;
    /** Of a measurement's mark. */
    this.radius = clamp(
      Math.min(this.columnWidth * (isOwn ? 0.4 : 0.54), this.siteHeight * 0.36) * (sketch.isIsing ? 0.78 : 1),
      3.2,
      isOwn ? 12 : 10,
    );
    this.moveTo(0, (site ?? width / 2) + 0.5 - this.siteCount / 2);
  }

  get lastColumn() {
    return this.firstColumn + this.columnCount - 1;
  }

  get lastSite() {
    return this.firstSite + this.siteCount - 1;
  }

  get isWhole() {
    return this.columnCount === this.columns && this.siteCount === this.sketch.width;
  }

  /** How many times larger it could be drawn, and still fit its room. @param {number} height That of the room. */
  slack(height) {
    return Math.min(
      this.width / (this.right + this.rightMargin),
      (height + this.height - this.bottom + this.top) / this.height,
    );
  }

  /** @returns {Cell} */
  get centre() {
    return {
      column: this.firstColumn + (this.columnCount - 1) / 2,
      site: this.firstSite + (this.siteCount - 1) / 2,
    };
  }

  /** Puts the window's corner as near a cell as it can go. @param {number} column @param {number} site */
  moveTo(column, site = this.firstSite) {
    // Brickwork is seen in whole steps.
    const stride = this.sketch.isOwn ? 1 : 2;
    this.firstColumn = clamp(stride * Math.round(column / stride), 0, this.columns - this.columnCount);
    this.firstSite = clamp(Math.round(site), 0, this.sketch.width - this.siteCount);
    this.firstStep = stepOf(this.sketch, this.firstColumn);
    this.lastStep = stepOf(this.sketch, this.lastColumn);
  }

  /** @param {Cell} cell */
  centreOn({ column, site }) {
    this.moveTo(column - (this.columnCount - 1) / 2, site - (this.siteCount - 1) / 2);
  }

  /** Slides the window as little as brings a step into it, or fills it with a long one. @param {number} step */
  revealStep(step) {
    const { offsets } = this.sketch;
    const ends = [offsets[step], offsets[step + 1] - this.columnCount];
    this.moveTo(clamp(this.firstColumn, Math.min(...ends), Math.max(...ends)));
  }

  /** @param {Cell} cell */
  revealCell({ column, site }) {
    if (!this.sketch.isOwn) this.revealStep(stepOf(this.sketch, column));
    this.moveTo(
      clamp(this.firstColumn, column - this.columnCount + 1, column),
      clamp(this.firstSite, site - this.siteCount + 1, site),
    );
  }

  /** @param {number} site */
  showsSite(site) {
    return site >= this.firstSite && site <= this.lastSite;
  }

  /** Kept within the window. @param {number} step @param {number} part How far through it, from 0 to 1. */
  x(step, part) {
    const { offsets } = this.sketch;
    const column = offsets[step] + part * (offsets[step + 1] - offsets[step]);
    return clamp(this.left + (column - this.firstColumn) * this.columnWidth, this.left, this.right);
  }

  /** @param {number} site */
  y(site) {
    return this.top + (site - this.firstSite + 0.5) * this.siteHeight;
  }

  /** The middle of a column. @param {number} column */
  columnX(column) {
    if (!this.sketch.isOwn) return this.x((column >> 1) + 1, BRICKWORK_PARTS[column % 2]);
    return this.left + (column - this.firstColumn + 0.5) * this.columnWidth;
  }

  /** That of a step's last column. @param {number} step */
  measurementX(step) {
    if (step === 0) return this.sketch.isOwn ? this.left : this.pairX - 14;
    return clamp(this.columnX(this.sketch.offsets[step + 1] - 1), this.left, this.right);
  }

  /** @param {Operation} operation */
  xOf({ t, column }) {
    return t === 0 ? this.measurementX(0) : this.columnX(this.sketch.offsets[t] + column);
  }

  /** Of a measurement's mark. One of several qubits stands under the first wire. @param {Operation} measurement */
  pointOf(measurement) {
    const { qubits } = measurement;
    const site = this.sketch.isOwn ? Math.min(...qubits) : qubits[0];
    return [this.xOf(measurement), this.y(site + (qubits.length > 1 ? 0.5 : 0))];
  }

  /** Those in the window's columns, on any wire. */
  operations() {
    const { at, offsets } = this.sketch;
    const found = [];
    for (let t = this.firstColumn === 0 ? 0 : this.firstStep; t <= this.lastStep; t++) {
      for (const operation of at(t)) {
        const column = offsets[t] + operation.column;
        if (column >= this.firstColumn && column <= this.lastColumn) found.push(operation);
      }
    }
    return found;
  }

  /** @param {number} x */
  #columnAt(x) {
    return Math.floor((x - this.left) / this.columnWidth) + this.firstColumn;
  }

  /** @param {number} x */
  stepAt(x) {
    return x < this.left
      ? this.firstStep - 1
      : stepOf(this.sketch, Math.min(this.#columnAt(x), this.lastColumn));
  }

  /** Whether a cell stands for the bond under its wire. @param {Cell} cell */
  isBond({ column }) {
    return this.sketch.isIsing && column % 2 === GATES;
  }

  /** @param {number} x @param {number} y @returns {Cell | undefined} */
  cellAt(x, y) {
    if (x < this.left || x >= this.right || y < this.top || y >= this.bottom) return undefined;
    const column = this.#columnAt(x);
    const wires = (y - this.top) / this.siteHeight - (this.isBond({ column, site: 0 }) ? 0.5 : 0);
    return { column, site: Math.max(this.firstSite, this.firstSite + Math.floor(wires)) };
  }
}
