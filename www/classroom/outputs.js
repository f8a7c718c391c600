// Tells a misspelt table or figure from one that this result happens to lack.
// Whatever a result has needs no entry here: only what comes and goes with the seed or the settings.

/** @import { Report } from "../engine/types.js" */

/** A report leaves out a table that has no rows. @type {Record<string, RegExp | undefined>} */
const OCCASIONAL_TABLES = {
  circuit: /^(measurements|score)$/,
  entropy: /^(purification|calibration)$/,
  critical: /^((exact_)?(rate_)?(scaling|corrected|crossings)|map_pc_nu|map_nu_z)$/,
  entanglement: /^doubling$/,
  observables: /^(errors|margins)$/,
  witness: /^(bases|sheet|plans|power|counts|operator)$/,
};

/** With the views that the page adds to a report's own figures. @type {Record<string, RegExp | undefined>} */
const OCCASIONAL_FIGURES = {
  circuit: /^circuit$/,
  entropy: /^(plug-in|calibration|purification)$/,
  entanglement: /^(entanglement|scaling|tripartite|growth|purification)$/,
  complexity: /^complexity-(by-size|learned)$/,
  critical: /^(curves|collapse|rates|drift|by-hand|map-(z|pc)-[\d.]+)$/,
  observables: /^(kernels|accuracy|errors-(werner|g1|g2|general))$/,
  witness: /^(power|counts)$/,
};

/** @param {Report} report @param {string} table */
export const mayLackTable = ({ settings }, table) => Boolean(OCCASIONAL_TABLES[settings.study]?.test(table));

/** @param {Report} report @param {string} figure */
export const mayLackFigure = ({ settings }, figure) =>
  figure === "training" || Boolean(OCCASIONAL_FIGURES[settings.study]?.test(figure));
