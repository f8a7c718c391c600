/**
 * The shapes that cross between the page and the engine.
 *
 * @typedef {"core" | "studies" | "neural" | "files" | "neural-files" | "gpu"} Bundle
 * @typedef {Record<string, any>} Row
 * @typedef {{ name: string, bytes: Uint8Array<ArrayBuffer> }} DataFile
 *
 * @typedef {object} Report
 * @property {number} format
 * @property {string} engine
 * @property {string} link The settings string that regenerates it.
 * @property {Record<string, any>} settings
 * @property {boolean} complete
 * @property {string[]} notes
 * @property {Record<string, Row[]>} tables
 *
 * @typedef {object} Summary
 * @property {string} engine
 * @property {string} build Units and tallies are the same only within one build.
 * @property {string} link
 * @property {Record<string, any>} settings
 * @property {number} units
 * @property {number} seconds About how long one worker would take.
 * @property {boolean} neural Whether it trains networks.
 * @property {Row[]} understood What was read from the user's files.
 * @property {string | null} [preview] Their tables, with the roles of the columns, as JSON.
 *
 * @typedef {object} Progress
 * @property {number} done Units finished.
 * @property {number} total
 * @property {Report} [report] The result so far, when there is a new one.
 * @property {Row} [event] Live news from inside a unit, such as a training loss.
 *
 * @typedef {object} Checkpoint Plain JSON, from which a run goes on.
 * @property {string} engine
 * @property {string} build
 * @property {string} link
 * @property {number} next Every earlier unit is in the tallies, except the missing ones.
 * @property {number[]} missing
 * @property {string[]} tallies
 * @property {string[]} notes
 *
 * @typedef {{ id: number, settings: string, data: DataFile[] }} Job An experiment that workers plan once and keep.
 *
 * @typedef {object} Request
 * @property {number} id
 * @property {Bundle} bundle
 * @property {WebAssembly.Module} [module] Sent with the first request for a bundle.
 * @property {string} name An exported function, or with `job` a method of its plan.
 * @property {unknown[]} args
 * @property {number} [job]
 * @property {Job} [plan] Sent with the first request for a job.
 */

export {};
