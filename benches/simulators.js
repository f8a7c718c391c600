// The simulators, in the browser on one worker, beside Stim and Qiskit Aer on one core.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PROGRAM, best, callEngine, commandLine, python, timeRun } from "./lab.js";

const PEERS = {
  purification: "Stim, given whole circuits",
  clifford: "Stim",
  haar: "Qiskit Aer",
};
/** Stim finds purification times for so many of the first circuits. */
const STIM_CIRCUITS = 200;
const NOISE = "readout=0.01&depolarize=0.01";

/** @type {[keyof PEERS, string, number, number?][]} The work, its settings, how many circuits, and the target ratio. */
const CASES = [
  ["purification", "L=16&T=10&p=0.16", 400_000, 200],
  ["purification", "L=256&T=10&p=0.16", 4_000],
  ["clifford", "L=64&T=10&p=0.16&shots=5000", 40, 2],
  ["clifford", "L=256&T=10&p=0.16&shots=5000", 10],
  ["clifford", `L=64&T=10&p=0.16&shots=5000&${NOISE}`, 40, 2],
  ["clifford", `L=256&T=10&p=0.16&shots=5000&${NOISE}`, 10],
  ["haar", "gates=haar&L=8&T=8&p=0.1&shots=5000", 8, 20],
  ["haar", "gates=haar&L=8&T=8&p=0.3&shots=5000", 4, 20],
  ["haar", "gates=haar&L=16&T=8&p=0.1&shots=50", 2],
];

/**
 * @param {string} work
 * @param {string} settings
 */
function peerSeconds(work, settings) {
  const folder = mkdtempSync(join(tmpdir(), "entlab-"));
  try {
    commandLine(settings, "--out", folder);
    if (work === "purification")
      execFileSync(PROGRAM, ["export", settings, "--out", join(folder, "ensemble.zip")]);
    return python("benches/peers.py", work, folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** @param {import("./lab.js").Page} page */
export async function benchSimulators(page) {
  /** @type {import("./lab.js").Row[]} */
  const rows = [];
  for (const [work, settings, circuits, target] of CASES) {
    const isTimes = work === "purification";
    const link = (/** @type {number} */ count) =>
      `${isTimes ? "study=entropy&decoder=none" : "study=circuit"}&${settings}&circuits=${count}`;
    const seconds = await best(async () =>
      isTimes
        ? (await timeRun(page, link(circuits))).seconds
        : callEngine(page, "timeSampling", [link(circuits)]),
    );
    const lab = (1000 * seconds) / circuits;
    const peer = 1000 * peerSeconds(work, link(isTimes ? STIM_CIRCUITS : circuits));
    const name = `${isTimes ? "Purification time" : "Shots"}: ${settings}`;
    rows.push({
      work: name,
      lab,
      peer,
      peerName: PEERS[work],
      unit: "ms per circuit",
      ratio: peer / lab,
      target,
    });
  }
  const large = "gates=haar&L=16&T=8&p=0.1&shots=5000";
  rows.push({
    work: `Shots: ${large}`,
    lab: await callEngine(page, "timeSampling", [`study=circuit&${large}`]),
    unit: "s per circuit",
  });
  rows.push({
    work: "The worker's peak memory over all of these",
    lab: (await callEngine(page, "peakBytes")) / 1e6,
    unit: "MB",
  });
  return rows;
}
