// The pieces of SVG that the diagram's layers are made of.

import { svg } from "../ui/dom.js";
import { clamp } from "./frame.js";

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
 * @param {import("./frame.js").Frame} frame @param {number} site @param {number} side −1 for its upper edge, 1 for its lower.
 */
export const edge = (frame, site, side = 0) => clamp(frame.y(site + side / 2), frame.top, frame.bottom);
