// Formulas, from a small part of TeX to MathML.

import { fill } from "./dom.js";

const NAMES =
  "alpha α beta β gamma γ delta δ epsilon ε theta θ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ phi φ chi χ " +
  "psi ψ Delta Δ Phi Φ Psi Ψ langle ⟨ rangle ⟩ otimes ⊗ oplus ⊕ times × cdot · pm ± le ≤ ge ≥ ne ≠ approx ≈ " +
  "sim ∼ to → infty ∞ sum ∑ prod ∏ dagger † dots …";
const SYMBOLS = new Map([...NAMES.matchAll(/(\S+) (\S+)/g)].map(([, name, symbol]) => [`\\${name}`, symbol]));

const TOKEN = /\\text\{[^}]*\}|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S/gu;

/** @param {string} tag @param {import("./dom.js").Child[]} children @param {import("./dom.js").Attributes} [attributes] */
function node(tag, children, attributes = {}) {
  return fill(document.createElementNS("http://www.w3.org/1998/Math/MathML", tag), attributes, children);
}

/** @param {string[]} tokens Those left to read. @returns {Element} */
function atom(tokens) {
  const token = tokens.shift() ?? "";
  if (token === "{") return node("mrow", sequence(tokens));
  if (token === "\\frac") return node("mfrac", [atom(tokens), atom(tokens)]);
  if (token === "\\sqrt") return node("msqrt", [atom(tokens)]);
  if (token.startsWith("\\text{")) return node("mtext", [token.slice(6, -1).replaceAll(" ", "\u00a0")]);
  if (token === "\\," || token === "\\quad")
    return node("mspace", [], { width: token === "\\," ? "0.17em" : "1em" });
  const text = SYMBOLS.get(token) ?? token.replace(/^\\/, "").replace("-", "−");
  if (/^\d/.test(text)) return node("mn", [text]);
  if (/^\p{L}/u.test(text))
    return node("mi", [text], { class: /^\P{Lu}$|^[A-Z]$/u.test(text) ? "variable" : null });
  const isTight = "|/⟨⟩()[]".includes(text);
  return node("mo", [text], isTight ? { stretchy: "false", lspace: "0", rspace: "0" } : {});
}

/** Reads up to a closing brace, or the end. @param {string[]} tokens */
function sequence(tokens) {
  /** @type {Element[]} */
  const nodes = [];
  while (tokens.length > 0 && tokens[0] !== "}") {
    const base = atom(tokens);
    // A sign that follows a relation or an opening bracket belongs to its number.
    if (/^[−+±]$/.test(base.textContent ?? "") && /^[=≤≥≈<>,(→]$/.test(nodes.at(-1)?.textContent ?? ""))
      base.setAttribute("form", "prefix");
    /** @type {Record<string, Element>} */
    const scripts = {};
    while (tokens[0] === "_" || tokens[0] === "^")
      scripts[tokens.shift() === "_" ? "sub" : "sup"] = atom(tokens);
    const { sub, sup } = scripts;
    nodes.push(sub || sup ? node(`m${sub ? "sub" : ""}${sup ? "sup" : ""}`, [base, sub, sup]) : base);
  }
  tokens.shift();
  return nodes;
}

/** Knows `_ ^ {} \frac \sqrt \text` and common symbols. Any other `\name`, such as `\log`, is set upright. @param {string} source */
export function math(source, isBlock = false) {
  return node("math", [node("mrow", sequence(source.match(TOKEN) ?? []))], {
    display: isBlock ? "block" : null,
  });
}
