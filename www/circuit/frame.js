// Where steps and sites fall in the diagram. A circuit too large to stay legible is seen through a window.

/** @import { Circuit } from "./model.js" */

const STEP_WIDTH = { least: 9, most: 84 };
const SITE_HEIGHT = { least: 11, most: 36 };

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export class Frame {
  /**
   * @param {Circuit} circuit
   * @param {{ width: number, height: number }} room In pixels, for the diagram and for its wires.
   */
  constructor(circuit, room) {
    this.circuit = circuit;
    this.width = room.width;
    /** The reference's wire, above the others. */
    this.referenceY = 38;
    this.top = 66;
    /** Where the wires begin, after their labels. */
    this.wiresX = circuit.width > 100 ? 34 : 24;
    /** Where the Bell pair is made, after any scrambling. */
    this.pairX = this.wiresX + (circuit.isScrambled ? 46 : 12);
    this.left = this.pairX + 8;

    const across = Math.max(room.width - this.left - 38, STEP_WIDTH.least);
    const fitsWhole = across / circuit.depth >= STEP_WIDTH.least;
    // Once some steps must be left out, the rest may as well have room.
    this.stepCount = fitsWhole ? circuit.depth : Math.ceil(across / (2 * STEP_WIDTH.least));
    this.stepWidth = Math.min(across / this.stepCount, STEP_WIDTH.most);
    this.siteCount = Math.min(circuit.width, Math.floor(room.height / SITE_HEIGHT.least));
    this.siteHeight = Math.min(room.height / this.siteCount, SITE_HEIGHT.most, 2.2 * this.stepWidth);
    this.right = this.left + this.stepCount * this.stepWidth;
    this.bottom = this.top + this.siteCount * this.siteHeight;
    this.height = this.bottom + 38;
    /** Of a measurement's mark. */
    this.radius = clamp(
      Math.min(this.stepWidth * 0.27, this.siteHeight * 0.36) * (circuit.isIsing ? 0.78 : 1),
      3.2,
      10,
    );

    this.firstStep = 1;
    this.firstSite = 0;
    this.centreSite(circuit.site);
  }

  get lastStep() {
    return this.firstStep + this.stepCount - 1;
  }

  get lastSite() {
    return this.firstSite + this.siteCount - 1;
  }

  get isWhole() {
    return this.stepCount === this.circuit.depth && this.siteCount === this.circuit.width;
  }

  /** @param {number} site */
  centreSite(site) {
    this.firstSite = clamp(
      Math.round(site + 0.5 - this.siteCount / 2),
      0,
      this.circuit.width - this.siteCount,
    );
  }

  /** Slides the window as little as brings a step into it. @param {number} step */
  reveal(step) {
    this.firstStep = Math.max(1, clamp(this.firstStep, step - this.stepCount + 1, step));
  }

  /** @param {number} site */
  showsSite(site) {
    return site >= this.firstSite && site <= this.lastSite;
  }

  /** @param {number} step @param {number} part How far through it, from 0 to 1. */
  x(step, part) {
    return this.left + (step - this.firstStep + part) * this.stepWidth;
  }

  /** @param {number} site */
  y(site) {
    return this.top + (site - this.firstSite + 0.5) * this.siteHeight;
  }

  /** @param {number} step */
  measurementX(step) {
    return step === 0 ? this.pairX - 14 : this.x(step, 0.72);
  }

  /** Of a measurement's mark. One of a bond stands where a gate would, between its two wires. @param {number} at */
  pointOf(at) {
    const { t, site, bond } = this.circuit.measurements[at];
    return bond ? [this.x(t, 0.27), this.y(site + 0.5)] : [this.measurementX(t), this.y(site)];
  }

  /** The indices of the measurements in the window. */
  visibleMeasurements() {
    const { starts, measurements } = this.circuit;
    const found = [];
    for (let at = starts[this.firstStep === 1 ? 0 : this.firstStep]; at < starts[this.lastStep + 1]; at++) {
      if (this.showsSite(measurements[at].site)) found.push(at);
    }
    return found;
  }

  /** @param {number} x */
  stepAt(x) {
    return clamp(
      Math.floor((x - this.left) / this.stepWidth) + this.firstStep,
      this.firstStep - 1,
      this.lastStep,
    );
  }

  /** @param {number} x @param {number} y */
  measurementAt(x, y) {
    const reach = Math.max(this.radius + 2, Math.min(this.stepWidth, this.siteHeight) / 2);
    return this.visibleMeasurements().find((at) => {
      const [markX, markY] = this.pointOf(at);
      return Math.hypot(markX - x, markY - y) <= reach;
    });
  }
}
