// A circuit's entropies, or its clusters, as pixels. Time runs upwards.

import { BOND, SITE } from "./circuits.js";

/** @import { Picture } from "./circuits.js" */

/** From no entropy to the most, fading into the card. Lightness alone orders the shades. */
const RAMPS = {
  light: ["#fffdf5", "#fde9a9", "#fbb262", "#ee6a55", "#b5367a", "#641a80", "#1d1147"],
  dark: ["#11151b", "#2c1a5e", "#721f81", "#b73779", "#f1605d", "#feb078", "#fcfdbf"],
};
const SHADES = 256;

/** In pixels, the least cell whose open sides can be shown as gaps. */
const LEAST_GAPPED = 5;

/** Each pixel is one word. @param {number} width @param {number} height @param {(pixels: Uint32Array) => void} fill */
function raster(width, height, fill) {
  const image = new ImageData(width, height);
  fill(new Uint32Array(image.data.buffer));
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** @param {string} from As `#rrggbb`. @param {string} to @param {number} share @returns {number} A pixel. */
function mix(from, to, share) {
  const channel = (/** @type {string} */ colour, /** @type {number} */ at) =>
    parseInt(colour.slice(at, at + 2), 16);
  const bytes = [1, 3, 5].map((at) => channel(from, at) * (1 - share) + channel(to, at) * share);
  return new Uint32Array(Uint8ClampedArray.of(...bytes, 255).buffer)[0];
}

/** @param {boolean} isDark */
function shades(isDark) {
  const ramp = RAMPS[isDark ? "dark" : "light"];
  return Uint32Array.from({ length: SHADES }, (_, shade) => {
    const at = (shade / SHADES) * (ramp.length - 1);
    return mix(ramp[Math.floor(at)], ramp[Math.floor(at) + 1], at % 1);
  });
}

/** From 0 to 1. The root keeps an area law's few bits visible beside a volume law's many. @param {number} bits @param {number} most */
export const shareOfScale = (bits, most) => Math.sqrt(bits / most);

/** @param {boolean} isDark */
export const colourBar = (isDark) => raster(SHADES, 1, (pixels) => pixels.set(shades(isDark)));

/**
 * A column for each cut. Steps that share a row of pixels are averaged.
 * @param {Picture} picture
 * @param {{ height: number, most: number, isDark: boolean }} look
 */
export function entropyRaster({ width, depth, entropies }, { height, most, isDark }) {
  const [rows, colours] = [Math.min(depth, height), shades(isDark)];
  return raster(width + 1, rows, (pixels) => {
    pixels.fill(colours[0]);
    for (let row = 0; row < rows; row++) {
      const [from, to] = [Math.floor((row * depth) / rows), Math.floor(((row + 1) * depth) / rows)];
      for (let site = 0; site < width; site++) {
        let sum = 0;
        for (let step = from; step < to; step++) sum += entropies[step * width + site];
        const shade = Math.round(shareOfScale(sum / (to - from), most) * (SHADES - 1));
        pixels[(rows - 1 - row) * (width + 1) + site + 1] = colours[shade];
      }
    }
  });
}

/** How many cells each cluster has in some steps, and which has most. @param {Picture} picture */
export function census({ width, depth, clusters }, first = 1, last = depth) {
  const sizes = new Uint32Array(clusters.length);
  let largest = 0;
  for (const cluster of clusters.slice((first - 1) * width, last * width))
    if (++sizes[cluster] > sizes[largest]) largest = cluster;
  return { sizes, largest };
}

/**
 * Steps `first` to `last`. The cluster that is largest in them is in full colour, and the others in tints.
 * @param {Picture} picture
 * @param {{ across: number, down: number, first: number, last: number, surface: string, strong: string, others: string[] }} look
 */
export function clusterRaster(picture, { across, down, first, last, surface, strong, others }) {
  const [{ width, clusters, measured }, { sizes, largest }] = [picture, census(picture, first, last)];
  const [blank, full, lone] = [
    mix(surface, surface, 0),
    mix(strong, strong, 0),
    mix(surface, "#808080", 0.15),
  ];
  const tints = [0.4, 0.58].flatMap((share) => others.map((colour) => mix(surface, colour, share)));
  const [cellWidth, cellHeight] = [across / width, down / (last - first + 1)];
  const least = Math.min(cellWidth, cellHeight);
  const gap = least < LEAST_GAPPED ? 0 : Math.round(least / 5);
  return raster(across, down, (pixels) => {
    pixels.fill(blank);
    for (let step = first; step <= last; step++) {
      const [top, bottom] = [last - step, last - step + 1].map((row) => Math.round(row * cellHeight));
      for (let site = 0, cell = (step - 1) * width; site < width; site++, cell++) {
        const cluster = clusters[cell];
        const scattered = Math.imul(cluster, 0x9e3779b1) >>> 16;
        const colour =
          cluster === largest ? full : sizes[cluster] === 1 ? lone : tints[scattered % tints.length];
        const [left, right] = [Math.round(site * cellWidth), Math.round((site + 1) * cellWidth)];
        const joinedRight = measured[cell] & BOND ? right : right - gap;
        for (let y = measured[cell] & SITE ? top + gap : top; y < bottom; y++)
          pixels.fill(colour, y * across + left, y * across + (y < top + gap ? right - gap : joinedRight));
      }
    }
  });
}
