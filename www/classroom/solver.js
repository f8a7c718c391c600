// Runs an exercise's experiments for one student, and finds the answers in their reports.

import { isGiven, readCircuit } from "../circuit/model.js";
import { EXAMPLES, STREAK } from "./decoding.js";
import { rulesOf, shortestSolution } from "./edit-search.js";
import { errorAt, requireOffered } from "./format.js";
import { mayLackFigure } from "./outputs.js";
import { evaluate, isMet } from "./query.js";

/** @import { Report, Summary } from "../engine/types.js" */
/** @import { Solution } from "./edit-search.js" */
/** @import { Part } from "./format.js" */
/** @import { Requirement, Value } from "./query.js" */

/** The search for a seed starts unasked, so it tries many seeds only with a quick experiment. */
const SEARCH = { seeds: 1000, seconds: 0.02 };
/** A slower one, or a `require: … with`, is tried on the few seeds that get that far. */
const SLOW_SEARCH = { seeds: 10, seconds: 5 };
/** Edited circuits that are run over all the seeds that `fewest` tries. */
const MOST_EDITIONS = 10_000;

/**
 * @typedef {Record<string, string>} Settings
 *
 * @typedef {object} Engine The page's workers, or whatever a script has in their place.
 * @property {(link: string) => Settings} readLink
 * @property {(settings: Settings) => string} writeLink
 * @property {(name: string, ...args: unknown[]) => any} call An export of the core.
 * @property {(settings: Settings | string) => Promise<Summary>} plan
 * @property {(settings: Settings | string, options: { signal: AbortSignal }) => Promise<Report>} run
 * @property {(report: Report) => Promise<{ id: string }[]>} figures
 */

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
    const { kind = "refused", name, message, exerciseLine } = /** @type {any} */ (error);
    const isExercises = ["refused", "link-length"].includes(kind) && name !== "AbortError";
    throw isExercises && !exerciseLine ? errorAt(part.line, message) : error;
  }
}

export class Solver {
  /** Finished ones by their links, which are not run again. @type {Map<string, Report>} */
  reports = new Map();
  /** @type {Map<string, Promise<Report>>} */
  #running = new Map();
  /** @type {Map<Part, Promise<Settings>>} */
  #settled = new Map();
  /** By the line of each [edit], and the link that it starts from. @type {Map<string, Solution | undefined>} */
  #solutions = new Map();
  #editsTried = 0;
  #engine;
  #seed;
  #signal;

  /**
   * @param {Engine} engine
   * @param {number | undefined} seed The student's own, if they have one.
   * @param {AbortSignal} signal
   */
  constructor(engine, seed, signal) {
    this.#engine = engine;
    this.#seed = seed;
    this.#signal = signal;
  }

  /** @param {Part} part */
  isPersonal(part) {
    return this.#seed !== undefined && part.seed !== "shared";
  }

