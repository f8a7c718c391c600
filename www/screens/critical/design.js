// A rehearsed design: what it asks of the device, and its circuits to download.

import { exportEnsemble } from "../../lab.js";
import { download, h } from "../../ui/dom.js";
import { notice } from "../../ui/screen.js";
import { stats } from "../../ui/stats.js";
import { formatNumber } from "../../ui/text.js";

/** @import { Report, Row } from "../../engine/types.js" */

/** The totals of the table `keys`. @param {Row[]} rows */
export function keyTotals(rows) {
  const sum = (/** @type {string} */ column) => formatNumber(rows.reduce((sum, row) => sum + row[column], 0));
  return stats([
    ["Circuits with a key", `${sum("keys")} of ${sum("circuits")}`],
    ["Shots", sum("shots")],
    ["Keys missed", sum("missed")],
  ]);
}

/** @param {string} link @param {HTMLElement} outcome */
async function save(link, outcome) {
  outcome.replaceChildren(notice("Writing the circuits…"));
  try {
    const { name, bytes } = await exportEnsemble(link);
    download(name, bytes);
    outcome.replaceChildren();
  } catch (/** @type {any} */ error) {
    outcome.replaceChildren(notice(error.message, "error"));
  }
}

export function designCard() {
  const element = h("section", { class: "card stack", "aria-label": "Run it on a device", hidden: true });
  return {
    element,
    /** @param {Report} report */
    show({ tables, settings, link, complete }) {
      element.hidden = !tables.keys || !complete;
      if (element.hidden) return element.replaceChildren();
      const outcome = h("div", { class: "slot" });
      element.replaceChildren(
        h("h2", null, "Run it on a device"),
        keyTotals(tables.keys),
        h(
          "p",
          null,
          `This rehearsal is of a ${settings.layout} with readout error ${settings.readout} and gate error ` +
            `${settings.depolarize}. Set your device's errors and its shots in all under More. Then run each circuit of ` +
            "the design as often as its manifest says, and drop the shots with the manifest on ",
          h("a", { href: "#study=decode" }, "Your data"),
          ".",
        ),
        h("p", null, h("button", { onclick: () => save(link, outcome) }, "Download design.zip")),
        outcome,
      );
    },
  };
}
