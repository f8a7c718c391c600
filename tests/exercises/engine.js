// The engine for a script: the page's own bundles, in this process. Reports are cached on disk.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

/** Quicker runs are not worth a file. */
const WORTH_CACHING_SECONDS = 0.02;

const digest = (content) => createHash("sha256").update(content).digest("hex").slice(0, 20);
const wasmOf = (bundle) => `www/pkg/${bundle}/entlab_bg.wasm`;

// A unit posts its live news as a worker would. Nobody listens here.
globalThis.postMessage = () => {};

async function load(bundle) {
  const module = await import(`../../www/pkg/${bundle}/entlab.js`);
  module.initSync({ module: readFileSync(wasmOf(bundle)) });
  return module;
}

async function runInBundle(bundle, link) {
  const plan = new bundle.Plan(link, []);
  const tallies = [];
  for (let unit = 0; unit < JSON.parse(plan.summary()).units; unit++)
    tallies.push(JSON.parse(await plan.runUnit(unit, 0, new AbortController().signal)));
  const report = plan.report(tallies, true);
  plan.free();
  return report;
}

/** @param native The command line, for all but the quickest runs. It is quicker, and its networks only resemble the page's. */
export async function scriptEngine(native) {
  const studies = await load("studies");
  const nameFor = (link, trains) =>
    trains ? "neural" : JSON.parse(studies.bundleFor(link)).replace("core", "studies");
  const loaded = { studies };
  const bundleFor = (link, trains, name = nameFor(link, trains)) => (loaded[name] ??= load(name));
  const folders = new Map();
  const cacheOf = (program) => {
    if (!folders.has(program))
      folders.set(program, `target/exercise-reports/${digest(readFileSync(program))}`);
    mkdirSync(folders.get(program), { recursive: true });
    return folders.get(program);
  };

  const call = (name, ...args) => JSON.parse(studies[name](...args));
  const writeLink = (settings) => call("writeLink", JSON.stringify(Object.entries(settings)));

  async function plan(settings) {
    const link = typeof settings === "string" ? settings : writeLink(settings);
    const planned = new (await bundleFor(link)).Plan(link, []);
    const summary = JSON.parse(planned.summary());
    planned.free();
    return summary;
  }

  async function compute({ link, neural: isNeural }) {
    if (native) return execFileSync(native, ["run", link, "--threads", "1"], { maxBuffer: 1e9 });
    return runInBundle(await bundleFor(link, isNeural), link);
  }

  async function run(settings) {
    const summary = await plan(settings);
    if (!summary.neural && summary.seconds < WORTH_CACHING_SECONDS)
      return JSON.parse(await runInBundle(await bundleFor(summary.link), summary.link));
    const file = `${cacheOf(native ?? wasmOf(nameFor(summary.link, summary.neural)))}/${digest(summary.link)}.json`;
    if (!existsSync(file)) writeFileSync(file, await compute(summary));
    return JSON.parse(readFileSync(file));
  }

  return {
    plan,
    run,
    call,
    writeLink,
    readLink: (link) => Object.fromEntries(call("readLink", link, false)),
    figures: async (report) => call("figures", JSON.stringify(report)),
  };
}
