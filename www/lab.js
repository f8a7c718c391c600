// The lab for scripts: the same studies, settings and reports as the page and the command line.

import { bundleFor, compiled, trainerFor } from "./engine/bundles.js";
import { LabError } from "./engine/errors.js";
import { makeJob } from "./engine/jobs.js";
import { settingsText } from "./engine/links.js";
import { defaultWorkers, forget, callEngine, warmUp } from "./engine/pool.js";
import { Runner } from "./engine/runner.js";

/** @import { Settings } from "./engine/links.js" */
/** @import { RunOptions } from "./engine/runner.js" */
/** @import { Report, Summary } from "./engine/types.js" */

export { LabError, defaultWorkers };

const MOST_WORKERS = 64;

/**
 * Runs an experiment in web workers.
 * @param {Settings} settings
 * @param {RunOptions} options
 * @returns {Promise<Report>}
 */
export async function run(settings, options = {}) {
  const { workers = defaultWorkers, signal } = options;
  if (!Number.isInteger(workers) || workers < 1 || workers > MOST_WORKERS) {
    throw new LabError({
      kind: "refused",
      message: `workers must be a whole number from 1 to ${MOST_WORKERS}.`,
    });
  }
  warmUp();
  const job = await makeJob(settings, options.data);
  try {
    const summary = await callEngine("summary", [], { job });
    signal?.throwIfAborted();
    return await new Runner(job, summary, { ...options, workers }).run();
  } finally {
    forget(job);
  }
}

/**
 * Checks an experiment, fills in its defaults and estimates its time, without running it.
 * @param {Settings} settings
 * @param {Pick<RunOptions, "data">} options
 * @returns {Promise<Summary>}
 */
export async function plan(settings, { data } = {}) {
  const job = await makeJob(settings, data);
  return callEngine("summary", [], { job }).finally(() => forget(job));
}

/** The engine's version, and each study with its question, settings, ranges and presets. */
export function describe() {
  return callEngine("describe", []);
}

/**
 * A report's figures, as data.
 * @param {Report} report
 */
export async function figures(report) {
  return callEngine("figures", [JSON.stringify(report)], { bundle: await bundleFor("figures", report.link) });
}

/**
 * The circuits of an entropy study, or the design of a rehearsal, as a zip, to run elsewhere and bring back to the decode study.
 * @param {Settings} settings
 * @returns {Promise<import("./engine/types.js").DataFile>}
 */
export async function exportEnsemble(settings) {
  return callEngine("exportEnsemble", [await settingsText(settings)], { bundle: "files" });
}

/** Fetches the networks for this device ahead of their first use. */
export async function preloadNetworks() {
  await compiled("neural");
  await compiled(await trainerFor({ data: [] }, "auto"));
}
