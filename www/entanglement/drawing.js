// Paints circuits side by side: each one's arcs at one step, above its picture in space and time.

import { clamp } from "../circuit/frame.js";
import { h } from "../ui/dom.js";
import { isDark } from "../ui/theme.js";
import { SITE, crossesMiddle, entropyOf, halfOf, hasClusters, mostBits } from "./circuits.js";
import { clusterRaster, colourBar, entropyRaster, shareOfScale } from "./rasters.js";
import { headlineOf } from "./words.js";

/** @import { Circuit, Scene } from "./circuits.js" */

/** In pixels: the margin for the steps' labels, and the rows of titles, of labels and of the colour bar. */
const [AXIS, TITLES, FOOT, LEGEND] = [46, 44, 42, 30];
/** Widths of a panel: below one it has shorter words, and below the other smaller ones. */
const [ROOMY, CRAMPED] = [215, 110];
/** The same on every device, and sharp on a slide. */
const SAVED = { width: 1100, height: 540, scale: 2 };

/** Round numbers from `low` to `high`, at most about `count` of them. @param {number} low @param {number} high @param {number} count */
function ticks(low, high, count) {
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2((high - low) / count)));
  const first = Math.ceil(low / stride);
  return Array.from(
    { length: Math.floor(high / stride) - first + 1 },
    (_, index) => (first + index) * stride,
  );
}

export class Drawing {
  #scene;
  #hasClusters;
  #gap;
  #panelWidth;
  /** The row of qubits, on which the arcs stand. */
  #chainY;
  #top;
  #bottom;
  /** The steps in the picture. */
  #first = 1;
  #last;
  /** @type {CanvasRenderingContext2D} */
  #context = /** @type {any} */ (undefined);
  #style = getComputedStyle(document.body);

