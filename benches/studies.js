// Every study through the page, the JavaScript API and the command line, beside the lab's own time estimate.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { commandLine, timeRun } from "./lab.js";

/** For each study: settings at classroom size, the same with ten times the circuits, and some unlike any preset. */
const CASES = {
  circuit: [
    "",
    "circuits=10",
    "L=200&T=150&p=0.07&start=scrambled&decoder=parity",
    "L=32&T=64&edits=t3_q5.Z",
    "L=32&T=640&edits=t3_q5.Z",
  ],
  entropy: [
    "",
    "circuits=10000",
    "L=50,90&T=37&p=0.12,0.27&window=cone&circuits=700",
    "L=10&T=7&p=0.22&readout=0.02&circuits=60",
    "gates=haar&L=12&T=14&p=0.23&decoder=none&circuits=150",
    "gates=haar&L=6&T=5&p=0.2&circuits=8&shots=1500&device=cpu",
    "L=10&T=2&p=0.4&circuits=6&decoder=cnn&shots=300&device=cpu",
    "gates=haar&L=8&T=8&p=0.3&decoder=model&circuits=10",
    "gates=haar&L=8&T=8&p=0.3&decoder=model&circuits=100",
  ],
  entanglement: ["L=32,64&p=0.16&circuits=500", "L=32,64&p=0.16&circuits=5000"],
  witness: [""],
  complexity: ["", "circuits=200", "L=46&p=0.21&tp=3,7,9&window=full&circuits=60"],
  learnability: ["", "circuits=3000", "L=22&T=17&p=0.24&start=scrambled&circuits=900"],
  transfer: ["", "circuits=2000", "L=70&T=7&p=0.35&LB=6,10,18&circuits=1300"],
  critical: [
    "",
    "circuits=6000",
    "protocol=rate&L=16,48,80&reading=2&circuits=1500",
    "decoder=model&readout=0.005&depolarize=0.002&circuits=60",
    "decoder=model&readout=0.005&depolarize=0.002&circuits=600",
  ],
  observables: ["device=cpu", "family=general&kernels=2&paths=7&device=cpu"],
};

/**
 * For each study that reads files, some that the lab writes or ships.
 * @param {string} folder
 * @returns {[string, string, string][]} The study, what the file holds, and its path.
 */
function fileCases(folder) {
  /** @param {string} settings @param {string} name */
  const written = (settings, name) => {
    const out = mkdtempSync(join(folder, "run-"));
    commandLine(settings, "--out", out);
    return join(out, name);
  };
  const shots = (/** @type {number} */ count) =>
    written(`study=circuit&L=16&T=10&p=0.3&readout=0.01&shots=${count}`, "circuit0_shots.csv");
  const rates = Array.from({ length: 60 }, (_, index) => (100 + 2 * index) / 1000);
  const table = written(`study=critical&L=8,12,16,24&p=${rates}&decoder=none`, "scaling.csv");
  return [
    ["decode", "6,000 noisy shots", shots(2_000)],
    ["decode", "60,000", shots(20_000)],
    ["collapse", "21 points", "www/files/examples/scaling.csv"],
    ["collapse", "240", table],
    ["state", "16 counts", "www/files/examples/pairs.csv"],
  ];
}

/**
 * The seconds from opening a link, giving it any file and pressing Run if it asks, to the finished figures.
 * @param {import("./lab.js").Page} page
 * @param {string} settings
 * @param {string[]} paths
 */
async function throughPage(page, settings, paths) {
  // Locators wait in steps of up to half a second.
  const until = (/** @type {string} */ selector) =>
    page.waitForFunction((selector) => document.querySelector(selector), selector, { timeout: 0 });
  const address = new URL(`index.html#${settings}`, page.url()).href;
  const started = performance.now();
  await page.goto(address);
  for (const path of paths) {
    await until('[data-state="empty"]');
    await page.locator('input[type="file"]').first().setInputFiles(path);
  }
  await until('[data-state="ready"], [data-state="done"]');
  await page.evaluate(() => document.querySelector('[data-state="ready"] .run-bar button')?.click());
  await until('body:has([data-state="done"]):not(:has([aria-busy="true"]))');
  return (performance.now() - started) / 1000;
}

/**
 * @param {() => Promise<import("./lab.js").Page>} fresh
 */
export async function benchStudies(fresh) {
  const script = await fresh();
  // The first run of each bundle also fetches and compiles it.
  await timeRun(script, "study=entropy");
  await timeRun(script, "study=entropy&decoder=mlp&T=2&circuits=1&shots=50&device=cpu");
  /** @param {string} work @param {string} settings @param {string[]} paths */
  const measure = async (work, settings, paths = []) => {
    const data = paths.map((path) => ({ name: basename(path), text: readFileSync(path, "utf8") }));
    const { seconds, estimate } = await timeRun(script, settings, 1, data);
    const page = await fresh();
    return {
      work,
      "lab.js, one worker (s)": seconds,
      "estimate (s)": estimate,
      "page, from opening (s)": await throughPage(page, settings, paths).finally(() => page.close()),
      "command line (s)": commandLine(settings, ...paths.flatMap((path) => ["--data", path])),
    };
  };
  const rows = [];
  for (const [study, cases] of Object.entries(CASES)) {
    for (const settings of cases.map((own) => [`study=${study}`, own].filter(Boolean).join("&")))
      rows.push(await measure(`\`${settings}\``, settings));
  }
  const folder = mkdtempSync(join(tmpdir(), "entlab-"));
  try {
    for (const [study, holds, path] of fileCases(folder))
      rows.push(await measure(`\`study=${study}\`, ${holds}`, `study=${study}`, [path]));
  } finally {
    rmSync(folder, { recursive: true });
  }
  return rows;
}

/** The command line's CPU time at two sizes, for every study. */
export function benchGrowth() {
  const lines = execFileSync("python3", ["benches/growth.py"], { encoding: "utf8" }).trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}
