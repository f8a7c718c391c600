// A study's presets as buttons. The one whose experiment is in hand is lit.

import { fullLink, readLink } from "../engine/links.js";
import { h } from "./dom.js";
import { rich } from "./text.js";

/** @typedef {{ label: string, settings: string }} Preset */

export class Presets {
  element = h("div", { class: "presets", role: "group", "aria-label": "Presets" });

  /** @param {string} study @param {Preset[]} presets @param {(settings: string) => void} onChoose @param {string} [title] Stands before them. */
  offer(study, presets, onChoose, title) {
    if (title && presets.length > 0) this.element.append(h("span", null, title));
    for (const { label, settings } of presets) {
      const link = fullLink({ study, ...readLink(settings) });
      const attributes = { "data-link": link, onclick: () => onChoose(settings) };
      this.element.append(h("button", attributes, h("span", null, rich(label))));
    }
  }

  /** @param {string} link */
  light(link) {
    for (const button of this.element.querySelectorAll("button"))
      button.ariaPressed = String(button.dataset.link === link);
  }
}
