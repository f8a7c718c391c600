// A map of a circuit that is too large for the diagram, with the diagram's window marked on it.

import { h, svg } from "../ui/dom.js";

/** @import { Frame } from "./frame.js" */
/** @import { Story } from "./diagram.js" */

/** The map's grid. Marks that share a cell are drawn once. */
const [COLUMNS, ROWS] = [300, 40];

/** @param {Frame} frame @param {Story} story */
function landmarks({ sketch, columns }, { circuit, showsKey }) {
  const { width, depth, steps, purification } = circuit;
  const down = ROWS / width;
  const endOf = (/** @type {number} */ step) => (sketch.offsets[step + 1] * COLUMNS) / columns;
  const sampled = steps.filter(({ t }) => t === 1 || t === depth || t % Math.ceil(depth / COLUMNS) === 0);
  const upper = sampled.map(({ t, cone_from }) => `${endOf(t)} ${cone_from * down}`);
  const lower = sampled.map(({ t, cone_to }) => `${endOf(t)} ${(cone_to + 1) * down}`).reverse();
  const cells = new Set(
    (showsKey ? circuit.keys : []).map((at) => {
      const { t, site } = circuit.measurements[at];
      return `M${Math.round(endOf(t) - COLUMNS / columns)} ${Math.round((site + 0.5) * down)}h0`;
    }),
  );
  return [
    svg("path", {
      class: "cone",
      d: !circuit.hasCone ? "" : `M0 ${(circuit.site + 0.5) * down}L${upper.join("L")}L${lower.join("L")}Z`,
    }),
    svg("path", { class: "keys", d: [...cells].join("") }),
    svg("path", { class: "now", d: purification ? `M${endOf(purification.time)} 0V${ROWS}` : "" }),
  ];
}

/** @param {(cell: import("./sketch.js").Cell) => void} onMove */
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
  /** @type {Frame | undefined} */
  let mapped;

  /** @param {PointerEvent} event */
  function move(event) {
    if (!mapped || !map.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = map.getBoundingClientRect();
    const [across, down] = [(event.clientX - left) / width, (event.clientY - top) / height];
    onMove({ column: across * mapped.columns - 0.5, site: down * mapped.sketch.width - 0.5 });
  }
  map.addEventListener("pointermove", move);
  map.addEventListener("pointerdown", (event) => {
    map.setPointerCapture(event.pointerId);
    move(event);
  });

  /** @param {Frame} frame @param {Story} [story] */
  function show(frame, story) {
    // The Entanglement screen has its own picture of brickwork to find the way by.
    element.hidden = frame.isWhole || !(story || frame.sketch.isOwn);
    if (element.hidden) return;
    const { sketch } = frame;
    if (mapped !== frame) backdrop.replaceChildren(...(story ? landmarks(frame, story) : []));
    mapped = frame;
    const [across, down] = [COLUMNS / frame.columns, ROWS / sketch.width];
    const place = {
      x: frame.firstColumn * across,
      y: frame.firstSite * down,
      width: frame.columnCount * across,
      height: frame.siteCount * down,
    };
    for (const [name, value] of Object.entries(place)) view.setAttribute(name, String(value));
    caption.textContent =
      `Above: steps ${frame.firstStep} to ${frame.lastStep} of ${sketch.depth}, and qubits ${frame.firstSite} to ` +
      `${frame.lastSite} of ${sketch.width}. Drag on this map to look elsewhere.`;
  }

  return { element, show };
}