  /** @param {Scene} scene @param {{ width: number, height: number }} room */
  constructor(scene, { width, height }) {
    const { circuits, step } = (this.#scene = scene);
    const [{ width: sites, depth }] = circuits;
    this.width = width;
    this.height = height;
    this.#hasClusters = hasClusters(scene);
    this.#gap = clamp(width / 45, 8, 24);
    this.#panelWidth = (width - AXIS - 10 - this.#gap * (circuits.length - 1)) / circuits.length;
    this.#chainY = Math.round(TITLES + 0.3 * (height - TITLES - FOOT - LEGEND));
    this.#top = this.#chainY + 9;
    this.#bottom = height - FOOT - (this.#hasClusters ? 0 : LEGEND);
    // Clusters look like percolation only if their cells are about square, so their picture slides with the step.
    const squares = Math.round(((this.#bottom - this.#top) * sites) / this.#panelWidth);
    const shown = this.#hasClusters && depth > 2 * squares ? Math.max(1, squares) : depth;
    this.#last = Math.max(shown, step);
    this.#first = this.#last - shown + 1;
  }

  /** The qubit at a point of a panel: on the chain under the arcs, or with a step, in the picture. @param {number} x @param {number} y */
  placeAt(x, y) {
    const { circuits } = this.#scene;
    const pitch = this.#panelWidth + this.#gap;
    const panel = clamp(Math.floor((x - AXIS + this.#gap / 2) / pitch), 0, circuits.length - 1);
    const { width } = circuits[panel];
    const site = clamp(Math.floor(((x - AXIS - panel * pitch) / this.#panelWidth) * width), 0, width - 1);
    if (x >= AXIS && Math.abs(y - this.#chainY) < this.#top - this.#chainY) return { panel, site };
    const share = (this.#bottom - y) / (this.#bottom - this.#top);
    const step = this.#first + Math.floor(share * (this.#last - this.#first + 1));
    return share >= 0 && share < 1 ? { panel, site, step } : undefined;
  }

  /** @param {HTMLCanvasElement} canvas @param {number} scale Its pixels to one of the drawing's. @param {string} [source] Written at its foot. */
  paint(canvas, scale, source) {
    const height = this.height + (source ? 20 : 0);
    [canvas.width, canvas.height] = [Math.round(this.width * scale), Math.round(height * scale)];
    const context = (this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")));
    context.scale(scale, scale);
    context.imageSmoothingEnabled = false;
    context.fillStyle = this.#colour("surface");
    context.fillRect(0, 0, this.width, height);
    this.#scene.circuits.forEach((circuit, index) => {
      context.save();
      context.translate(Math.round(AXIS + index * (this.#panelWidth + this.#gap)), 0);
      this.#picture(circuit, scale);
      if (this.#scene.settings.gates === "haar") this.#bars(circuit);
      else this.#arcs(circuit);
      this.#chain(circuit);
      context.restore();
    });
    this.#timeAxis();
    if (!this.#hasClusters) this.#legend();
    else this.#text("qubits along the chain", (this.width + AXIS) / 2, this.#bottom + 32);
    if (source) this.#text(source, this.width / 2, height - 12, { size: 10 });
  }

  /** @param {string} name */
  #colour(name) {
    return this.#style.getPropertyValue(`--${name}`);
  }

  /** @param {Circuit} circuit */
  #colourOf({ colour }) {
    return this.#colour(`series-${colour % 8}`);
  }

  /** @param {Circuit} circuit @param {number} size The qubits before a cut. */
  #x({ width }, size) {
    return (size / width) * this.#panelWidth;
  }

  /** Where a step ends. @param {number} step */
  #y(step) {
    return (
      this.#bottom - ((step - this.#first + 1) / (this.#last - this.#first + 1)) * (this.#bottom - this.#top)
    );
  }

  /**
   * @param {string | number} text @param {number} x @param {number} y
   * @param {{ align?: CanvasTextAlign, size?: number, weight?: number, colour?: string }} look
   */
  #text(text, x, y, { align = "center", size = 13, weight = 400, colour = this.#colour("muted") } = {}) {
    const font = `${weight} ${size}px ${this.#style.fontFamily}`;
    Object.assign(this.#context, { font, fillStyle: colour, textAlign: align, textBaseline: "middle" });
    this.#context.fillText(String(text), x, y, this.width);
  }

  /** @param {string | Path2D} path @param {string} colour @param {number} lineWidth @param {number[]} dashes */
  #stroke(path, colour, lineWidth, dashes = []) {
    Object.assign(this.#context, { strokeStyle: colour, lineWidth }).setLineDash(dashes);
    this.#context.stroke(new Path2D(path));
  }

  /** @param {Circuit} circuit @param {number} scale */
  #picture(circuit, scale) {
    const [context, top, width, height] = [
      this.#context,
      this.#top,
      this.#panelWidth,
      this.#bottom - this.#top,
    ];
    const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
    if (this.#hasClusters) {
      const strong = this.#colourOf(circuit);
      const others = [0, 1, 2, 3, 4, 5].map((index) => this.#colour(`series-${index}`));
      const colours = {
        surface: this.#colour("surface"),
        strong,
        others: others.filter((other) => other !== strong),
      };
      const look = { across, down, first: this.#first, last: this.#last, ...colours };
      context.drawImage(clusterRaster(circuit.picture, look), 0, top, width, height);
    } else {
      const image = entropyRaster(circuit.picture, {
        height: down,
        most: mostBits(this.#scene),
        isDark: isDark(),
      });
      // Each column is centred on its cut, so those at the ends are half as wide.
      context.drawImage(image, 0.5, 0, circuit.width, image.height, 0, top, width, height);
    }
    const now = this.#y(this.#scene.step);
    context.fillStyle = `${this.#colour("surface")}c4`;
    context.fillRect(0, top, width, now - top);
    this.#stroke(`M0 ${top}h${width}v${height}H0Z`, this.#colour("edge"), 1);
    if (this.#scene.step < this.#last) this.#stroke(`M0 ${now}h${width}`, this.#colour("ink"), 2);
  }

  /** Those across the middle are in full colour. @param {Circuit} circuit */
  #arcs(circuit) {
    const [crossing, others, drawn] = [new Path2D(), new Path2D(), new Set()];
    const room = this.#chainY - TITLES - 4;
    for (const [first, last] of circuit.arcs) {
      const [from, to] = [this.#x(circuit, first + 0.5), this.#x(circuit, last + 0.5)];
      // Two stabilizers may have the same ends, and both count.
      const isTwin = drawn.size === drawn.add(first * circuit.width + last).size;
      const rise = room * ((last - first) / circuit.width) ** 0.6 + (isTwin ? 3.5 : 0);
      const path = crossesMiddle(circuit, [first, last]) ? crossing : others;
      path.moveTo(from, this.#chainY);
      path.ellipse((from + to) / 2, this.#chainY, (to - from) / 2, rise, 0, Math.PI, 0);
    }
    const thickness = clamp(this.#x(circuit, 0.26), 0.6, 2);
    this.#stroke(others, `${this.#colour("muted")}99`, 0.8 * thickness);
    this.#stroke(crossing, this.#colourOf(circuit), thickness);
  }

  /** For a state without stabilizers, the entropy at each cut. @param {Circuit} circuit */
  #bars(circuit) {
    const [perBit, half] = [(this.#chainY - TITLES) / mostBits(this.#scene), this.#x(circuit, 0.3)];
    for (let size = 1; size < circuit.width; size++) {
      const height = perBit * entropyOf(circuit, this.#scene.step, size);
      this.#context.fillStyle = size === halfOf(circuit) ? this.#colourOf(circuit) : this.#colour("edge");
      this.#context.fillRect(this.#x(circuit, size) - half, this.#chainY - height, 2 * half, height);
    }
  }

  /** The titles, the qubits, the cut through the middle and the labels below. @param {Circuit} circuit */
  #chain(circuit) {
    const [{ step }, { width, picture }, y] = [this.#scene, circuit, this.#chainY];
    const [centre, isRoomy, ink] = [this.#panelWidth / 2, this.#panelWidth >= ROOMY, this.#colour("ink")];
    const size = this.#panelWidth < CRAMPED ? 11 : 13;
    const title = circuit.rate === null ? `After step ${step}` : `p = ${circuit.rate}`;
    this.#text(title, centre, 10, { size: 16, weight: 650, colour: this.#colourOf(circuit) });
    this.#text(headlineOf(this.#scene, circuit, !isRoomy), centre, 30, { colour: ink, size });
    this.#stroke(`M0 ${y}h${this.#panelWidth}`, this.#colour("edge"), 1);
    this.#stroke(`M${this.#x(circuit, halfOf(circuit))} ${TITLES - 2}V${y + 6}`, ink, 1, [3, 3]);
    const radius = clamp(this.#x(circuit, 0.42), 1, 4.5);
    this.#context.fillStyle = ink;
    for (let site = 0; site < width; site++) {
      if (!(picture.measured[(step - 1) * width + site] & SITE)) continue;
      this.#context.beginPath();
      this.#context.arc(this.#x(circuit, site + 0.5), y, radius, 0, 2 * Math.PI);
      this.#context.fill();
    }
    for (const cut of ticks(0, width, isRoomy ? 4 : 2)) {
      const align = cut === 0 ? "left" : cut === width ? "right" : "center";
      this.#text(cut, this.#x(circuit, cut), this.#bottom + 12, { align, size });
    }
  }

  #timeAxis() {
    for (const step of ticks(this.#first, this.#last, 4))
      this.#text(step, AXIS - 5, this.#y(step - 0.5), { align: "right" });
    this.#context.save();
    this.#context.translate(7, (this.#top + this.#bottom) / 2);
    this.#context.rotate(-Math.PI / 2);
    this.#text("step t →", 0, 0);
    this.#context.restore();
  }

  #legend() {
    const [most, centre, y] = [mostBits(this.#scene), (this.width + AXIS) / 2, this.#bottom + 44];
    this.#text("qubits to the left of the cut", centre, this.#bottom + 29);
    const [left, length] = [centre - 50, clamp(this.width / 4, 150, 240)];
    this.#text("entropy (bits)", left - 10, y + 5, { align: "right" });
    this.#context.drawImage(colourBar(isDark()), left, y, length, 10);
    this.#stroke(`M${left} ${y}h${length}v10H${left}Z`, this.#colour("edge"), 1);
    const marks = [1, 4, 16, 64].filter((bits) => bits <= most / 2 && bits >= most / 100);
    for (const bits of [0, ...marks, most])
      this.#text(bits, left + length * shareOfScale(bits, most), y + 20, { size: 12 });
  }
}

/** For a file: in the colours on show, with its settings at its foot. @param {Scene} scene */
export function standaloneCanvas(scene) {
  const canvas = h("canvas");
  new Drawing(scene, SAVED).paint(
    canvas,
    SAVED.scale,
    `entlab, step ${scene.step} of one circuit: ${scene.link}`,
  );
  return canvas;
}
