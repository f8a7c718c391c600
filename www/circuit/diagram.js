// The brickwork in space and time. Each kind of mark is one path, so a frame costs a few dozen elements.

import { svg } from "../ui/dom.js";
import { clamp } from "./frame.js";
import { signOfBit, signText, stateAt } from "./model.js";

/** @import { Frame } from "./frame.js" */
/** @import { Shot } from "./model.js" */

/**
 * @typedef {object} Moment
 * @property {Shot} shot
 * @property {number} step The last one carried out.
 * @property {boolean} showsKey
 * @property {boolean} showsBox
 */

/** More threads from key measurements than this would hide the circuit. */
const MOST_THREADS = 12;
/** Half the height of the reference's band at one bit of entropy. */
const BAND = 8;

/** @param {string} name @param {string} d */
const path = (name, d) => svg("path", { class: name, d });

/** @param {string} name @param {number} x @param {number} y @param {string | number} content */
const text = (name, x, y, content) => svg("text", { class: name, x, y }, String(content));

/** @param {number} x @param {number} y @param {number} r */
const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** @param {number} from @param {number} to */
const range = (from, to) => Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);

/** The spacing of labels that keeps them `gap` pixels apart. @param {number} pixels @param {number} gap */
const stride = (pixels, gap) => [1, 2, 4, 5, 10].find((count) => count * pixels >= gap) ?? 20;

/** @param {Frame} frame @param {number} site @param {number} side −1 for its upper edge, 1 for its lower. */
const edge = (frame, site, side) => clamp(frame.y(site + side / 2), frame.top, frame.bottom);

/** @param {Frame} frame */
function wires(frame) {
  const sites = range(frame.firstSite, frame.lastSite);
  const [siteStride, stepStride] = [
    stride(frame.siteHeight, 15),
    stride(frame.stepWidth, frame.lastStep > 99 ? 38 : 24),
  ];
  return [
    path("wire", sites.map((site) => `M${frame.wiresX} ${frame.y(site)}H${frame.right}`).join("")),
    sites
      .filter((site) => (site - frame.circuit.site) % siteStride === 0)
      .map((site) => text("tick end", frame.wiresX - 6, frame.y(site), site)),
    text("tick start", 0, frame.top - 8, "qubit"),
    range(frame.firstStep, frame.lastStep)
      .filter((step) => step % stepStride === 0)
      .map((step) => text("tick", frame.x(step, 0.5), frame.bottom + 14, step)),
    text("tick", (frame.left + frame.right) / 2, frame.bottom + 30, "step t →"),
  ];
}

/** @param {Frame} frame */
function cone(frame) {
  let [upper, lower] = ["", ""];
  for (const step of range(frame.firstStep, frame.lastStep)) {
    const { cone_from, cone_to } = frame.circuit.steps[step - 1];
    const x = frame.x(step, 0.1);
    upper += `L${x} ${edge(frame, cone_from, -1)}`;
    lower = `L${x} ${edge(frame, cone_to, 1)}${lower}`;
  }
  const { site, steps } = frame.circuit;
  const last = steps[frame.lastStep - 1];
  const apex = frame.firstStep === 1 ? `L${frame.pairX} ${edge(frame, site, 0)}` : "";
  const end = `L${frame.right} ${edge(frame, last.cone_from, -1)}V${edge(frame, last.cone_to, 1)}`;
  return path("cone", `M${(apex + upper + end + lower).slice(1)}Z`);
}

/** @param {Frame} frame @param {Moment} moment */
function gates(frame, moment) {
  const thickness = clamp(frame.stepWidth * 0.34, 3, 20);
  const r = Math.min(thickness / 2, 4);
  const overhang = Math.min(frame.siteHeight * 0.28, 9);
  /** @type {Record<string, string>} */
  const bricks = { gate: "", "gate reached": "", "gate later": "" };
  for (const step of range(frame.firstStep, frame.lastStep)) {
    const { first_gate, cone_from, cone_to } = frame.circuit.steps[step - 1];
    const x = frame.x(step, 0.27) - thickness / 2;
    // Starting above the window also draws the upper half of the gate that closes the ring.
    for (
      let site = frame.firstSite - ((frame.firstSite + first_gate) % 2);
      site <= frame.lastSite;
      site += 2
    ) {
      if (!frame.circuit.isRing && (site < 0 || site + 1 >= frame.circuit.width)) continue;
      const top = Math.max(frame.y(site) - overhang, frame.top - 2);
      const bottom = Math.min(frame.y(site + 1) + overhang, frame.bottom + 2);
      const isReached = site + 1 >= cone_from && site <= cone_to;
      const kind = step > moment.step ? "gate later" : isReached ? "gate reached" : "gate";
      const [across, down] = [thickness - 2 * r, bottom - top - 2 * r];
      bricks[kind] +=
        `M${x + r} ${top}h${across}q${r} 0 ${r} ${r}v${down}q0 ${r} ${-r} ${r}` +
        `h${-across}q${-r} 0 ${-r} ${-r}v${-down}q0 ${-r} ${r} ${-r}`;
    }
  }
  return Object.entries(bricks).map(([kind, d]) => path(kind, d));
}

/** In an Ising chain, a bar joins the two wires of each XX measurement. @param {Frame} frame @param {Moment} moment */
function bonds(frame, moment) {
  const { measurements, starts, width } = frame.circuit;
  const bars = { bond: "", "bond later": "" };
  for (const { t, site, bond } of measurements.slice(starts[frame.firstStep], starts[frame.lastStep + 1])) {
    // The bond that closes the ring also comes in from above.
    for (const upper of !bond ? [] : site === width - 1 ? [site, -1] : [site]) {
      const [from, to] = [edge(frame, upper, 0), edge(frame, upper + 1, 0)];
      if (from < to) bars[t > moment.step ? "bond later" : "bond"] += `M${frame.x(t, 0.27)} ${from}V${to}`;
    }
  }
  return Object.entries(bars).map(([kind, d]) =>
    svg("path", { class: kind, d, "stroke-width": 1.5 * frame.radius }),
  );
}

