// What the diagram shows, in words, and the product of the key worked out for one shot.

import { h } from "../ui/dom.js";
import { counted, rich } from "../ui/text.js";
import { NONE, measurementName, signOfBit, signText, stateAt } from "./model.js";

/** @import { Circuit, Shot } from "./model.js" */

const MOST_FACTORS = 14;

/**
 * The reference's state after a step.
 * @param {Circuit} circuit
 * @param {Shot} shot
 * @param {number} step
 */
export function stateInWords(circuit, shot, step) {
  const { purification, depth, site } = circuit;
  if (step === 0 && circuit.isOwn)
    return `**At the start.** Every qubit is in |0⟩. The reference R is qubit ${site}.`;
  if (step === 0) {
    return `**Entangled.** The reference R shares a Bell pair with qubit ${site}, so it has no direction of its own.`;
  }
  if (circuit.isHaar) {
    const { vector, entropy } = stateAt(shot, step);
    const length = Math.hypot(...vector).toFixed(2);
    const headline = entropy < 0.005 ? "Pure" : entropy > 0.995 ? "Still mixed" : "Partly purified";
    return `**${headline}.** The arrow has length ${length}, and the entropy is ${entropy.toFixed(2)} bits.`;
  }
  if (purification && purification.time <= step) {
    // In one's own circuit, gates may still turn it.
    const { vector } = stateAt(shot, step);
    const along = vector.findIndex((component) => component !== 0);
    const direction = `${vector[along] > 0 ? "+" : "−"}${"XYZ"[along]}`;
    const doubt = circuit.isNoisy ? " Under noise, the outcomes may say otherwise." : "";
    return `**Pure since step ${purification.time}.** In this shot the reference points along ${direction}.${doubt}`;
  }
  if (circuit.isOwn && stateAt(shot, step).entropy === 0)
    return "**Pure for now.** The reference is not entangled with any other qubit, but it will be.";
  const made = circuit.starts[step + 1];
  const sofar =
    made === 0
      ? "Nothing has been measured"
      : `The ${counted(made, "outcome")} so far ${made === 1 ? "says" : "say"} nothing about it`;
  return `**Still mixed.** ${sofar}${step === depth && !circuit.isOwn && !circuit.isEdited && made > 0 ? ". Try more steps or a higher rate." : "."}`;
}

/** @param {number[]} qubits */
export const qubitsInWords = (qubits) =>
  `qubit${qubits.length > 1 ? "s" : ""} ${new Intl.ListFormat("en-GB").format(qubits.map(String))}`;

/** @param {import("./sketch.js").Operation} operation */
export function operationInWords({ t, kind, name, qubits, paulis }) {
  const what = {
    gate: name || "a random gate",
    measurement: `${paulis} measured`,
    reset: "a reset",
    feedback: `${paulis}, if an earlier outcome was −1,`,
    noise: name,
  };
  return `Step ${t}, ${name === NONE ? `no ${kind}` : what[kind]} on ${qubitsInWords(qubits)}`;
}

/** @param {string} kind @param {string} value @param {string} note */
function chip(kind, value, note) {
  return h("span", { class: `factor ${kind}` }, h("b", {}, value), h("small", {}, rich(note)));
}

/** @param {number} sign */
const signClass = (sign) => (sign > 0 ? "plus" : "minus");

/**
 * What the shot's last measurement, of the reference itself, says about the prediction.
 * @param {Shot} shot
 * @param {string} axis
 * @param {number} predicted
 */
function verdict(shot, axis, predicted) {
  const found = signOfBit(shot.label);
  const reading = `Measuring R along ${shot.axis} gave ${signText(found)}`;
  if (shot.axis !== axis) return `${reading}: a coin toss, since it points along ${axis}.`;
  return found === predicted ? `${reading}, as predicted.` : `${reading}: noise has spoiled the prediction.`;
}

/**
 * @param {Circuit} circuit
 * @param {Shot} shot
 * @param {number} step
 * @returns {HTMLElement[]}
 */
export function keyEquation(circuit, shot, step) {
  const { purification, keys, measurements } = circuit;
  if (!purification) {
    const reason = circuit.isHaar
      ? "With Haar gates there is no key: each outcome nudges the arrow, and no product of them fixes it. The dots are the other shots."
      : `The reference has not purified by step ${circuit.depth}, the last one here, so there are no key measurements so far.`;
    return [h("p", { class: "muted" }, reason)];
  }

  const { constant } = purification;
  if (constant === undefined || keys.length === 0) {
    const reason = constant
      ? `The reference ends along ${constant > 0 ? "+" : "−"}${purification.axis} whatever the outcomes, so it needs no key.`
      : "The reference's sign depends on a reset, whose outcome is not recorded. So the record holds no key.";
    return [h("p", { class: "muted" }, reason)];
  }

  const signs = keys.map((at) => signOfBit(shot.record[at]));
  /** @param {number[]} factors */
  const product = (factors) => factors.reduce((all, sign) => all * sign, 1);
  /** @param {number} sign @param {number} time When it becomes known. @param {string} note */
  const factor = (sign, time, note) =>
    time > step ? chip("unknown", "?", note) : chip(signClass(sign), signText(sign), note);

  const spelled = keys.length > MOST_FACTORS ? MOST_FACTORS - 1 : keys.length;
  const factors = keys
    .slice(0, spelled)
    .map((at, index) => factor(signs[index], measurements[at].t, measurementName(circuit, at)));
  if (spelled < keys.length)
    factors.push(factor(product(signs.slice(spelled)), purification.time, `${keys.length - spelled} more`));

  const predicted = constant * product(signs);
  const operator = (/** @type {string} */ sign) => h("span", { class: "operator" }, sign);
  const rule =
    `The ${keys.length === 1 ? "ringed **key measurement**" : `product of the ${keys.length} ringed **key measurements**`}, ` +
    `times a constant $c$, gives the reference's sign along ${purification.axis}` +
    (circuit.isNoisy
      ? ", except in shots where noise has flipped the product or the reference."
      : " in every shot.");
  return [
    h("p", {}, rich(rule)),
    h(
      "p",
      { class: "circuit-product" },
      chip("constant", signText(constant), "$c$"),
      factors.flatMap((known) => [operator("×"), known]),
      operator("="),
      factor(predicted, purification.time, `R along ${purification.axis}`),
    ),
    h(
      "p",
      { class: "muted" },
      step === circuit.depth
        ? verdict(shot, purification.axis, predicted)
        : "R is measured after the last step.",
    ),
  ];
}
