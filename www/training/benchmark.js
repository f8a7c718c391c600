// Measures training on this machine's CPU and through WebGPU, and gives the result as text to share.

import { findAdapter } from "../engine/adapter.js";
import { callEngine, onPool } from "../engine/pool.js";
import { describe } from "../lab.js";
import { h } from "../ui/dom.js";
import { copyButton, explainer, notice } from "../ui/screen.js";
import { dataTable } from "../ui/table.js";

/** @import { Row } from "../engine/types.js" */

const SECONDS_EACH = 1;
const COLUMNS = { description: "Network", cpu: "CPU", gpu: "WebGPU", ratio: "WebGPU ÷ CPU" };
const CAPTION = "Training samples per second, on one worker";

const rounded = (/** @type {number} */ value) => Number(value.toPrecision(3));

/** @param {Row[]} rows @param {string} adapter */
async function asText(rows, adapter) {
  const line = (/** @type {Row} */ row) =>
    `| ${Object.keys(COLUMNS)
      .map((name) => row[name] ?? "–")
      .join(" | ")} |`;
  const rule = `|${" --- |".repeat(Object.keys(COLUMNS).length)}`;
  const header = [`entlab ${(await describe()).engine}. ${CAPTION}.`, navigator.userAgent, adapter];
  return [...header, "", line(COLUMNS), rule, ...rows.map(line)].join("\n");
}

/** A sentence on the WebGPU adapter; nothing if there is none. */
async function describeAdapter() {
  const info = (await findAdapter())?.info;
  if (!info) return undefined;
  const name = [info.vendor, info.architecture, info.description].filter(Boolean).join(" ");
  const caveat = info.isFallbackAdapter
    ? " It is emulated in software, so its speed says nothing of a real GPU."
    : "";
  return `WebGPU adapter: ${name || "unnamed"}.${caveat}`;
}

/** @param {AbortSignal} signal Ends a measurement when the screen is left. */
export function benchmarkPanel(signal) {
  /** @type {Row[]} */
  let rows = [];
  let adapter = "";
  /** @type {AbortController | undefined} */
  let running;
  const button = h("button", { onclick: () => (running ? running.abort() : run()) }, "Measure");
  const copy = copyButton("Copy result", () => asText(rows, adapter));
  const output = h("div", { class: "slot" });
  const status = h("span", { role: "status", class: "muted" });
  copy.disabled = true;
  signal.addEventListener("abort", () => running?.abort());

  const show = () =>
    output.replaceChildren(dataTable(rows, { caption: CAPTION, columns: COLUMNS }), notice(adapter));

  /** @param {AbortSignal} signal */
  async function measure(signal) {
    const found = await describeAdapter();
    adapter = found ?? "This browser offers no WebGPU, so the lab trains on the CPU.";
    rows = await callEngine("trainingWorkloads", [], { bundle: "neural" });
    show();
    for (const device of found ? ["cpu", "gpu"] : ["cpu"]) {
      for (const row of rows) {
        const args = [row.name, device === "gpu", SECONDS_EACH];
        const bundle = device === "gpu" ? "gpu" : "neural";
        row[device] = rounded((await onPool("trainingSpeed", args, { bundle, signal }, 1)).samplesPerSecond);
        if (row.gpu) row.ratio = rounded(row.gpu / row.cpu);
        copy.disabled = false;
        show();
      }
    }
  }

  async function run() {
    const { signal } = (running = new AbortController());
    [button.textContent, status.textContent, copy.disabled] = ["Stop", "Measuring…", true];
    try {
      await measure(signal);
      status.textContent = "Done.";
    } catch (/** @type {any} */ error) {
      status.textContent = signal.aborted ? "Stopped." : "The measurement failed.";
      if (!signal.aborted) output.append(notice(error.message, "error"));
    }
    [button.textContent, running] = ["Measure", undefined];
  }

  return explainer(
    "How fast does this machine train?",
    "Trains four networks for about a second each, on the CPU and then through WebGPU. Let any run finish first. " +
      "The result stays here unless you copy it.",
    h("div", { class: "stack" }, h("div", { class: "row" }, button, copy, status), output),
  );
}
