// How time and memory grow with workers and circuits, and what the page downloads.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { best, callEngine, timeRun } from "./lab.js";

const FIGURE_3A = "study=entropy&L=32&T=10&p=0.1,0.3&shots=500";
const QUICK_CROSSING = "study=critical&circuits=5000&decoder=none";
const SHARP_CROSSING = "study=critical&L=12,16,24,32&p=0.13,0.14,0.15,0.16,0.17,0.18,0.19&circuits=3000";

/** @param {string} bundle */
function gzippedKilobytes(bundle) {
  const sizes = ["entlab.js", "entlab_bg.wasm"].map(
    (name) => gzipSync(readFileSync(`www/pkg/${bundle}/${name}`)).length,
  );
  return (sizes[0] + sizes[1]) / 1000;
}

/**
 * @param {import("./lab.js").Page} page
 * @returns {Promise<import("./lab.js").Row[]>}
 */
export async function benchScaling(page) {
  const seconds = (/** @type {number} */ circuits, workers = 1) =>
    best(async () => (await timeRun(page, `${FIGURE_3A}&circuits=${circuits}`, workers)).seconds);
  const small = await seconds(1_000);
  const smallPeak = await callEngine(page, "peakBytes");
  const large = await seconds(10_000);
  const largePeak = await callEngine(page, "peakBytes");
  const speedUp = large / (await seconds(10_000, 2));
  const crossing = (await timeRun(page, SHARP_CROSSING, 2)).seconds;
  const tripartite = (await timeRun(page, "study=critical&protocol=tripartite", 2)).seconds;
  const opening = (await timeRun(page, QUICK_CROSSING, 1)).seconds;
  return [
    { work: "The crossing that the Critical point screen opens on", lab: opening, unit: "s", limit: 2 },
    { work: "The sharp crossing to L = 32, on two workers", lab: crossing, unit: "s", limit: 60 },
    { work: "The crossing of I3 to L = 256, on two workers", lab: tripartite, unit: "s", limit: 60 },
    { work: "Learned S_Q(t) at the size of Fig. 3a", lab: small, unit: "s", limit: 2 },
    { work: "Ten times the circuits: time", lab: large / small, unit: "times", limit: 11 },
    { work: "Ten times the circuits: memory", lab: largePeak / smallPeak, unit: "times", limit: 1 },
    { work: "Two workers against one", lab: speedUp, unit: "times", ratio: speedUp, target: 1.7 },
    { work: "Core bundle, gzipped", lab: gzippedKilobytes("core"), unit: "KB", limit: 500 },
    { work: "Bundle of the other studies, gzipped", lab: gzippedKilobytes("studies"), unit: "KB" },
    { work: "Networks on the CPU, gzipped", lab: gzippedKilobytes("neural"), unit: "KB", limit: 1_000 },
    ...["files", "neural-files", "gpu"].map((name) => ({
      work: `Bundle ${name}, gzipped`,
      lab: gzippedKilobytes(name),
      unit: "KB",
    })),
  ];
}
