// Long runs, finished or not, kept so that Back, Stop, another tab or a reload loses none.

import { fullLink, readLink } from "../engine/links.js";
import { discard, discardAll, keepJson, recall } from "./kept.js";
import { keys, onChangeElsewhere, read } from "./storage.js";

/** @import { Checkpoint, Report, Summary } from "../engine/types.js" */
/** @typedef {{ share: number, checkpoint?: Checkpoint, report?: Report, isRunning?: boolean }} Unfinished */

const [FINISHED, UNFINISHED] = ["run/1/", "unfinished/1/"];

/** Whether a link of an earlier release, which had fewer settings, names this experiment. @param {string} earlier @param {string} link */
const isSame = (earlier, link) => fullLink(readLink(earlier, true)) === link;

/** One experiment's runs. An unfinished one never takes the place of a finished one. */
export class KeptRuns {
  #summary;
  #ofFiles;
  #unfinishedKey;

  /** @param {Summary} summary @param {string} filesId Empty for a study that reads none. */
  constructor(summary, filesId) {
    this.#summary = summary;
    this.#ofFiles = `${FINISHED}${filesId}/`;
    this.identity = `${filesId}/${summary.link}`;
    this.#unfinishedKey = `${UNFINISHED}${this.identity}/${summary.build}`;
  }

  /** Of any release. @returns {Promise<Report | undefined>} */
  async finished() {
    const { link, settings } = this.#summary;
    const own = await recall(FINISHED + this.identity);
    if (own) return own;
    const earlier = (await keys(this.#ofFiles)).find((key) => isSame(key.slice(this.#ofFiles.length), link));
    if (earlier) return recall(earlier);
    // The first release kept one run for each study.
    const { report } = (await read(`run:${settings.study}`)) ?? {};
    return report && isSame(report.link, link) ? report : undefined;
  }

  /** Of this build alone, since another may divide the work differently. @returns {Promise<Unfinished | undefined>} */
  unfinished() {
    return recall(this.#unfinishedKey);
  }

  /** @param {(report: Report) => void} listener @param {AbortSignal} signal */
  onFinishedElsewhere(listener, signal) {
    const hear = async () => {
      const report = await this.finished();
      if (report) listener(report);
    };
    onChangeElsewhere(FINISHED + this.identity, hear, signal);
  }

  /** @param {Report} report */
  async keepFinished(report) {
    const isSaved = await keepJson(FINISHED + this.identity, report);
    void discard(this.#unfinishedKey);
    return isSaved;
  }

  /** @param {Unfinished} run */
  keepUnfinished(run) {
    return keepJson(this.#unfinishedKey, run);
  }
}

/** @param {string} filesId */
export function discardRunsOn(filesId) {
  return Promise.all([FINISHED, UNFINISHED].map((kind) => discardAll(kind + filesId)));
}
