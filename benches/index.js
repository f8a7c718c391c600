// Runs the benchmarks and prints their tables as Markdown. Arguments name the suites to run; none means all.

import { chromium } from "@playwright/test";
import { spawn } from "node:child_process";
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

/** @type {Record<string, () => Promise<import("./lab.js").Row[]>>} */
const SUITES = {
  simulators: async () => (await import("./simulators.js")).benchSimulators(await fresh()),
  scaling: async () => (await import("./scaling.js")).benchScaling(await fresh()),
  training: async () => (await import("./training/index.js")).benchTraining(await fresh()),
  page: async () => (await import("./page.js")).benchPage(browser, baseURL),
  studies: async () => (await import("./studies.js")).benchStudies(await fresh()),
};

/** @param {number | undefined} value */
const digits = (value) => value?.toLocaleString("en", { maximumSignificantDigits: 3 }) ?? "";

/** @param {import("./lab.js").Row} row */
function line({ work, lab, unit, peer, peerName, ratio, target, limit }) {
  const missed = (target && Number(ratio) < target) || (limit && lab > limit);
  const goal =
    (target ? `≥ ${digits(target)}` : limit ? `≤ ${digits(limit)}` : "") + (missed ? ", **missed**" : "");
  return `| ${work} | ${digits(lab)} ${unit} | ${peerName ? `${digits(peer)} (${peerName})` : ""} | ${digits(ratio)} | ${goal} |`;
}

try {
  while (!(await fetch(baseURL).catch(() => false))) await sleep(100);
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Chromium ${browser.version()}`);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)) {
    const rows = await SUITES[name]();
    console.log(`\n### ${name}\n\n| work | lab | peer | ratio | goal |\n| --- | --- | --- | --- | --- |`);
    console.log(rows.map(line).join("\n"));
    await Promise.all(browser.contexts().map((context) => context.close()));
  }
} finally {
  server.kill();
  await browser.close();
}
