// The entanglement of regions, in the browser on one worker, beside Stim and qulacs on one core.

import { best, python, timeRun } from "./lab.js";

/** @type {[number, number, number, number][]} L, p, the circuits that the lab runs, and the target ratio. */
const CLIFFORD = [
  [64, 0.05, 2000, 5],
  [64, 0.16, 2000, 10],
  [64, 0.3, 2000, 10],
  [256, 0.05, 40, 5],
  [256, 0.16, 40, 10],
  [256, 0.3, 40, 10],
  [1024, 0.05, 2, 5],
  [1024, 0.16, 3, 50],
  [1024, 0.3, 3, 10],
];

/** @param {(string | number)[]} args */
const peerMilliseconds = (...args) => 1000 * python("benches/entanglement.py", ...args.map(String));

/** @param {import("./lab.js").Page} page */
export async function benchEntanglement(page) {
  /** @param {string} settings @param {number} circuits */
  const milliseconds = async (settings, circuits) => {
    const link = `study=entanglement&${settings}&circuits=${circuits}`;
    return (1000 * (await best(async () => (await timeRun(page, link)).seconds))) / circuits;
  };
  /** @type {import("./lab.js").Row[]} */
  const rows = [];
  /** @param {string} work @param {number} lab @param {number} peer @param {string} peerName @param {number} target */
  const compare = (work, lab, peer, peerName, target) =>
    rows.push({ work, lab, peer, peerName, unit: "ms per circuit", ratio: peer / lab, target });
  for (const [width, rate, circuits, target] of CLIFFORD) {
    const work = `L=${width}&p=${rate}`;
    compare(work, await milliseconds(work, circuits), peerMilliseconds("stim", width, rate), "Stim", target);
  }
  const haar = "gates=haar&L=16&p=0.17&times=1";
  compare(haar, await milliseconds(haar, 40), peerMilliseconds("qulacs", 16, 0.17), "qulacs and NumPy", 5);

  const perGate = async (/** @type {number} */ width, /** @type {number} */ circuits) =>
    (await milliseconds(`L=${width}&p=0.16`, circuits)) / (2 * width * width);
  const [short, long] = [await perGate(512, 10), await perGate(8192, 1)];
  rows.push({ work: "A gate at L = 8,192", lab: 1e6 * long, unit: "ns" });
  rows.push({ work: "That against L = 512", lab: long / short, unit: "times", limit: 2 });
  return rows;
}
