// Sentences and numbers, as a reader wants them.

import { h } from "./dom.js";
import { math } from "./math.js";

/** As in figures, a bare `_` makes a subscript only between lone letters, so that file names stay as they are. */
const MARKUP = new RegExp(
  [
    String.raw`\$\$(?<block>.+?)\$\$`,
    String.raw`\$(?<inline>[^$]+)\$`,
    String.raw`\*\*(?<bold>.+?)\*\*`,
    String.raw`\*(?<italic>[^\s*][^*]*?)(?<!\s)\*`,
    String.raw`(?<![\p{L}\d_])(?<base>\p{L})_(?<letter>[\p{L}\d])(?![\p{L}\d])`,
    String.raw`_\{(?<sub>[^}]*)\}`,
    String.raw`\^(?:\{(?<sup>[^}]*)\}|(?<power>[\p{L}\d])(?![\p{L}\d]))`,
  ].join("|"),
  "gsu",
);

/** @param {Record<string, string | undefined>} found @returns {Node[]} */
function marked({ block, inline, bold, italic, base, letter, sub, sup, power }) {
  if (block ?? inline) return [math(block ?? inline ?? "", Boolean(block))];
  if (bold) return [h("strong", null, rich(bold))];
  if (italic) return [h("em", null, rich(italic))];
  if (base) return [h("var", null, base), h("sub", null, letter)];
  return [sub === undefined ? h("sup", null, sup ?? power) : h("sub", null, sub)];
}

/**
 * Text with `S_Q`, `L^{1/ν}`, `**bold**`, `*italic*` and `$formulas$`. Anything else stays text.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function rich(text) {
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(MARKUP)) {
    nodes.push(text.slice(end, match.index), ...marked(match.groups ?? {}));
    end = match.index + match[0].length;
  }
  return [...nodes, text.slice(end)];
}

const withMinus = (/** @type {string} */ text) => text.replaceAll("-", "−");

/** Whole numbers in full, and others to four figures. @param {number | null | undefined} value */
export function formatNumber(value) {
  if (typeof value !== "number" || !Number.isFinite(value)) return "–";
  if (Math.abs(value) >= 1e4) return withMinus(String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ","));
  const isTiny = value !== 0 && Math.abs(value) < 1e-4;
  return withMinus(isTiny ? value.toExponential(2) : String(Number(value.toPrecision(4))));
}

/** Rounds both to two figures of the error. @param {number | null | undefined} value @param {number | null} [error] */
export function formatEstimate(value, error) {
  if (typeof value !== "number" || !error || !Number.isFinite(value + error)) return formatNumber(value);
  const places = 1 - Math.floor(Math.log10(Math.abs(error)));
  const format = (/** @type {number} */ number) =>
    places > 7
      ? formatNumber(number)
      : places > 0
        ? withMinus(number.toFixed(places))
        : formatNumber(Math.round(number));
  return `${format(value)} ± ${format(error)}`;
}

/** @param {number} seconds */
export function formatDuration(seconds) {
  if (seconds < 0.95) return `${Math.max(0.01, Number(seconds.toPrecision(1)))} s`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172_800) return `${Math.round(seconds / 3600)} hours`;
  return `${formatNumber(Math.round(seconds / 86_400))} days`;
}
