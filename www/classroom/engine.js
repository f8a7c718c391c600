// The page's engine, in the shape that the solver takes.

import { callLocal } from "../engine/bundles.js";
import { fullLink, readLink, writeLink } from "../engine/links.js";
import { figures, plan, run } from "../lab.js";

/** @type {import("./solver.js").Engine} */
export const engine = { readLink, writeLink, call: callLocal, plan, run, figures };

/** A kept link as this release spells it, which may be with more settings. @param {string} link */
export const respelt = (link) => fullLink(readLink(link, true));
