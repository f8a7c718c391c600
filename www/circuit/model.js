// One circuit of a `study=circuit` report, arranged for drawing.

/** @import { Report, Row } from "../engine/types.js" */

/**
 * @typedef {[number, number, number]} Vector
 *
 * @typedef {object} Measurement Of Z, or with `bond` of XX from the site to the next.
 * @property {number} t
 * @property {number} site
 * @property {boolean} key
 * @property {boolean} [bond]
 * @property {string} [pauli] In an edited circuit or one's own, what is measured, such as X0*X1.
 *
 * @typedef {object} Shot
 * @property {string} axis Along which the reference was measured at the end.
 * @property {number} label That outcome, as a bit.
 * @property {string} record A character for each measurement.
 * @property {Row[]} path The reference's x, y, z and entropy after steps 0 to T.
 *
 * @typedef {object} Circuit
 * @property {number} width
 * @property {number} depth
 * @property {number} site The Bell-paired one, or in one's own circuit the reference itself.
 * @property {boolean} isOwn Written in Stim's language.
 * @property {boolean} isEdited
 * @property {boolean} isHaar
 * @property {boolean} isIsing
 * @property {boolean} hasCone Only brickwork with gates has a light cone.
 * @property {boolean} isNoisy
 * @property {{ time: number, axis: string, constant: number | undefined } | undefined} purification With the constant that the key is multiplied by, unless the record does not give the sign.
 * @property {Row[]} steps Steps 1 to T: their first gate, cone and box.
 * @property {Measurement[]} measurements In the order of the record.
 * @property {number[]} starts For steps 0 to T + 1, the index of their first measurement.
 * @property {number[]} keys The indices of the key measurements.
 * @property {Shot[]} shots
 */

/** Makes the first circuit that a visitor sees a telling one: it purifies halfway, through several key measurements. */
export const OPENING_SEED = 441;

/** The reference before step 1: half of a Bell pair, or in one's own circuit |0⟩ like every other qubit. */
const STARTS = { paired: { x: 0, y: 0, z: 0, entropy: 1 }, own: { x: 0, y: 0, z: 1, entropy: 0 } };

/** The engine's word for nothing: no edits, no text, or no operation in a place. */
export const NONE = "none";

/** These have the diagram and the text pane for their controls. */
export const CIRCUIT_SETTINGS = ["edits", "stim"];

/** Whether one of them holds anything. @param {unknown} value @returns {value is string} */
export const isGiven = (value) => Boolean(value) && value !== NONE;

/**
 * @param {Report} report
 * @param {number} index
 * @returns {Circuit | undefined} Nothing while a partial report lacks it.
 */
export function readCircuit(report, index = 0) {
  /** @param {string} table */
  const rows = (table) => (report.tables[table] ?? []).filter((row) => row.circuit === index);
  const [about] = rows("circuit");
  if (!about) return undefined;

  const measurements = /** @type {Measurement[]} */ (rows("measurements"));
  const starts = [0];
  for (let t = 0, next = 0; t <= about.T; t++) {
    while (measurements[next]?.t === t) next++;
    starts.push(next);
  }
  const trajectory = rows("trajectory");
  const { gates, readout, depolarize, stim, edits } = report.settings;
  const isOwn = isGiven(stim);
  const constant = about.key_flipped === null ? undefined : about.key_flipped ? -1 : 1;
  return {
    width: about.L,
    depth: about.T,
    site: about.site,
    isOwn,
    isEdited: isGiven(edits),
    isHaar: gates === "haar",
    isIsing: gates === "ising",
    hasCone: !isOwn && gates !== "ising",
    isNoisy: readout > 0 || depolarize > 0 || Boolean(about.noisy),
    purification: about.axis ? { time: about.purification_time, axis: about.axis, constant } : undefined,
    steps: rows("steps"),
    measurements,
    starts,
    keys: measurements.flatMap(({ key }, at) => (key ? [at] : [])),
    shots: rows("shots").map(({ axis, label, record }, shot) => ({
      axis,
      label,
      record,
      path: [STARTS[isOwn ? "own" : "paired"], ...trajectory.slice(shot * about.T, (shot + 1) * about.T)],
    })),
  };
}

/** As in the columns of a file of shots. @param {Circuit} circuit @param {number} at */
export function measurementName({ measurements }, at) {
  const { t, site, bond } = measurements[at];
  return `t${t} ${bond ? "b" : "q"}${site}`;
}

/**
 * Bit 0 means outcome +1.
 * @param {number | string} bit
 */
export const signOfBit = (bit) => (Number(bit) === 0 ? 1 : -1);

/** @param {number} sign */
export const signText = (sign) => (sign > 0 ? "+1" : "−1");

/**
 * The reference's Bloch vector and entropy.
 * @param {Shot} shot
 * @param {number} step
 * @returns {{ vector: Vector, entropy: number }}
 */
export function stateAt(shot, step) {
  const { x, y, z, entropy } = shot.path[step];
  return { vector: [x, y, z], entropy };
}

/**
 * Which way the reference ends up pointing along an axis.
 * @param {Shot} shot
 * @param {string} axis
 */
export function finalSign(shot, axis) {
  return Math.sign(shot.path[shot.path.length - 1][axis.toLowerCase()]);
}
