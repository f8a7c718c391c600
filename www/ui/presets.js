// A study's presets as buttons. The one whose experiment is on show is lit.

import { plan } from "../lab.js";
import { h } from "./dom.js";
import { rich } from "./text.js";

/** @typedef {{ label: string, settings: string }} Preset */

export class Presets {
  element = h("div", { class: "presets", role: "group", "aria-label": "Presets" });
  /** @type {string | undefined} */
  #link;

  /** @param {string} study @param {Preset[]} presets @param {(settings: string) => void} onChoose */
  offer(study, presets, onChoose) {
    for (const { label, settings } of presets) {
      const attributes = { "aria-pressed": false, onclick: () => onChoose(settings) };
      const button = this.element.appendChild(h("button", attributes, h("span", null, rich(label))));
      plan(`study=${study}&${settings}`).then(
        ({ link }) => {
          button.dataset.link = link;
          this.light(this.#link);
        },
        // A preset that needs a file has no link of its own.
        () => {},
      );
    }
  }

  /** @param {string | undefined} link */
  light(link) {
    this.#link = link;
    for (const button of this.element.querySelectorAll("button"))
      button.ariaPressed = String(link !== undefined && button.dataset.link === link);
  }
}
