// A map of a circuit that is too large for the diagram, with the diagram's window marked on it.

import { h, svg } from "../ui/dom.js";
import { clamp } from "./frame.js";

/** @import { Frame } from "./frame.js" */
/** @import { Circuit } from "./model.js" */

/** The map's grid. Marks that share a cell are drawn once. */
const [COLUMNS, ROWS] = [300, 40];

/** @param {Circuit} circuit @param {boolean} showsKey */
function landmarks(circuit, showsKey) {
  const { width, depth, steps, purification } = circuit;
  const [across, down] = [COLUMNS / depth, ROWS / width];
  const sampled = steps.filter(({ t }) => t === 1 || t === depth || t % Math.ceil(depth / COLUMNS) === 0);
  const upper = sampled.map(({ t, cone_from }) => `${t * across} ${cone_from * down}`);
  const lower = sampled.map(({ t, cone_to }) => `${t * across} ${(cone_to + 1) * down}`).reverse();
  const cells = new Set(
    (showsKey ? circuit.keys : []).map((at) => {
      const { t, site } = circuit.measurements[at];
      return `M${Math.round((t - 0.5) * across)} ${Math.round((site + 0.5) * down)}h0`;
    }),
  );
  return [
    svg("path", {
      class: "cone",
      d: circuit.isIsing ? "" : `M0 ${(circuit.site + 0.5) * down}L${upper.join("L")}L${lower.join("L")}Z`,
    }),
    svg("path", { class: "keys", d: [...cells].join("") }),
    svg("path", { class: "now", d: purification ? `M${purification.time * across} 0V${ROWS}` : "" }),
  ];
}

/** @param {(step: number, site: number) => void} onMove */
export function overview(onMove) {
  const backdrop = svg("g", {});
  const view = svg("rect", { class: "window" });
  const map = svg(
    "svg",
    { viewBox: `0 0 ${COLUMNS} ${ROWS}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    backdrop,
    view,
  );
  const caption = h("p", { class: "muted small" });
  const element = h("div", { class: "circuit-overview", hidden: true }, map, caption);
  /** @type {Circuit | undefined} */
  let mapped;

  /** @param {PointerEvent} event */
  function move(event) {
    if (!mapped || !map.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = map.getBoundingClientRect();
    const step = Math.round(clamp((event.clientX - left) / width, 0, 1) * mapped.depth);
    onMove(step, ((event.clientY - top) / height) * mapped.width);
  }
  map.addEventListener("pointermove", move);
  map.addEventListener("pointerdown", (event) => {
    map.setPointerCapture(event.pointerId);
    move(event);
  });

  /** @param {Frame} frame @param {boolean} showsKey */
  function show(frame, showsKey) {
    element.hidden = frame.isWhole;
    if (frame.isWhole) return;
    const { circuit } = frame;
    if (mapped !== circuit) backdrop.replaceChildren(...landmarks(circuit, showsKey));
    mapped = circuit;
    const [across, down] = [COLUMNS / circuit.depth, ROWS / circuit.width];
    const place = {
      x: (frame.firstStep - 1) * across,
      y: frame.firstSite * down,
      width: frame.stepCount * across,
      height: frame.siteCount * down,
    };
    for (const [name, value] of Object.entries(place)) view.setAttribute(name, String(value));
    caption.textContent =
      `Above: steps ${frame.firstStep} to ${frame.lastStep} of ${circuit.depth}, and qubits ${frame.firstSite} to ` +
      `${frame.lastSite} of ${circuit.width}. Drag on this map to look elsewhere.`;
  }

  return { element, show };
}
