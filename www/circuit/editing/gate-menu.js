// Asks which gate should take another's place.

import { h } from "../../ui/dom.js";
import { clamp } from "../frame.js";
import { NONE } from "../model.js";
import { qubitsInWords } from "../story.js";
import { gateLabel } from "../symbols.js";
import { choices } from "./choices.js";

/** The edit that takes an edit back. */
export const ORIGINAL = "original";
/** In pixels, from the middle of the gate and from the window's edges. */
const [BESIDE, GAP] = [30, 14];

/**
 * @param {import("./places.js").Place} place
 * @param {{ x: number, y: number }} point Of the gate, in the browser's window.
 * @param {HTMLElement} parent
 * @param {(value: string) => void} onChoose
 */
export function openGateMenu({ t, qubits, operation }, { x, y }, parent, onChoose) {
  const option = (/** @type {string} */ value, label = gateLabel(value)) => {
    const onclick = () => {
      menu.close();
      onChoose(value);
    };
    return h("button", { "aria-pressed": value === operation?.name, onclick }, label);
  };
  const title = `Step ${t}: the gate on ${qubitsInWords(qubits)}`;
  // “No gate” stands for the identity.
  const names = choices()[qubits.length === 1 ? "one" : "two"].filter((name) => !/^I+$/.test(name));
  const menu = h(
    "dialog",
    { class: "gate-menu", "aria-label": title, onclose: () => menu.remove() },
    h(
      "div",
      null,
      h("h3", null, title),
      h("div", { class: "row" }, option(NONE, "No gate"), operation?.edited && option(ORIGINAL, "As it was")),
      h(
        "div",
        { class: "gate-names" },
        names.map((name) => option(name)),
      ),
      qubits.length === 2 &&
        h(
          "p",
          { class: "muted small" },
          `CX is a CNOT that qubit ${qubits[0]} controls, and XCZ one that qubit ${qubits[1]} controls.`,
        ),
    ),
  );
  // Its content fills it, so only a click outside has the dialog itself as its target.
  menu.onclick = ({ target }) => target === menu && menu.close();
  menu.onkeydown = (event) => {
    const buttons = [...menu.querySelectorAll("button")];
    const move = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!move) return;
    event.preventDefault();
    const at = buttons.findIndex((button) => button === document.activeElement);
    buttons.at((at + move) % buttons.length)?.focus();
  };
  parent.append(menu);
  menu.showModal();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const { clientWidth, clientHeight } = document.documentElement;
  const left = x + BESIDE + width + GAP < clientWidth ? x + BESIDE : x - BESIDE - width;
  menu.style.left = `${clamp(left, GAP, clientWidth - width - GAP)}px`;
  menu.style.top = `${clamp(y - height / 3, GAP, clientHeight - height - GAP)}px`;
}
