// A circuit in space and time. Each kind of mark on brickwork is one path, so a frame costs a few dozen elements.

import { svg } from "../ui/dom.js";
import { clamp } from "./frame.js";
import { bar, brickOver, disc, edge, path, text } from "./marks.js";
import { NONE, signOfBit, signText, stateAt } from "./model.js";
import { spansOf } from "./sketch.js";

/** @import { Frame } from "./frame.js" */
/** @import { Circuit, Shot } from "./model.js" */
/** @import { Operation } from "./sketch.js" */

/**
 * @typedef {object} Story One shot of a circuit with a reference.
 * @property {Circuit} circuit
 * @property {Shot} shot
 * @property {boolean} showsKey
 * @property {boolean} showsBox
 *
 * @typedef {{ step: number, story?: Story }} Moment After a step. Without a story, only the operations are drawn.
 */

/** More threads from key measurements than this would hide the circuit. */
const MOST_THREADS = 12;
/** Half the height of the reference's band at one bit of entropy. */
const BAND = 8;

/** @param {number} from @param {number} to */
const range = (from, to) => Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);

/** The spacing of labels that keeps them `gap` pixels apart. @param {number} pixels @param {number} gap */
const stride = (pixels, gap) => [1, 2, 4, 5, 10].find((count) => count * pixels >= gap) ?? 20;

/** @param {Frame} frame */
function wires(frame) {
  const { site: own = 0, isOwn } = frame.sketch;
  const [sites, steps] = [range(frame.firstSite, frame.lastSite), range(frame.firstStep, frame.lastStep)];
  const [siteStride, stepStride] = [
    stride(frame.siteHeight, 15),
    stride(
      isOwn ? (frame.right - frame.left) / steps.length : 2 * frame.columnWidth,
      frame.lastStep > 99 ? 38 : isOwn ? 20 : 24,
    ),
  ];
  const wire = (/** @type {number} */ site) => `M${frame.wiresX} ${frame.y(site)}H${frame.right}`;
  const middle = (/** @type {number} */ step) => (frame.x(step, 0) + frame.x(step, 1)) / 2;
  const stripe = (/** @type {number} */ step) =>
    `M${frame.x(step, 0)} ${frame.top}H${frame.x(step, 1)}V${frame.bottom}H${frame.x(step, 0)}Z`;
  return [
    isOwn && path("stripe", steps.map((step) => (step % 2 ? stripe(step) : "")).join("")),
    path(isOwn ? "wire strong" : "wire", sites.map(wire).join("")),
    isOwn &&
      frame.sketch.site !== undefined &&
      frame.showsSite(own) && [path("pair", wire(own)), text("name start", 0, frame.y(own), "R")],
    sites
      .filter((site) => (site - own) % siteStride === 0)
      .map((site) => text("tick end", frame.wiresX - 6, frame.y(site), site)),
    text("tick start", 0, frame.top - 8, "qubit"),
    steps
      .filter((step) => step % stepStride === 0)
      .map((step) => text("tick", middle(step), frame.bottom + 14, step)),
    text("tick", (frame.left + frame.right) / 2, frame.bottom + 30, "step t →"),
  ];
}

/** @param {Frame} frame @param {Moment} moment */
function cone(frame, { story }) {
  if (!story?.circuit.hasCone) return [];
  const { site, steps } = story.circuit;
  let [upper, lower] = ["", ""];
  for (const step of range(frame.firstStep, frame.lastStep)) {
    const { cone_from, cone_to } = steps[step - 1];
    const x = frame.x(step, 0.1);
    upper += `L${x} ${edge(frame, cone_from, -1)}`;
    lower = `L${x} ${edge(frame, cone_to, 1)}${lower}`;
  }
  const last = steps[frame.lastStep - 1];
  const apex = frame.firstStep === 1 ? `L${frame.pairX} ${edge(frame, site)}` : "";
  const end = `L${frame.right} ${edge(frame, last.cone_from, -1)}V${edge(frame, last.cone_to, 1)}`;
  return path("cone", `M${(apex + upper + end + lower).slice(1)}Z`);
}

