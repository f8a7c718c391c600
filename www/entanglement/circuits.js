// The single circuits that go with some settings of the entanglement study, fetched from the engine.

import { callLocal } from "../engine/bundles.js";
import { readLink, writeLink } from "../engine/links.js";
import { callEngine, onPool } from "../engine/pool.js";

/**
 * A `Panel` and a `Picture` of src/study/entanglement/picture.rs.
 * @typedef {{ width: number, depth: number, rate: number | null, colour: number }} Panel One's own circuit has no rate.
 * @typedef {{ width: number, depth: number, entropies: number[], measured: number[], clusters: number[] }} Picture
 *
 * @typedef {Panel & { link: string, picture: Picture, arcs: [number, number][] }} Circuit With the arcs of one step.
 *
 * @typedef {object} Scene All that is drawn at one time.
 * @property {string} link
 * @property {Record<string, string>} settings
 * @property {number} step
 * @property {Circuit[]} circuits They share their L and T.
 */

/** The bits of `measured`. */
export const [SITE, BOND] = [1, 2];

/** Throws if the settings are refused, or no circuit of theirs can be drawn. @param {string} link @returns {Panel[]} */
export const panelsOf = (link) => callLocal("entanglementPanels", link);

/** The settings that pick a panel's circuit out from the others. @param {Panel} panel */
export const whichOf = ({ width, rate }) => (rate === null ? {} : { L: width, p: rate });

/**
 * @param {string} link
 * @param {number} wanted A step. One beyond the last gives the last.
 * @param {Scene} [before] Its pictures are used again where they still hold.
 * @returns {Promise<Scene>}
 */
export async function sceneOf(link, wanted, before) {
  const [panels, settings] = [panelsOf(link), readLink(link)];
  const step = Math.min(wanted, panels[0].depth);
  const fetch = async (/** @type {Panel} */ panel) => {
    const own = writeLink({ ...settings, ...whichOf(panel) });
    const known = before?.circuits.find((circuit) => circuit.link === own);
    // Pictures are made side by side. Arcs follow Play, so they must not wait for a worker.
    const [picture, arcs] = await Promise.all([
      known?.picture ?? onPool("entanglementPicture", [own], {}, 1),
      known && before?.step === step ? known.arcs : callEngine("stabilizerArcs", [own, step]),
    ]);
    return { ...panel, link: own, picture, arcs };
  };
  return { link, settings, step, circuits: await Promise.all(panels.map(fetch)) };
}

/** Of the first `size` qubits. @param {Circuit} circuit @param {number} step @param {number} size */
export const entropyOf = ({ picture, width }, step, size) => picture.entropies[(step - 1) * width + size - 1];

/** How many qubits lie before the cut through the middle. @param {Panel} circuit */
export const halfOf = ({ width }) => Math.floor(width / 2);

/** @param {Panel} circuit @param {[number, number]} arc */
export const crossesMiddle = (circuit, [first, last]) => first < halfOf(circuit) && last >= halfOf(circuit);

/** An Ising chain has them, unless an edit measures anything but Z or XX. @param {Scene} scene */
export const hasClusters = ({ circuits }) => circuits.every(({ picture }) => picture.clusters.length > 0);

/** The most entropy that a region can have. @param {Scene} scene */
export const mostBits = ({ settings, circuits: [circuit] }) =>
  settings.start === "mixed" ? circuit.width : Math.max(1, halfOf(circuit));