/** @param {number} x @param {number} y @param {number} r @param {number} sign */
const signStrokes = (x, y, r, sign) => `M${x - r / 2} ${y}h${r}${sign > 0 ? `M${x} ${y - r / 2}v${r}` : ""}`;

/** @param {Frame} frame @param {Moment} moment */
function outcomes(frame, { shot, step, showsKey }) {
  const { radius, circuit } = frame;
  const marks = { thread: "", key: "", unmeasured: "", plus: "", minus: "", sign: "" };
  const time = circuit.purification?.time ?? Infinity;
  const hasThreads =
    step >= time && time >= frame.firstStep && time <= frame.lastStep && circuit.keys.length <= MOST_THREADS;
  for (const at of frame.visibleMeasurements()) {
    const { t, key } = circuit.measurements[at];
    const [x, y] = frame.pointOf(at);
    const sign = signOfBit(shot.record[at]);
    marks[t > step ? "unmeasured" : sign > 0 ? "plus" : "minus"] += disc(
      x,
      y,
      t > step ? Math.max(1.5, radius * 0.35) : radius,
    );
    if (t > step) continue;
    marks.sign += signStrokes(x, y, radius * 1.05, sign);
    if (!key || !showsKey) continue;
    marks.key += disc(x, y, radius * 1.25 + 2);
    const end = frame.measurementX(time);
    if (hasThreads) marks.thread += `M${x} ${y}Q${end} ${y} ${end} ${frame.referenceY}`;
  }
  return Object.entries(marks).map(([name, d]) => path(radius < 5 ? `${name} fine` : name, d));
}

/** The start: any scrambling, then the Bell pair. @param {Frame} frame */
function preparation(frame) {
  if (frame.firstStep > 1) return [];
  const { circuit, pairX, referenceY, wiresX, top, bottom } = frame;
  const y = edge(frame, circuit.site, 0);
  const middle = (top + bottom) / 2;
  return [
    circuit.isScrambled && [
      svg("rect", { class: "gate", x: wiresX, y: top, width: 18, height: bottom - top, rx: 4 }),
      svg(
        "text",
        { class: "note", transform: `translate(${wiresX + 9} ${middle}) rotate(-90)` },
        circuit.isIsing ? "one cluster" : "scramble",
      ),
    ],
    path("pair", `M${pairX} ${referenceY}V${y}`),
    path("reference", disc(pairX, referenceY, 4) + (frame.showsSite(circuit.site) ? disc(pairX, y, 4) : "")),
  ];
}

/** The reference's wire, as a band whose height is its entropy. @param {Frame} frame @param {Moment} moment */
function reference(frame, { shot, step }) {
  const { referenceY: y, circuit, right } = frame;
  const start = frame.firstStep === 1 ? frame.pairX : frame.left;
  const shown = Math.min(step, frame.lastStep);
  /** @param {number} t */
  const half = (t) => BAND * stateAt(shot, t).entropy;
  /** @type {[number, number][]} */
  const outline = [[start, half(frame.firstStep - 1)]];
  for (const t of range(frame.firstStep, shown)) {
    outline.push([frame.x(t, 0.4), half(t - 1)], [frame.measurementX(t), half(t)]);
  }
  const end = frame.x(shown, 1);
  outline.push([end, half(shown)]);
  const upper = outline.map(([x, height]) => `${x} ${y - height}`);
  const lower = outline.map(([x, height]) => `${x} ${y + height}`).reverse();

  const isRead = step === circuit.depth;
  const sign = signOfBit(shot.label);
  return [
    text("name end", frame.wiresX - 6, y, "R"),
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
function purification(frame, { step }) {
  const time = frame.circuit.purification?.time;
  if (!time || time > step || time < frame.firstStep || time > frame.lastStep) return [];
  const [x, y] = [frame.measurementX(time), frame.referenceY];
  const label = `purified at step ${time}`;
  const room = label.length * 3.8;
  return [
    path("star", `M${x} ${y - 13}q2 11 13 13q-11 2 -13 13q-2 -11 -13 -13q11 -2 13 -13`),
    text("name", clamp(x, room, frame.width - room), y - 24, label),
  ];
}

/** @param {Frame} frame @param {Moment} moment */
function guides(frame, { step, showsBox }) {
  const x = frame.x(step, 1);
  const box = showsBox && frame.circuit.steps[step - 1];
  return [
    step < frame.circuit.depth && path("now", `M${x} ${frame.referenceY - 14}V${frame.bottom + 4}`),
    box &&
      path(
        "box",
        `M${frame.left} ${edge(frame, box.box_from, -1)}H${x}V${edge(frame, box.box_to, 1)}H${frame.left}Z`,
      ),
  ];
}

/**
 * @param {SVGSVGElement} element
 * @param {Frame} frame
 * @param {Moment} moment
 */
export function drawDiagram(element, frame, moment) {
  element.setAttribute("viewBox", `0 0 ${frame.width} ${frame.height}`);
  const chain = frame.circuit.isIsing ? [wires, bonds] : [cone, wires, gates];
  const layers = [...chain, guides, reference, preparation, outcomes, purification];
  element.replaceChildren(...layers.map((layer) => svg("g", {}, [layer(frame, moment)].flat(2))));
}
