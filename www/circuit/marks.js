// The pieces of SVG that the diagram's layers are made of.

import { svg } from "../ui/dom.js";
import { clamp } from "./frame.js";

/** @import { Frame } from "./frame.js" */

/** @param {string} name @param {string} d */
export const path = (name, d) => svg("path", { class: name, d });

/** @param {string} name @param {number} x @param {number} y @param {string | number} content */
export const text = (name, x, y, content) => svg("text", { class: name, x, y }, String(content));

/** @param {number} x @param {number} y @param {number} r */
export const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** An upright bar with round corners. @param {number} x Of its middle. @param {number} top @param {number} bottom @param {number} thickness */
export function bar(x, top, bottom, thickness) {
  const r = Math.min(thickness / 2, 4);
  const [across, down] = [thickness - 2 * r, bottom - top - 2 * r];
  return (
    `M${x - across / 2} ${top}h${across}q${r} 0 ${r} ${r}v${down}q0 ${r} ${-r} ${r}` +
    `h${-across}q${-r} 0 ${-r} ${-r}v${-down}q0 ${-r} ${r} ${-r}`
  );
}

/**
 * A wire's height, kept within the window.
 * @param {Frame} frame @param {number} site @param {number} side −1 for its upper edge, 1 for its lower.
 */
export const edge = (frame, site, side = 0) => clamp(frame.y(site + side / 2), frame.top, frame.bottom);

/** The extent of a brick over some wires. @param {Frame} frame @param {number[]} span */
export function brickOver(frame, [from, to]) {
  const overhang = Math.min(frame.siteHeight * 0.28, 9);
  const top = Math.max(frame.y(from) - overhang, frame.top - 2);
  const bottom = Math.min(frame.y(to) + overhang, frame.bottom + 2);
  const thickness = Math.max(3, Math.min(frame.columnWidth * 0.68, 20));
  return { top, bottom, thickness, isShown: to >= frame.firstSite && from <= frame.lastSite };
}
