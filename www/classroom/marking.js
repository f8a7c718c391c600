// Compares what a student typed with the lab's value.

import { comparable } from "./query.js";

/** @import { Tolerance } from "./format.js" */
/** @import { Value } from "./query.js" */

/**
 * The numbers that a student may mean: “0,74”, “74%”, “1/3”, “1,000”, “p = 0.16 ± 0.01”.
 * @param {string} typed
 */
export function readings(typed) {
  const text = typed
    .replace(/^.*[=≈~]/, "")
    .replace(/(±|\+\/?-).*$/, "")
    .replace(/\s/g, "")
    .replace(/[−–]/g, "-");
  const spellings = [
    text.replace(",", "."),
    ...(/^[+-]?[1-9]\d{0,2}(,\d{3})+$/.test(text) ? [text.replaceAll(",", "")] : []),
  ];
  return spellings.flatMap((spelling) => {
    const [, top, bottom = "1", percent] =
      /^([+-]?[\d.]+(?:e[+-]?\d+)?)(?:\/([\d.]+))?(%)?[a-z]*$/i.exec(spelling) ?? [];
    const number = Number(top) / Number(bottom) / (percent ? 100 : 1);
    return Number.isFinite(number) ? [number] : [];
  });
}

/**
 * How far off an answer may be. Unless the exercise says, a whole number must be exact, and others within 2%.
 * @param {number} expected
 * @param {Tolerance} [within]
 */
export function margin(
  expected,
  within = { amount: Number.isInteger(expected) ? 0 : 0.02, isRelative: true },
) {
  return within.amount * (within.isRelative ? Math.abs(expected) : 1);
}

/**
 * @param {string} typed
 * @param {Value} expected
 * @param {Tolerance} [within]
 */
export function isRight(typed, expected, within) {
  if (typeof expected === "string") return comparable(typed) === comparable(expected);
  return readings(typed).some((number) => Math.abs(number - expected) <= margin(expected, within) + 1e-12);
}

/**
 * Some plots show a share in per cent, and a student copies what the plot shows.
 * @param {string} typed
 * @param {Value} expected
 * @param {Tolerance} [within]
 */
export function lacksPercentSign(typed, expected, within) {
  const isShare =
    typeof expected === "number" && expected > 0 && expected <= 1 && margin(expected, within) > 0;
  return isShare && !isRight(typed, expected, within) && isRight(`${typed}%`, expected, within);
}

/** @param {Value} value */
export const valueText = (value) =>
  typeof value === "number" && !Number.isInteger(value)
    ? String(Number(value.toPrecision(3)))
    : String(value);
