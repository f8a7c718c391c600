// Times the lab's three interfaces from Node.

import { execFileSync } from "node:child_process";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{ work: string, lab: number, unit: string, peer?: number, peerName?: string, ratio?: number, target?: number, limit?: number }} Row */

export const PROGRAM = "target/release/entlab";

/**
 * A page with the lab's origin and nothing running in it.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} baseURL
 */
export async function quietPage(browser, baseURL) {
  const page = await browser.newPage();
  await page.route(baseURL, (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
  await page.goto(baseURL);
  return page;
}

/**
 * The seconds that `run` takes, and those that the lab estimated for one worker.
 * @param {Page} page
 * @param {string} settings
 * @param {number} workers
 * @param {{ name: string, text: string }[]} data
 * @returns {Promise<{ seconds: number, estimate: number, score?: { accuracy: number } }>}
 */
export function timeRun(page, settings, workers = 1, data = []) {
  return page.evaluate(
    async ({ settings, workers, data, module }) => {
      const { run, plan } = await import(module);
      const estimate = (await plan(settings, { data })).seconds;
      const started = performance.now();
      const { tables } = await run(settings, { workers, data });
      return { seconds: (performance.now() - started) / 1000, estimate, score: tables.score?.[0] };
    },
    { settings, workers, data, module: "/www/lab.js" },
  );
}

/**
 * Calls a module's export in the page.
 * @param {Page} page @param {string} module @param {string} name @param {unknown[]} args
 */
export function inPage(page, module, name, ...args) {
  const call = { module, name, args };
  // As text, large results cross far sooner.
  return page
    .evaluate(
      async ({ module, name, args }) => JSON.stringify([await (await import(module))[name](...args)]),
      call,
    )
    .then((json) => JSON.parse(json)[0]);
}

/**
 * Calls an export of the engine on the worker that ran last.
 * @param {Page} page
 * @param {string} name
 * @param {unknown[]} args
 * @param {"core" | "neural"} bundle
 */
export function callEngine(page, name, args = [], bundle = "core") {
  return inPage(page, "/www/engine/pool.js", "onPool", name, args, { bundle }, 1);
}

/**
 * The least of three, which leaves out compilation and other programs' noise.
 * @param {() => Promise<number>} measure
 */
export async function best(measure) {
  return Math.min(await measure(), await measure(), await measure());
}

/**
 * Runs the command line, and returns its seconds.
 * @param {string[]} args
 */
export function commandLine(...args) {
  const started = performance.now();
  execFileSync(PROGRAM, ["run", ...args], { stdio: ["ignore", "ignore", "inherit"] });
  return (performance.now() - started) / 1000;
}

/**
 * Runs a peer's script on one thread, and returns the seconds that it prints.
 * @param {string[]} args
 */
export function python(...args) {
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  return Number(execFileSync("python3", args, { encoding: "utf8", env }));
}
