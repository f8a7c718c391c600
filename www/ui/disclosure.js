// A button that shows and hides a panel.

import { h } from "./dom.js";

/** @param {string} label @param {HTMLElement} panel @param {() => void} onToggle */
export function disclosure(label, panel, onToggle) {
  const button = h("button", { class: "quiet", "aria-expanded": false }, label);
  panel.hidden = true;
  button.onclick = () => {
    panel.hidden = !panel.hidden;
    button.ariaExpanded = String(!panel.hidden);
    onToggle();
  };
  return button;
}
