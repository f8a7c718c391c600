// What the circuits show, in words and as a table.

import { counted } from "../ui/text.js";
import { crossesMiddle, entropyOf, halfOf, hasClusters } from "./circuits.js";
import { census } from "./rasters.js";

/** @import { Circuit, Scene } from "./circuits.js" */

/** The entropy of half the chain, and the arcs that account for it. @param {Scene} scene @param {Circuit} circuit */
export function headlineOf({ step, settings }, circuit, isBrief = false) {
  const bits = counted(Number(entropyOf(circuit, step, halfOf(circuit)).toFixed(2)), "bit");
  if (settings.gates === "haar" || settings.start === "mixed")
    return isBrief ? bits : `${bits} in the left half`;
  const arcs = circuit.arcs.filter((arc) => crossesMiddle(circuit, arc));
  return `${arcs.length} arcs${isBrief ? "" : " cross the middle"}: ${bits}`;
}

/** @param {Scene} scene */
export function titleOf({ circuits }) {
  if (circuits[0].rate === null) return `Your circuit of ${counted(circuits[0].width, "qubit")}`;
  const rates = ["", ", at two measurement rates", ", at three measurement rates"][circuits.length - 1];
  return `One circuit of ${circuits[0].width} qubits${rates}`;
}

/** In place of the picture. @param {Scene} scene */
export function summaryOf(scene) {
  const each = (/** @type {Circuit} */ circuit) => {
    const { sizes, largest } = census(circuit.picture);
    const share = Math.round((100 * sizes[largest]) / sizes.length);
    const cluster = sizes.length > 0 ? ` The largest cluster fills ${share}% of space and time.` : "";
    return `${circuit.rate === null ? "" : `At p = ${circuit.rate}, `}${headlineOf(scene, circuit)}.${cluster}`;
  };
  return [`After step ${scene.step} of ${scene.circuits[0].depth}.`, ...scene.circuits.map(each)].join(" ");
}

/** @param {Scene} scene */
export function captionOf(scene) {
  const [{ gates, start, layout }, { circuits }] = [scene.settings, scene];
  const counting =
    start === "mixed"
      ? "A maximally mixed chain has none, and a pure one has one for each qubit."
      : "Every two that cross a cut carry one bit of entanglement.";
  const top =
    gates === "haar"
      ? "**Above**, the entropy at each cut after the step shown. Dots are the qubits just measured."
      : `**Above**, each arc joins the two ends of a stabilizer. ${counting} ` +
        (gates === "ising" ? "Measuring XX links them" : "Gates stretch them") +
        `, and ${gates === "ising" ? "measuring Z" : "measurements"} (dots) ${gates === "ising" ? "cuts" : "cut"} them.`;
  const bottom = hasClusters(scene)
    ? "**Below**, the clusters: XX joins two neighbours, and a qubit lasts into the next step unless Z is measured. " +
      "The largest in view is in full colour."
    : "**Below**, the entropy of the qubits to the left of every cut, at every step.";
  const ring = "The ring is drawn opened out, so whatever is shared across its join crosses every cut.";
  return [top, bottom, layout === "line" || circuits[0].rate === null ? "" : ring].join(" ").trim();
}

/** The entropy at each cut, after the step shown. @param {Scene} scene */
export function rowsOf({ circuits, step }) {
  const row = (/** @type {number} */ size) => ({
    "qubits to the left": size,
    ...Object.fromEntries(
      circuits.map((circuit) => [
        circuit.rate === null ? "entropy" : `p = ${circuit.rate}`,
        entropyOf(circuit, step, size),
      ]),
    ),
  });
  return Array.from({ length: circuits[0].width }, (_, site) => row(site + 1));
}
