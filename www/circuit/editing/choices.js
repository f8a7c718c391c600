// What an edit can be, as the engine says.

import { callLocal } from "../../engine/bundles.js";

/**
 * @typedef {object} Choices
 * @property {string[]} one The names of the gates on one qubit.
 * @property {string[]} two
 * @property {string[]} bases In which a qubit can be measured.
 * @property {string} bond What an Ising chain measures on a bond.
 * @property {number} mostCharacters Of a circuit's text.
 */

/** @type {Choices | undefined} */
let known;

/** @returns {Choices} */
export const choices = () => (known ??= callLocal("gateNames"));