/** @param {Frame} frame @param {Moment} moment @param {Operation[]} shown */
function randomGates(frame, { step, story }, shown) {
  if (frame.sketch.isIsing || frame.sketch.isOwn) return [];
  /** @type {Record<string, string>} */
  const bricks = { gate: "", "gate reached": "", "gate later": "" };
  for (const gate of shown) {
    if (gate.name) continue;
    const cone = story?.circuit.steps[gate.t - 1];
    for (const span of spansOf(frame.sketch, gate)) {
      const { top, bottom, thickness, isShown } = brickOver(frame, span);
      const isReached = !cone || (span[1] >= cone.cone_from && span[0] <= cone.cone_to);
      const kind = gate.t > step ? "gate later" : isReached ? "gate reached" : "gate";
      if (isShown) bricks[kind] += bar(frame.xOf(gate), top, bottom, thickness);
    }
  }
  return Object.entries(bricks).map(([kind, d]) => path(kind, d));
}

/** @param {Operation} operation */
const isMeasurement = ({ kind, name }) => kind === "measurement" && name !== NONE;

/** In an Ising chain, a bar joins the two wires of each XX measurement. @param {Frame} frame @param {Moment} moment @param {Operation[]} shown */
function bonds(frame, { step }, shown) {
  if (!frame.sketch.isIsing) return [];
  const bars = { bond: "", "bond later": "" };
  for (const measurement of shown.filter(isMeasurement)) {
    for (const span of spansOf(frame.sketch, measurement)) {
      const [from, to] = span.map((site) => edge(frame, site));
      if (from < to)
        bars[measurement.t > step ? "bond later" : "bond"] += `M${frame.xOf(measurement)} ${from}V${to}`;
    }
  }
  return Object.entries(bars).map(([kind, d]) =>
    svg("path", { class: kind, d, "stroke-width": 1.5 * frame.radius }),
  );
}

/** @param {number} x @param {number} y @param {number} r @param {number} sign */
const signStrokes = (x, y, r, sign) => `M${x - r / 2} ${y}h${r}${sign > 0 ? `M${x} ${y - r / 2}v${r}` : ""}`;

/** @param {Frame} frame @param {Moment} moment @param {Operation[]} shown */
function outcomes(frame, { step, story }, shown) {
  const [{ radius }, { isOwn }, letters] = [frame, frame.sketch, /** @type {SVGElement[]} */ ([])];
  const marks = { thread: "", key: "", unmeasured: "", measured: "", plus: "", minus: "", sign: "" };
  const time = story?.circuit.purification?.time ?? Infinity;
  const isPurified = step >= time && time >= frame.firstStep && time <= frame.lastStep;
  for (const measurement of shown.filter(isMeasurement)) {
    const [x, y] = frame.pointOf(measurement);
    if (y < frame.top + 1 || y > frame.bottom + 1) continue;
    if (measurement.t > step) marks.unmeasured += disc(x, y, Math.max(1.5, radius * 0.35));
    else if (!story) {
      marks.measured += disc(x, y, radius * (isOwn ? 1 : 0.8));
      // Among named gates, a plain disc would pass for a control.
      if (isOwn) letters.push(text("on-named", x, y, "M"));
    } else {
      const [{ circuit, shot, showsKey }, bit] = [story, Number(measurement.bit)];
      const sign = signOfBit(shot.record[bit]);
      marks[sign > 0 ? "plus" : "minus"] += disc(x, y, radius);
      marks.sign += signStrokes(x, y, radius * 1.05, sign);
      if (!showsKey || !circuit.measurements[bit].key) continue;
      marks.key += disc(x, y, radius * 1.25 + 2);
      if (!isPurified || circuit.keys.length > MOST_THREADS) continue;
      const end = frame.measurementX(time);
      marks.thread += `M${x} ${y}Q${end} ${y} ${end} ${frame.referenceY}`;
    }
  }
  return [Object.entries(marks).map(([name, d]) => path(radius < 5 ? `${name} fine` : name, d)), letters];
}

