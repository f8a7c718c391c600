// Runs the benchmarks and prints their tables as Markdown. Arguments name the suites to run; none means all.

import { chromium } from "@playwright/test";
import { execFileSync, spawn } from "node:child_process";
import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import config from "../playwright.config.js";
import { quietPage } from "./lab.js";

const baseURL = String(config.use?.baseURL);
const browser = await chromium.launch(config.use?.launchOptions);
const server = spawn("python3", ["-m", "http.server", "--bind", "127.0.0.1", new URL(baseURL).port], {
  stdio: "ignore",
});
const fresh = () => quietPage(browser, baseURL);

/** @type {Record<string, () => Promise<any[]>>} */
const SUITES = {
  simulators: async () => (await import("./simulators.js")).benchSimulators(await fresh()),
  entanglement: async () => (await import("./entanglement.js")).benchEntanglement(await fresh()),
  scaling: async () => (await import("./scaling.js")).benchScaling(await fresh()),
  files: async () => (await import("./files.js")).benchFiles(await fresh()),
  training: async () => (await import("./training/index.js")).benchTraining(await fresh()),
  observables: async () => (await import("./observables.js")).benchObservables(await fresh()),
  page: async () => (await import("./page.js")).benchPage(browser, baseURL),
  python: async () => JSON.parse(execFileSync("python3", ["benches/python.py"], { encoding: "utf8" })),
  growth: async () => (await import("./studies.js")).benchGrowth(),
  editing: async () => (await import("./editing.js")).benchEditing(browser, baseURL),
  studies: async () => (await import("./studies.js")).benchStudies(fresh),
};

/** @param {number | string | undefined} value */
const cell = (value) => value?.toLocaleString("en", { maximumSignificantDigits: 3 }) ?? "";

/** A measurement beside its peer and its goal. @param {import("./lab.js").Row} row */
function judged({ work, lab, unit, peer, peerName, ratio, target, limit }) {
  const missed = (target && Number(ratio) < target) || (limit && lab > limit);
  const goal =
    (target ? `≥ ${cell(target)}` : limit ? `≤ ${cell(limit)}` : "") + (missed ? ", **missed**" : "");
  return { work, lab: `${cell(lab)} ${unit}`, peer: peerName && `${cell(peer)} (${peerName})`, ratio, goal };
}

/** @param {Record<string, number | string | undefined>[]} rows */
function markdown(rows) {
  const names = Object.keys(rows[0]);
  const lines = [names, names.map(() => "---"), ...rows.map((row) => names.map((name) => cell(row[name])))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

try {
  while (!(await fetch(baseURL).catch(() => false))) await sleep(100);
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Chromium ${browser.version()}`);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)) {
    const rows = await SUITES[name]();
    console.log(`\n### ${name}\n\n${markdown(rows.map((row) => ("lab" in row ? judged(row) : row)))}`);
    await Promise.all(browser.contexts().map((context) => context.close()));
  }
} finally {
  server.kill();
  await browser.close();
}
