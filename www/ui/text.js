// Sentences and numbers, as a reader wants them. The rules that figures share are the engine's.

import { compiled, local } from "../engine/bundles.js";
import { h } from "./dom.js";
import { math } from "./math.js";

const MARKUP = new RegExp(
  [
    String.raw`\$\$(?<block>.+?)\$\$`,
    String.raw`\$(?<inline>[^$]+)\$`,
    String.raw`\*\*(?<bold>.+?)\*\*`,
    String.raw`\*(?<italic>[^\s*][^*]*?)(?<!\s)\*`,
  ].join("|"),
  "gsu",
);

/** @param {Record<string, string | undefined>} found @returns {Node} */
function marked({ block, inline, bold, italic }) {
  if (block ?? inline) return math(block ?? inline ?? "", Boolean(block));
  return h(bold ? "strong" : "em", null, rich(bold ?? italic ?? ""));
}

/** Sets subscripts and superscripts. @param {string} text @returns {(Node | string)[]} */
function scripted(text) {
  if (!/[_^]/.test(text)) return [text];
  if (!local) {
    // The home screen shows before the engine arrives. Whoever needs a result reports a failure to load.
    const standIn = new Text(text);
    compiled("core")
      .then(() => standIn.replaceWith(...scripted(text)))
      .catch(() => {});
    return [standIn];
  }
  /** @type {["plain" | "var" | "sub" | "sup", string][]} */
  const runs = JSON.parse(local.textRuns(text));
  // In prose, a lone letter is a variable only if it bears a script.
  return runs.map(([tag, content], at) => {
    const isBare = tag === "var" && !["sub", "sup"].includes(runs[at + 1]?.[0]);
    return tag === "plain" || isBare ? content : h(tag, null, content);
  });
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
    nodes.push(...scripted(text.slice(end, match.index)), marked(match.groups ?? {}));
    end = match.index + match[0].length;
  }
  return [...nodes, ...scripted(text.slice(end))];
}

/** True minus signs, and commas in numbers of five digits or more. @param {string} text */
function typeset(text) {
  const grouped = (/** @type {string} */ digits) => digits.replace(/\B(?=(\d{3})+$)/g, ",");
  return text.replace(/(?<![.\d])\d{5,}/g, grouped).replaceAll("-", "−");
}

/** Whole numbers in full, and others to four figures. @param {number | null | undefined} value */
export function formatNumber(value) {
  if (typeof value !== "number" || !Number.isFinite(value)) return "–";
  if (Math.abs(value) >= 1e4) return typeset(String(Math.round(value)));
  const isTiny = value !== 0 && Math.abs(value) < 1e-4;
  return typeset(isTiny ? value.toExponential(2) : String(Number(value.toPrecision(4))));
}

/** As in “1 shot” and “20,000 shots”. @param {number} count @param {string} noun */
export const counted = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Rounds both to two figures of the error. @param {number | null | undefined} value @param {number | null} [error] */
export function formatEstimate(value, error) {
  if (typeof value !== "number" || !error || !Number.isFinite(value + error)) return formatNumber(value);
  return typeset(local.formatEstimate(value, error));
}

/** @param {number} seconds */
export function formatDuration(seconds) {
  if (seconds < 0.95) return `${Math.max(0.01, Number(seconds.toPrecision(1)))} s`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172_800) return `${Math.round(seconds / 3600)} hours`;
  return `${formatNumber(Math.round(seconds / 86_400))} days`;
}
