// Training, in the browser on one worker, beside TensorFlow.js in the same browser and PyTorch on one thread.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { best, callEngine, inPage, timeRun } from "../lab.js";

/** @import { Page, Row } from "../lab.js" */

const COMPARED = ["cnn-10x20", "mlp-wide", "cnn-cone"];
const BACKENDS = ["cpu", "wasm", "webgl"];
const SECONDS = 0.7;
const DECODERS = "gates=haar&L=8&T=4&p=0.3&shots=5000&circuits=100";
const FIGURE_3A = { L: 32, T: 10, p: [0.1, 0.3], shots: 500, circuits: 1000 };
/** The circuits at each p that the peer is timed on. */
const FIGURE_3A_SUBSET = 20;

/** @param {string} work @param {object} input */
function pytorch(work, input) {
  const [python, script] = [`${process.env.ENTLAB_TOOLS}/peers/bin/python`, "benches/training/peers.py"];
  const options = { input: JSON.stringify(input), encoding: /** @type {const} */ ("utf8") };
  return JSON.parse(execFileSync(python, ["-W", "ignore", script, work], options));
}

/** @param {Page} page @param {{ name: string, description: string, weights: number }} workload @returns {Promise<Row[]>} */
async function throughput(page, workload) {
  const work = { ...workload, seconds: SECONDS, repeats: 3 };
  const speed = async () =>
    (await callEngine(page, "trainingSpeed", [work.name, false, SECONDS], "neural")).samplesPerSecond;
  const lab = 1 / (await best(async () => 1 / (await speed())));
  const torch = pytorch("speed", work);
  const backends = [];
  for (const backend of BACKENDS.flatMap((name) => Array(work.repeats).fill(name)))
    backends.push(await inPage(page, "/benches/training/tfjs.js", "speed", backend, work));
  const [tfjs] = backends.filter(Boolean).sort((a, b) => b.samplesPerSecond - a.samplesPerSecond);
  /** @param {{ samplesPerSecond: number, weights: number }} measured @param {string} peerName @param {number} target */
  const row = ({ samplesPerSecond: peer, weights }, peerName, target) => {
    assert.equal(weights, work.weights, `${peerName} built another network`);
    return {
      work: `Training: ${work.description}`,
      lab,
      unit: "samples/s",
      peer,
      peerName,
      ratio: lab / peer,
      target,
    };
  };
  return [row(tfjs, `TensorFlow.js, ${tfjs.backend}`, 8), row(torch, "PyTorch", 0.5)];
}

/** Both train on the same shots, stop by validation and are scored on the same held-out shots. @param {Page} page */
async function decoders(page) {
  /** @type {{ seconds: number, circuits: { loss: number }[] }} */
  const lab = await callEngine(
    page,
    "timeDecoding",
    [`study=circuit&${DECODERS}&decoder=mlp&device=cpu`],
    "neural",
  );
  const peer = pytorch("decoders", lab);
  const loss = lab.circuits.reduce((sum, circuit) => sum + circuit.loss, 0) / lab.circuits.length;
  const [peerName, ratio] = ["PyTorch loop", peer.seconds / lab.seconds];
  return [
    {
      work: `mlp decoders: ${DECODERS}`,
      lab: lab.seconds,
      unit: "s",
      peer: peer.seconds,
      peerName,
      ratio,
      target: 2,
    },
    {
      work: "Their mean held-out loss",
      lab: loss,
      unit: "bits",
      peer: peer.loss,
      peerName,
      limit: peer.loss,
    },
  ];
}

/** This compares two methods, `parity` and the paper's CNN, more than two programs. @param {Page} page */
async function figure3a(page) {
  const settings = `study=entropy&${Object.entries(FIGURE_3A)
    .map((pair) => pair.join("="))
    .join("&")}`;
  const { tables } = await inPage(page, "/www/lab.js", "run", settings);
  const lab = (await timeRun(page, settings)).seconds;
  /** @type {Record<string, number>[]} */
  const last = tables.entropy.filter((/** @type {{ t: number }} */ row) => row.t === FIGURE_3A.T);
  const pure = (/** @type {string} */ column) => last.reduce((sum, row) => sum + 1 - row[column], 0);
  const share = pure("learned") / pure("exact");
  const { seconds, learned } = pytorch("figure", { ...FIGURE_3A, circuits: FIGURE_3A_SUBSET });
  const peer = (seconds * FIGURE_3A.circuits) / FIGURE_3A_SUBSET;
  const peerName = `the paper's CNN in PyTorch, from ${FIGURE_3A_SUBSET} circuits at each p`;
  return [
    {
      work: "S_Q(t) of Fig. 3a, learned by parity",
      lab,
      unit: "s",
      peer,
      peerName,
      ratio: peer / lab,
      target: 100,
    },
    {
      work: "Its purified circuits that were learned",
      lab: 100 * share,
      unit: "%",
      peer: 100 * learned,
      peerName,
      ratio: share / learned,
      target: 1,
    },
  ];
}

/** @param {Page} page @returns {Promise<Row[]>} */
export async function benchTraining(page) {
  execFileSync("benches/training/setup", { stdio: ["ignore", process.stderr, "inherit"] });
  /** @type {Parameters<typeof throughput>[1][]} */
  const workloads = await callEngine(page, "trainingWorkloads", [], "neural");
  const rows = [];
  for (const workload of workloads.filter(({ name }) => COMPARED.includes(name))) {
    rows.push(...(await throughput(page, workload)));
  }
  return [...rows, ...(await decoders(page)), ...(await figure3a(page))];
}
