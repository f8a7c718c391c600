// A Bloch sphere with arrows in it, which dragging turns.

import { svg, useStyles } from "../ui/dom.js";

await useStyles("circuit");

/**
 * @typedef {readonly number[]} Vector
 * @typedef {{ vector: Vector, colour?: string, label?: string }} Arrow
 * @typedef {{ arrows: Arrow[], trail?: Vector[], dots?: Vector[] }} Scene
 * @typedef {(vector: Vector) => { x: number, y: number, nearness: number }} Camera
 */

const RADIUS = 78;
const GLIDE_MS = 220;
const RADIANS_PER_PIXEL = 0.012;
/** @type {Record<string, Vector>} */
const AXES = { X: [1, 0, 0], Y: [0, 1, 0], Z: [0, 0, 1] };

/**
 * @param {number} turn About the Z axis.
 * @param {number} tilt Above the equator.
 * @returns {Camera}
 */
function cameraAt(turn, tilt) {
  return ([x, y, z]) => {
    const forward = x * Math.cos(turn) + y * Math.sin(turn);
    return {
      x: RADIUS * (y * Math.cos(turn) - x * Math.sin(turn)),
      y: RADIUS * (forward * Math.sin(tilt) - z * Math.cos(tilt)),
      nearness: forward * Math.cos(tilt) + z * Math.sin(tilt),
    };
  };
}

/** @param {{ x: number, y: number }} point */
const at = ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** @param {Vector} vector @param {number} factor */
const scaled = (vector, factor) => vector.map((component) => component * factor);

/**
 * The equator and one meridian, split into their near and far halves.
 * @param {Camera} camera
 */
function greatCircles(camera) {
  const halves = { near: "", far: "" };
  const segments = 48;
  for (const isEquator of [true, false]) {
    let last = "";
    for (let segment = 0; segment <= segments; segment++) {
      const angle = (2 * Math.PI * segment) / segments;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const point = camera(isEquator ? [cos, sin, 0] : [cos, 0, sin]);
      const half = point.nearness >= 0 ? "near" : "far";
      if (last) halves[half] += `${halves[half].endsWith(last) ? "" : `M${last}`}L${at(point)}`;
      last = at(point);
    }
  }
  return [svg("path", { class: "far", d: halves.far }), svg("path", { class: "near", d: halves.near })];
}

/** @param {Camera} camera */
function axes(camera) {
  return Object.entries(AXES).flatMap(([name, axis]) => {
    const tip = camera(axis);
    const reach = 1 + 16 / Math.max(Math.hypot(tip.x, tip.y), 16);
    return [
      svg("path", { class: "far", d: `M0 0L${at(camera(scaled(axis, -1)))}` }),
      svg("path", { class: "near", d: `M0 0L${at(tip)}` }),
      svg("text", { x: tip.x * reach, y: tip.y * reach }, name),
    ];
  });
}

/** @param {Arrow} arrow @param {Camera} camera */
function drawArrow({ vector, colour, label }, camera) {
  const tip = camera(vector);
  const length = Math.hypot(tip.x, tip.y);
  const head = Math.min(13, length * 0.6);
  const degrees = (Math.atan2(tip.y, tip.x) * 180) / Math.PI;
  const shadow = camera([vector[0], vector[1], 0]);
  const group = svg(
    "g",
    { class: "arrow" },
    // The drop to the equator's plane shows how near the tip is.
    svg("path", { class: "drop", d: `M0 0L${at(shadow)}L${at(tip)}` }),
    svg("path", {
      class: "shaft",
      transform: `rotate(${degrees})`,
      d: `M0 -1.7H${length - head}V${-head * 0.45}L${length} 0L${length - head} ${head * 0.45}V1.7H0Z`,
    }),
    svg("circle", { r: length < 4 ? 6 : 3 }),
    label ? svg("text", { x: tip.x + (tip.x < 0 ? -11 : 11), y: tip.y - 9 }, label) : null,
  );
  if (colour) group.style.color = colour;
  return group;
}

/** @param {string} name What it shows, for a screen reader. */
export function blochSphere(name) {
  const element = svg("svg", {
    class: "bloch",
    viewBox: "-102 -102 204 204",
    role: "img",
    "aria-label": name,
  });
  let [turn, tilt] = [0.5, 0.32];
  /** @type {Scene} */
  let scene = { arrows: [] };
  /** The arrows as drawn, part of the way to the scene's. @type {Arrow[]} */
  let arrows = [];
  let frame = 0;

  function draw() {
    const camera = cameraAt(turn, tilt);
    const { trail = [], dots = [] } = scene;
    element.replaceChildren(
      svg("circle", { class: "globe", r: RADIUS }),
      ...greatCircles(camera),
      ...axes(camera),
      svg("path", { class: "dots", d: dots.map((dot) => `M${at(camera(dot))}h0`).join("") }),
      svg("path", {
        class: "trail",
        d: trail.map((point, index) => `${index ? "L" : "M"}${at(camera(point))}`).join(""),
      }),
      ...arrows.map((arrow) => drawArrow(arrow, camera)),
    );
  }

  /** @param {Scene} next */
  function show(next) {
    scene = next;
    cancelAnimationFrame(frame);
    const from = arrows;
    const glides =
      from.length === next.arrows.length && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const start = performance.now();
    const advance = () => {
      const left = glides ? Math.max(0, 1 - (performance.now() - start) / GLIDE_MS) ** 2 : 0;
      arrows = next.arrows.map((arrow, index) => ({
        ...arrow,
        vector: arrow.vector.map((to, axis) => (left ? to + left * (from[index].vector[axis] - to) : to)),
      }));
      draw();
      if (left > 0) frame = requestAnimationFrame(advance);
    };
    advance();
  }

  element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
  element.addEventListener("pointermove", (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    turn -= event.movementX * RADIANS_PER_PIXEL;
    tilt = Math.max(-1.2, Math.min(1.2, tilt + event.movementY * RADIANS_PER_PIXEL));
    draw();
  });

  draw();
  return { element, show };
}
