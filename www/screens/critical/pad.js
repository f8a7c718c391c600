// A square on which one drag sets two values. It keeps a trail of the places tried, darker where they were better.

import { h, svg } from "../../ui/dom.js";
import { rich } from "../../ui/text.js";

/** @typedef {{ min: number, max: number }} Range */

const SIDE = 100;
const TRAIL_LENGTH = 600;

/**
 * The sliders beside it do the same for a keyboard, so it is hidden from screen readers.
 * @param {[Range, Range]} ranges Across and up.
 * @param {(across: number, up: number) => void} onDrag
 */
export function dragPad([across, up], onDrag) {
  const trail = svg("g", { class: "pad-trail" });
  const target = svg("path", { class: "pad-target" });
  const handle = svg("circle", { class: "pad-handle", r: 3.2 });
  const surface = svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}` }, trail, handle, target);
  /** @type {(range: Range, value: number) => number} */
  const share = ({ min, max }, value) => (value - min) / (max - min);
  /** @type {(range: Range, share: number) => number} */
  const value = ({ min, max }, share) => min + (max - min) * Math.min(1, Math.max(0, share));
  /** @type {(x: number, y: number) => { cx: number, cy: number }} */
  const centre = (x, y) => ({ cx: SIDE * share(across, x), cy: SIDE * (1 - share(up, y)) });

  /** @param {PointerEvent} event */
  function drag(event) {
    if (event.type === "pointerdown") surface.setPointerCapture(event.pointerId);
    if (!surface.hasPointerCapture(event.pointerId)) return;
    const { left, bottom, width, height } = surface.getBoundingClientRect();
    onDrag(value(across, (event.clientX - left) / width), value(up, (bottom - event.clientY) / height));
  }
  surface.addEventListener("pointerdown", drag);
  surface.addEventListener("pointermove", drag);

  return {
    element: h(
      "div",
      { class: "pad", "aria-hidden": "true" },
      h("span", { class: "pad-up" }, rich("ν ↑")),
      surface,
      h("span", { class: "pad-across" }, rich("p_c →")),
    ),
    /** @type {(x: number, y: number) => void} */
    moveTo(x, y) {
      for (const [name, at] of Object.entries(centre(x, y))) handle.setAttribute(name, String(at));
    },
    /** `quality` runs from 0 to 1. @type {(x: number, y: number, quality: number) => void} */
    leaveMark(x, y, quality) {
      trail.append(svg("circle", { ...centre(x, y), r: 0.7 + 1.5 * quality, opacity: 0.1 + 0.8 * quality }));
      if (trail.childElementCount > TRAIL_LENGTH) trail.firstElementChild?.remove();
    },
    /** @type {(x: number, y: number) => void} */
    showTarget(x, y) {
      const { cx, cy } = centre(x, y);
      target.setAttribute("d", `M${cx - 6} ${cy}h12M${cx} ${cy - 6}v12`);
    },
  };
}
