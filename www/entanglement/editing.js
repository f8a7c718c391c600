// The diagram of one of the circuits whose entanglement is drawn, in which it can be edited.

import { sketchOf } from "../circuit/listing.js";
import { isGiven } from "../circuit/model.js";
import { identityOf } from "../circuit/sketch.js";
import { Stage } from "../circuit/stage.js";
import { disclosure } from "../ui/disclosure.js";
import { h } from "../ui/dom.js";
import { notice } from "../ui/screen.js";
import { whichOf } from "./circuits.js";

/** @import { Editor } from "../circuit/editing/editor.js" */
/** @import { Scene } from "./circuits.js" */

/** For the wires, in pixels. */
const HEIGHT = 264;

/** @param {(step: number) => void} onStep @param {AbortSignal} signal @param {() => void} onToggle */
export function editingPanel(onStep, signal, onToggle) {
  /** @type {Scene | undefined} */
  let scene;
  /** @type {Editor | undefined} */
  let editor;
  let [panel, laid] = [0, ""];

  const stage = new Stage({ height: () => HEIGHT, onStep: (step) => onStep(Math.max(1, step)), signal });
  const caption = h("p", { class: "muted small" });
  const problem = h("div", { class: "slot" });
  const element = h("div", { class: "circuit" }, problem, stage.element, caption);
  const button = disclosure("Edit the circuit", element, () => {
    draw();
    onToggle();
  });
  button.className = "";
  button.hidden = true;
  const open = () => element.hidden && !button.hidden && button.click();

  function draw() {
    if (!scene) return;
    const { circuits, step } = scene;
    const circuit = circuits[Math.min(panel, circuits.length - 1)];
    if (editor) editor.which = whichOf(circuit);
    if (element.hidden) return;
    caption.textContent =
      circuits.length > 1 ? `The circuit at p = ${circuit.rate}. An edit is made at every rate.` : "";
    try {
      if (circuit.link !== laid)
        stage.lay(sketchOf(circuit.link), identityOf(circuit.link) === identityOf(laid));
      laid = circuit.link;
      stage.element.hidden = false;
      problem.replaceChildren();
      stage.draw({ step });
    } catch (/** @type {any} */ error) {
      stage.element.hidden = true;
      problem.replaceChildren(notice(error.message));
    }
  }

  return {
    element,
    button,
    stage,
    /** @param {Editor} attached */
    attach(attached) {
      editor = attached;
      element.prepend(editor.element);
      button.hidden = false;
    },
    /** @param {Scene} next */
    show(next) {
      const isOwn = (/** @type {Scene | undefined} */ some) =>
        isGiven(some?.settings.stim) || isGiven(some?.settings.edits);
      const opens = isOwn(next) && !isOwn(scene);
      scene = next;
      if (opens) open();
      draw();
    },
    /** Looks at a qubit of a panel. Without a step it is on the chain, and its measurement is added or removed. @param {{ panel: number, site: number, step?: number }} place */
    goTo({ panel: chosen, site, step }) {
      panel = chosen;
      if (!step) open();
      draw();
      const { frame } = stage;
      if (!frame || !scene || element.hidden) return;
      frame.centreOn({ column: frame.centre.column, site });
      draw();
      if (!step) editor?.pick({ column: frame.sketch.offsets[scene.step + 1] - 1, site });
    },
  };
}