/** The start of brickwork: any scrambling, then the Bell pair. @param {Frame} frame */
function preparation(frame) {
  const { sketch, pairX, referenceY, wiresX, top, bottom } = frame;
  if (frame.firstStep > 1 || sketch.isOwn) return [];
  const { site } = sketch;
  const middle = (top + bottom) / 2;
  return [
    sketch.isScrambled && [
      svg("rect", { class: "gate", x: wiresX, y: top, width: 18, height: bottom - top, rx: 4 }),
      svg(
        "text",
        { class: "note", transform: `translate(${wiresX + 9} ${middle}) rotate(-90)` },
        sketch.isIsing ? "one cluster" : "scramble",
      ),
    ],
    site !== undefined && [
      path("pair", `M${pairX} ${referenceY}V${edge(frame, site)}`),
      path(
        "reference",
        disc(pairX, referenceY, 4) + (frame.showsSite(site) ? disc(pairX, frame.y(site), 4) : ""),
      ),
    ],
  ];
}

/** The reference's wire, as a band whose height is its entropy. @param {Frame} frame @param {Moment} moment */
function reference(frame, { step, story }) {
  if (!story) return [];
  const [{ referenceY: y, right }, { circuit, shot }] = [frame, story];
  const start = frame.firstStep === 1 ? frame.pairX : frame.left;
  const shown = Math.min(step, frame.lastStep);
  /** @param {number} t */
  const half = (t) => BAND * stateAt(shot, t).entropy;
  /** @type {[number, number][]} */
  const outline = [[start, half(frame.firstStep - 1)]];
  for (const t of range(frame.firstStep, shown)) {
    outline.push([frame.x(t, circuit.isOwn ? 0 : 0.4), half(t - 1)], [frame.measurementX(t), half(t)]);
  }
  const end = frame.x(shown, 1);
  outline.push([end, half(shown)]);
  const upper = outline.map(([x, height]) => `${x} ${y - height}`);
  const lower = outline.map(([x, height]) => `${x} ${y + height}`).reverse();

  const isRead = step === circuit.depth;
  const sign = signOfBit(shot.label);
  return [
    circuit.isOwn
      ? text("tick start", 0, y - 24, "entropy of R")
      : text("name end", frame.wiresX - 6, y, "R"),
    path("wire", `M${frame.wiresX} ${y}H${right + 8}`),
    path("band", `M${upper.join("L")}L${lower.join("L")}Z`),
    frame.lastStep === circuit.depth && [
      svg("rect", { class: "meter", x: right + 7, y: y - 12, width: 26, height: 24, rx: 6 }),
      text("note", right + 20, y, shot.axis),
      isRead && text("name", right + 20, y + 25, signText(sign)),
    ],
  ];
}

/** @param {Frame} frame @param {Moment} moment */
function purification(frame, { step, story }) {
  const time = story?.circuit.purification?.time;
  if (!time || time > step || time < frame.firstStep || time > frame.lastStep) return [];
  const [x, y] = [frame.measurementX(time), frame.referenceY];
  const label = `purified at step ${time}`;
  const room = label.length * 3.8;
  return [
    path("star", `M${x} ${y - 13}q2 11 13 13q-11 2 -13 13q-2 -11 -13 -13q11 -2 13 -13`),
    text("name", clamp(x, room + (frame.sketch.isOwn ? 80 : 0), frame.width - room), y - 24, label),
  ];
}

/** @param {Frame} frame @param {Moment} moment */
function guides(frame, { step, story }) {
  const x = frame.x(step, 1);
  const box = story?.showsBox && story.circuit.steps[step - 1];
  return [
    step < frame.sketch.depth && path("now", `M${x} ${frame.referenceY - 14}V${frame.bottom + 4}`),
    box &&
      path(
        "box",
        `M${frame.left} ${edge(frame, box.box_from, -1)}H${x}V${edge(frame, box.box_to, 1)}H${frame.left}Z`,
      ),
  ];
}

/** @param {Frame} frame @param {Moment} moment @param {Operation[]} shown */
const symbols = (frame, moment, shown) => frame.sketch.symbols?.(frame, moment, shown);

/** From back to front. */
const LAYERS = [
  cone,
  wires,
  randomGates,
  bonds,
  symbols,
  guides,
  reference,
  preparation,
  outcomes,
  purification,
];

/**
 * @param {SVGSVGElement} element
 * @param {Frame} frame
 * @param {Moment} moment
 */
export function drawDiagram(element, frame, moment) {
  element.setAttribute("viewBox", `0 0 ${frame.width} ${frame.height}`);
  const shown = frame.operations();
  element.replaceChildren(...LAYERS.map((layer) => svg("g", {}, [layer(frame, moment, shown)])));
}
