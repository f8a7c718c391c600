// One circuit of a `study=circuit` report, arranged for drawing.

/** @import { Report, Row } from "../engine/types.js" */

/**
 * @typedef {[number, number, number]} Vector
 * @typedef {{ t: number, site: number, key: boolean, bond?: boolean }} Measurement Of Z, or with `bond` of XX from the site to the next.
 *
 * @typedef {object} Shot
 * @property {string} axis Along which the reference was measured at the end.
 * @property {number} label That outcome, as a bit.
 * @property {string} record A character for each measurement.
 * @property {Row[]} path The reference's x, y, z and entropy after steps 1 to T.
 *
 * @typedef {object} Circuit
 * @property {number} width
 * @property {number} depth
 * @property {number} site The Bell-paired one.
 * @property {boolean} isRing Otherwise a line, with open ends.
 * @property {boolean} isHaar
 * @property {boolean} isIsing It has no gates, and so no light cone.
 * @property {boolean} isNoisy
 * @property {boolean} isScrambled
 * @property {{ time: number, axis: string, constant: number } | undefined} purification With c of Eq. 10.
 * @property {Row[]} steps Steps 1 to T: their first gate, cone and box.
 * @property {Measurement[]} measurements In the order of the record.
 * @property {number[]} starts For steps 0 to T + 1, the index of their first measurement.
 * @property {number[]} keys The indices of the key measurements.
 * @property {Shot[]} shots
 */

/** Makes the first circuit that a visitor sees a telling one: it purifies halfway, through several key measurements. */
export const OPENING_SEED = 441;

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
  const { layout, gates, start, readout, depolarize } = report.settings;
  return {
    width: about.L,
    depth: about.T,
    site: about.site,
    isRing: layout !== "line",
    isHaar: gates === "haar",
    isIsing: gates === "ising",
    isNoisy: readout > 0 || depolarize > 0,
    isScrambled: start === "scrambled",
    purification: about.axis
      ? { time: about.purification_time, axis: about.axis, constant: about.key_flipped ? -1 : 1 }
      : undefined,
    steps: rows("steps"),
    measurements,
    starts,
    keys: measurements.flatMap(({ key }, at) => (key ? [at] : [])),
    shots: rows("shots").map(({ axis, label, record }, shot) => ({
      axis,
      label,
      record,
      path: trajectory.slice(shot * about.T, (shot + 1) * about.T),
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
 * The reference's Bloch vector and entropy. Before step 1 it is half of a Bell pair.
 * @param {Shot} shot
 * @param {number} step
 * @returns {{ vector: Vector, entropy: number }}
 */
export function stateAt(shot, step) {
  const { x, y, z, entropy } = shot.path[step - 1] ?? { x: 0, y: 0, z: 0, entropy: 1 };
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
