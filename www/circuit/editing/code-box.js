// A box for a program's text, with numbered lines and a place for what is wrong with it.

import { h, uniqueId } from "../../ui/dom.js";

/** @param {string} label @param {() => void} onInput */
export function codeBox(label, onInput) {
  const error = h("p", { class: "control-error", id: uniqueId(), role: "alert" });
  const numbers = h("pre", { "aria-hidden": true });
  const box = h("textarea", {
    "aria-label": label,
    "aria-describedby": error.id,
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
    onscroll: () => (numbers.scrollTop = box.scrollTop),
    oninput: () => {
      numberLines();
      onInput();
    },
  });

  let count = 0;

  function numberLines() {
    const lines = box.value.split("\n").length;
    if (lines === count) return;
    count = lines;
    numbers.textContent = Array.from({ length: count }, (_, line) => line + 1).join("\n");
    numbers.scrollTop = box.scrollTop;
  }

  return {
    box,
    element: h("div", { class: "code-box" }, h("div", null, numbers, box), error),
    /** @param {string} text */
    show(text) {
      if (box.value !== text) box.value = text;
      numberLines();
    },
    /** Marks the line that the message names. @param {string} message Empty for none. */
    showError(message) {
      if (message !== error.textContent) error.textContent = message;
      const line = Number(/\bLine (\d+)/.exec(message)?.[1] ?? 0);
      box.ariaInvalid = message ? "true" : null;
      box.classList.toggle("marked", line > 0);
      box.style.setProperty("--line-number", String(line));
      if (line > 0 && document.activeElement !== box)
        box.scrollTop = (line - 4) * parseFloat(getComputedStyle(box).lineHeight);
    },
  };
}
