// The page's engine, in the shape that the solver takes.

import { fullLink, readLink } from "../engine/links.js";
import { figures, plan, run } from "../lab.js";

/** @type {import("./solver.js").Engine} */
export const engine = { readLink, plan, run, figures };

/** A kept link as this release spells it, which may be with more settings. @param {string} link */
export const respelt = (link) => fullLink(readLink(link, true));
