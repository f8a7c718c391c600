// The textbook symbols of named gates, resets, feedback and noise, and the letters of measurements.

import { svg } from "../ui/dom.js";
import { bar, brickOver, disc, edge, path, text } from "./marks.js";
import { NONE } from "./model.js";
import { spansOf } from "./sketch.js";

/** @import { Frame } from "./frame.js" */
/** @import { Operation } from "./sketch.js" */

/** @type {Record<string, string>} */
const RESET_STATES = { X: "|+⟩", Y: "|i⟩", Z: "|0⟩" };
/** In pixels. Smaller type could not be read. */
const LEAST_TYPE = 7;

/** As a textbook writes it. @param {string} name Stim's. */
export const gateLabel = (name) => name.replace("SQRT_", "√").replace("_DAG", "†");

/** Type that fits a length, if that leaves it legible. @param {string} kind @param {string} label @param {string} transform @param {number} length @param {number} most */
function fitted(kind, label, transform, length, most) {
  const size = Math.min(most, length / (0.72 * label.length));
  if (size < LEAST_TYPE) return undefined;
  const element = svg("text", { class: kind, transform }, label);
  element.style.fontSize = `${size}px`;
  return element;
}

/** One that an edit has named or removed. @param {Frame} frame @param {Operation} gate @param {string} look */
function brick(frame, gate, look) {
  const x = frame.xOf(gate);
  return spansOf(frame.sketch, gate).flatMap((span) => {
    const { top, bottom, thickness, isShown } = brickOver(frame, span);
    if (!isShown) return [];
    if (gate.name === NONE) return path(`removed${look}`, bar(x, top, bottom, thickness));
    const place = `translate(${x} ${(top + bottom) / 2}) rotate(-90)`;
    return [
      path(`named${look}`, bar(x, top, bottom, thickness * 1.2)),
      fitted(`on-named${look}`, gateLabel(gate.name), place, bottom - top - 3, Math.min(13, thickness)),
    ];
  });
}

/** What an operation draws on one of its wires. @param {Frame} frame @param {Operation} operation @param {number} at @param {string} look */
function onWire(frame, operation, at, look) {
  const { kind, name, qubits, paulis } = operation;
  const [x, y, pauli] = [frame.xOf(operation), frame.y(qubits[at]), paulis[at]];
  const side = Math.min(frame.columnWidth - 3, frame.siteHeight - 4, 32);
  const [r, small] = [side * 0.33, side * 0.17];
  const boxed = (/** @type {string} */ label) => [
    path(`symbol${look}`, bar(x, y - side / 2, y + side / 2, side)),
    fitted(`letter${look}`, label, `translate(${x} ${y})`, side - 2, side * 0.5),
  ];
  if (name === NONE) return path(`removed${look}`, bar(x, y - side / 2, y + side / 2, side));
  if (kind === "noise") return path(`noise${look}`, `M${x + small} ${y - r}l${-r} ${r}h${r}l${-r} ${r}`);
  if (kind === "reset") return boxed(RESET_STATES[pauli]);
  if (kind === "feedback") return boxed(pauli);
  if (kind === "measurement")
    return fitted(`letter${look}`, pauli, `translate(${x} ${y})`, side, side * 0.45);
  if (name === "SWAP")
    return path(
      `link${look}`,
      `M${x - small} ${y - small}l${2 * small} ${2 * small}m0 ${-2 * small}l${-2 * small} ${2 * small}`,
    );
  if (qubits.length === 1 || !pauli) return boxed(gateLabel(name));
  if (pauli === "Z") return path(`control${look}`, disc(x, y, small));
  if (pauli === "X") return path(`symbol${look}`, `${disc(x, y, r)}h${2 * r}M${x} ${y - r}v${2 * r}`);
  return boxed(pauli);
}

/** The classical wire from an outcome to the gate that it decides. @param {Frame} frame @param {Operation} feedback @param {Operation[]} shown @param {string} look */
function classicalWire(frame, feedback, shown, look) {
  const source = shown.find(({ bit }) => bit === feedback.control);
  if (!source) return [];
  const [x, y] = frame.pointOf(source);
  const from = Math.max(frame.top, Math.min(frame.bottom, y));
  const d = `M${x} ${from}H${frame.xOf(feedback)}V${edge(frame, feedback.qubits[0])}`;
  return [path(`classical${look}`, d), path("classical-gap", d)];
}

/** Everything but random gates and the discs of outcomes. @param {Frame} frame @param {{ step: number }} moment @param {Operation[]} shown */
export function symbols(frame, { step }, shown) {
  const { sketch, radius } = frame;
  /** @type {(SVGElement | undefined)[][]} */
  const [under, over] = [[], []];
  for (const operation of shown) {
    const { t, kind, name, qubits, paulis, edited } = operation;
    const look = (edited ? " edited" : "") + (t > step ? " later" : "");
    if (kind === "measurement" && (qubits.length === 1 || !sketch.isOwn)) {
      const [x, y] = frame.pointOf(operation);
      if (!frame.showsSite(qubits[0])) continue;
      if (name === NONE) over.push(path(`removed${look}`, disc(x, y, radius * 0.8)));
      else if (edited) over.push(path(`added${look}`, disc(x, y, radius * 1.25 + 4.5)));
      if (name !== NONE && /^[XY]$/.test(paulis))
        over.push(text(`basis${look}`, x + radius + 5, y - radius - 1, paulis));
    } else if (!sketch.isOwn) {
      if (name) over.push(...brick(frame, operation, look));
    } else {
      const [[from, to]] = spansOf(sketch, operation);
      const [x, top, bottom] = [frame.xOf(operation), edge(frame, from), edge(frame, to)];
      if (top < bottom && name !== NONE && kind === "gate")
        under.push(path(`link${look}`, `M${x} ${top}V${bottom}`));
      if (top < bottom && name !== NONE && kind === "measurement")
        under.push(
          svg("path", { class: `product${look}`, d: `M${x} ${top}V${bottom}`, "stroke-width": 2 * radius }),
        );
      if (kind === "feedback") under.push(...classicalWire(frame, operation, shown, look));
      qubits.forEach(
        (qubit, at) => frame.showsSite(qubit) && over.push(...[onWire(frame, operation, at, look)].flat()),
      );
    }
  }
  return [under, over];
}