  /**
   * The settings of a [run], [decode] or [edit], with the first seed from the student's on that meets its requirements.
   * @param {Part} part
   */
  settings(part) {
    const settings = this.#settled.get(part) ?? blaming(part, () => this.#findSettings(part));
    this.#settled.set(part, settings);
    // A lost connection is worth another try, and a mistake in the exercise is not.
    settings.catch((error) => error.exerciseLine || this.#settled.delete(part));
    return settings;
  }

  /** @param {Part} part @returns {Promise<Settings>} */
  async #findSettings(part) {
    const stated = this.#engine.readLink(part.settings ?? "");
    if (part.circuit) stated.stim = part.circuit;
    const summary = await this.#engine.plan(stated).catch((error) => {
      throw part.circuit && error.setting === "stim" ? new Error(`in “circuit:”, ${error.message}`) : error;
    });
    stated.study = summary.settings.study;
    const unknown = part.controls?.find((name) => !(name in summary.settings));
    if (unknown) {
      const known = Object.keys(summary.settings).filter((name) => name !== "study");
      throw new Error(`“controls:” names “${unknown}”, but this study's settings are: ${known.join(", ")}.`);
    }
    if (!("seed" in summary.settings)) return stated;
    const first = this.isPersonal(part) ? this.#seed : summary.settings.seed;
    const isQuick = !summary.neural && summary.seconds <= SEARCH.seconds;
    const quick = part.require.filter(({ settings }) => isQuick && !settings);
    const slow = part.require.filter((requirement) => !quick.includes(requirement));

    if (part.kind === "edit") {
      if (stated.study !== "circuit" || !isQuick || summary.units > 1)
        throw new Error("[edit] needs one small circuit, with study=circuit and no network.");
      rulesOf(this.#engine, stated, part);
    }

    let [tried, candidates] = [0, 0];
    const mostEdits = this.#editsTried + MOST_EDITIONS;
    while (tried < SEARCH.seeds && candidates < SLOW_SEARCH.seeds) {
      const settings = { ...stated, seed: String(first + tried++) };
      if (!(await this.#meetsQuick(settings, quick))) continue;
      if (part.fewest && !(await this.#hasFewest(part, settings))) {
        // The seed changes nothing in a circuit that is written out.
        if (isGiven(stated.stim) || this.#editsTried > mostEdits)
          throw new Error(
            "no circuit was found whose shortest solution has as many edits as “fewest:” says.",
          );
        continue;
      }
      if (await this.#meetsSlow(settings, slow)) return settings;
      candidates++;
    }
    throw new Error(`none of ${tried} seeds meets every “require:”.`);
  }

  /** @param {Settings} settings @param {Requirement[]} requirements */
  async #meetsQuick(settings, requirements) {
    if (requirements.length === 0) return true;
    const report = await this.#engine.run(settings, { signal: this.#signal });
    return requirements.every((requirement) => isMet(requirement, report));
  }

  /** @param {Settings} settings @param {Requirement[]} requirements */
  async #meetsSlow(settings, requirements) {
    for (const requirement of requirements) {
      const { link, seconds } = await this.#planChanged(settings, requirement.settings);
      if (seconds > SLOW_SEARCH.seconds)
        throw new Error(
          `“require:” runs unasked, so its experiment may take ${SLOW_SEARCH.seconds} seconds at most.`,
        );
      if (!isMet(requirement, await this.report(link))) return false;
    }
    return true;
  }

  /** @param {Part} edit @param {Settings} start */
  async #hasFewest(edit, start) {
    const found = await this.solution(edit, start);
    return found !== undefined && found.count >= (edit.fewest?.least ?? 0);
  }

  /** @param {Part} edit @param {Settings} settings With the edits. */
  meetsGoal(edit, settings) {
    const [direct, changed] = [false, true].map((has) =>
      edit.goal.filter((goal) => Boolean(goal.settings) === has),
    );
    return blaming(
      edit,
      async () => (await this.#meetsQuick(settings, direct)) && this.#meetsSlow(settings, changed),
    );
  }

  /** One of the shortest, if the search finds any. @param {Part} edit @param {Settings} start */
  async solution(edit, start) {
    const key = `${edit.line} ${this.#engine.writeLink(start)}`;
    const works = (/** @type {string} */ edits) => {
      this.#editsTried++;
      return this.meetsGoal(edit, { ...start, edits });
    };
    if (!this.#solutions.has(key))
      this.#solutions.set(key, await blaming(edit, () => shortestSolution(this.#engine, edit, start, works)));
    return this.#solutions.get(key);
  }

  /** Where an [edit] starts if the lab's own solutions are used for those before it. @param {Part} edit @returns {Promise<Settings | undefined>} */
  async ownStart(edit) {
    if (!edit.previous) return this.settings(edit);
    const before = await this.ownStart(edit.previous);
    const found = before && (await this.solution(edit.previous, before));
    return found && { ...before, edits: found.edits };
  }

  /** @param {Settings} settings @param {string} changes */
  async #planChanged(settings, changes = "") {
    return this.#engine.plan({ ...settings, ...this.#engine.readLink(changes) });
  }

  /**
   * The experiment that a part starts with, or is marked against, wherever the student has left the sliders.
   * @param {Part} part
   * @returns {Promise<Summary | undefined>} Nothing if it has none.
   */
  async plan(part) {
    if (part.kind === "run" || part.kind === "decode") return this.#engine.plan(await this.settings(part));
    if (!part.run || !part.answer || "literal" in part.answer) return undefined;
    const base = await this.settings(part.run);
    return blaming(part, () => this.#planChanged(base, part.settings));
  }

  /** @param {Settings | string} settings */
  async report(settings) {
    const { link } = await this.#engine.plan(settings);
    const finished = this.reports.get(link);
    if (finished) return finished;
    const running = this.#running.get(link) ?? this.#engine.run(link, { signal: this.#signal });
    this.#running.set(link, running);
    const report = await running.finally(() => this.#running.delete(link));
    this.reports.set(link, report);
    return report;
  }

  /** @param {Part} question @returns {Promise<{ value: Value, link?: string }>} */
  async answer(question) {
    const { answer = { literal: "" } } = question;
    if ("literal" in answer) return { value: answer.literal };
    const { link = "" } = (await this.plan(question)) ?? {};
    return blaming(question, async () => {
      const report = await this.report(link);
      const value = evaluate(answer, report);
      if (value === undefined)
        throw new Error(
          `the answer has no value with seed ${report.settings.seed}. A “require:” can pick seeds that have one.`,
        );
      requireOffered(question, value);
      return { value, link };
    });
  }

  /** Refuses a [run] that names a figure which its study never draws. @param {Part} run @param {Report} report */
  async checkFigures(run, report) {
    const drawn = (await this.#engine.figures(report)).map(({ id }) => id);
    const unknown = run.figures?.find((name) => !drawn.includes(name) && !mayLackFigure(report, name));
    if (unknown)
      throw errorAt(
        run.line,
        `“figures:” names “${unknown}”, but this result has: ${drawn.join(", ") || "circuit"}.`,
      );
  }

  /** The circuit of a [decode]. @param {Part} game */
  async circuit(game) {
    const settings = await this.settings(game);
    return blaming(game, async () => {
      const { settings: planned, seconds, neural } = await this.#engine.plan(settings);
      if (planned.study !== "circuit" || neural || seconds > SEARCH.seconds) {
        throw new Error("[decode] needs a small circuit, with study=circuit and no decoder.");
      }
      const report = await this.report(settings);
      const circuit = readCircuit(report);
      if (!circuit?.purification?.constant || circuit.isNoisy) {
        throw new Error(
          "[decode] needs a noiseless Clifford circuit that purifies. Add “require: purification_time in circuit from 1 to 4”.",
        );
      }
      if (circuit.shots.length < EXAMPLES + STREAK)
        throw new Error("[decode] needs more shots: leave shots and circuits out of its settings.");
      return { circuit, purification: circuit.purification, link: report.link };
    });
  }
}
