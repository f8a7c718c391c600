// Runs an exercise's experiments for one student, and finds the answers in their reports.

import { readCircuit } from "../circuit/model.js";
import { callEngine } from "../engine/pool.js";
import { plan, run } from "../lab.js";
import { errorAt } from "./format.js";
import { evaluate, isMet } from "./query.js";

/** @import { Report } from "../engine/types.js" */
/** @import { Part } from "./format.js" */

const MOST_SEEDS = 1000;
/** The search for a seed starts unasked, so each try must be quick. */
const MOST_SECONDS_PER_SEED = 0.02;

/** @typedef {Record<string, string>} Settings */

/** @param {string} text A settings string, or a whole link. @returns {Promise<Settings>} */
async function readSettings(text) {
  return Object.fromEntries(await callEngine("readLink", [text, false]));
}

/** @param {Settings} settings */
export const settingsText = (settings) =>
  Object.entries(settings)
    .map((pair) => pair.map(encodeURIComponent).join("="))
    .join("&");

/**
 * Names the line of the exercise in whatever goes wrong.
 * @template T
 * @param {Part} part
 * @param {() => Promise<T>} work
 */
async function blaming(part, work) {
  try {
    return await work();
  } catch (error) {
    const { kind = "refused", name, message } = /** @type {any} */ (error);
    throw kind === "refused" && name !== "AbortError" ? errorAt(part.line, message) : error;
  }
}

export class Solver {
  /** @type {Map<Part, Settings>} */
  #settled = new Map();

  /**
   * @param {number | undefined} seed The student's own, if they have one.
   * @param {AbortSignal} signal
   * @param {Map<string, Report>} reports Finished ones by their links, which are not run again.
   */
  constructor(seed, signal, reports = new Map()) {
    this.seed = seed;
    this.signal = signal;
    this.reports = reports;
  }

  /** @param {Part} part */
  isPersonal(part) {
    return this.seed !== undefined && part.seed !== "shared";
  }

  /**
   * The settings of a [run] or [decode], with the first seed from the student's on that meets its requirements.
   * @param {Part} part
   */
  async settings(part) {
    const settings = this.#settled.get(part) ?? (await blaming(part, () => this.#findSettings(part)));
    this.#settled.set(part, settings);
    return settings;
  }

  /** @param {Part} part @returns {Promise<Settings>} */
  async #findSettings(part) {
    const stated = await readSettings(part.settings ?? "");
    const summary = await plan(settingsText(stated));
    stated.study = summary.settings.study;
    const unknown = part.controls?.find((name) => !(name in summary.settings));
    if (unknown) {
      const known = Object.keys(summary.settings).filter((name) => name !== "study");
      throw new Error(`“controls:” names “${unknown}”, but this study's settings are: ${known.join(", ")}.`);
    }
    if (!("seed" in summary.settings)) return stated;
    const first = this.isPersonal(part) ? this.seed : summary.settings.seed;
    if (part.require.length === 0) return { ...stated, seed: String(first) };
    if (summary.neural || summary.seconds > MOST_SECONDS_PER_SEED) {
      throw new Error("“require:” tries many seeds, so it needs a smaller experiment, with no network.");
    }
    for (let seed = first; seed < first + MOST_SEEDS; seed++) {
      const settings = { ...stated, seed: String(seed) };
      const report = await run(settingsText(settings), { signal: this.signal });
      if (part.require.every((requirement) => isMet(requirement, report))) return settings;
    }
    throw new Error(`none of ${MOST_SEEDS} seeds meets every “require:”.`);
  }

  /** @param {Settings} settings */
  async report(settings) {
    const { link } = await plan(settingsText(settings));
    const report = this.reports.get(link) ?? (await run(link, { signal: this.signal }));
    this.reports.set(link, report);
    return report;
  }

  /**
   * From the exercise's settings, wherever the student has left the sliders.
   * @param {Part} question
   * @returns {Promise<{ value: import("./query.js").Value, link?: string }>}
   */
  async answer(question) {
    const { answer = { literal: "" }, run } = question;
    if ("literal" in answer) return { value: answer.literal };
    const base = run && (await this.settings(run));
    return blaming(question, async () => {
      const report = await this.report({ ...base, ...(await readSettings(question.settings ?? "")) });
      const value = evaluate(answer, report);
      if (value === undefined) throw new Error(`the answer has no value with seed ${report.settings.seed}.`);
      return { value, link: report.link };
    });
  }

  /** The circuit of a [decode]. @param {Part} game */
  async circuit(game) {
    const settings = await this.settings(game);
    return blaming(game, async () => {
      const { settings: planned, seconds, neural } = await plan(settingsText(settings));
      if (planned.study !== "circuit" || neural || seconds > MOST_SECONDS_PER_SEED) {
        throw new Error("[decode] needs a small circuit, with study=circuit and no decoder.");
      }
      const report = await this.report(settings);
      const circuit = readCircuit(report);
      if (!circuit?.purification || circuit.isNoisy) {
        throw new Error(
          "[decode] needs a noiseless Clifford circuit that purifies. Add “require: purification_time in circuit from 1 to 4”.",
        );
      }
      return { circuit, purification: circuit.purification, link: report.link };
    });
  }
}
