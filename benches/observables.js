// The second paper's networks, in the browser on one CPU worker.

import { callEngine, timeRun } from "./lab.js";

/** @type {[string, number][]} Settings, and the most seconds allowed. */
const CASES = [
  ["family=werner&effort=quick", 5],
  ["family=g1&effort=quick", 5],
  ["family=general&kernels=4&effort=quick", 30],
  ["family=g2&paths=3&effort=full", 300],
  ["family=general&kernels=4&effort=full", 300],
  ["family=general&kernels=2&effort=full", 300],
  ["family=general&kernels=1&effort=full", 300],
];

/**
 * @param {import("./lab.js").Page} page
 * @returns {Promise<import("./lab.js").Row[]>}
 */
export async function benchObservables(page) {
  const rows = [];
  for (const [settings, limit] of CASES) {
    const { seconds, score } = await timeRun(page, `study=observables&device=cpu&${settings}`);
    const accuracy = (100 * Number(score?.accuracy)).toFixed(2);
    rows.push({ work: `\`${settings}\`, to ${accuracy}%`, lab: seconds, unit: "s", limit });
  }
  const megabytes = (await callEngine(page, "peakBytes", [], "neural")) / 1e6;
  return [...rows, { work: "The worker's peak memory", lab: megabytes, unit: "MB", limit: 500 }];
}
