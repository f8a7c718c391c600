// The sheet of counts to make, and the verdict on it once it is filled in.

import { run } from "../../lab.js";
import { download, h } from "../../ui/dom.js";
import { asCsv } from "../../ui/figure.js";
import { saveReport } from "../../ui/report-files.js";
import { notice } from "../../ui/screen.js";
import { verdictCard } from "../data/verdict.js";

/** @import { Report } from "../../engine/types.js" */

const STEPS =
  "Each photon meets a quarter-wave plate, a half-wave plate and then a horizontal polariser. Count the " +
  "coincidences of each row for the same time, write them in the last column, and drop the sheet back here. " +
  "Only those counts enter the proof.";

/** @param {AbortSignal} signal */
export function sheetCard(signal) {
  /** @type {Report | undefined} */
  let plan;
  /** @type {File[] | undefined} */
  let latest;
  const result = h("div", { class: "slot stack" });
  const input = h("input", { type: "file", hidden: true });
  const save = async () => download("sheet.csv", await asCsv(plan?.tables.sheet ?? []));
  const actions = h(
    "div",
    { class: "row" },
    h("button", { class: "primary", onclick: save }, "Download the sheet"),
    h("button", { onclick: () => input.click() }, "Choose the filled sheet"),
    h("span", null, "or drop it here"),
    input,
  );
  const attributes = { class: "sheet card stack", "aria-label": "The sheet", hidden: true };
  const card = h(
    "section",
    attributes,
    h("h2", null, "Measure it"),
    h("p", null, STEPS),
    h("div", { class: "drop-zone" }, actions),
  );

  /** @param {File[]} files */
  async function judge(files) {
    if (files.length === 0) return;
    latest = files;
    const { drift, detectors } = plan?.settings ?? {};
    const shown = await run({ study: "state", drift, detectors }, { data: files, signal }).then(
      (report) => [
        verdictCard(
          report,
          h("p", { class: "muted small" }, `From ${files.map(({ name }) => name).join(", ")}.`),
        ),
        ...report.notes.map((note) => notice(note)),
        h("div", { class: "row" }, h("button", { onclick: () => saveReport(report) }, "Save this verdict")),
      ],
      (error) => [notice(error.message, "error")],
    );
    if (files === latest) result.replaceChildren(...shown);
  }

  input.onchange = () => {
    void judge([...(input.files ?? [])]);
    // So that choosing the same file again is a change too.
    input.value = "";
  };
  card.ondrop = (event) => {
    // Dropped anywhere else, a file is taken for the source.
    event.preventDefault();
    event.stopPropagation();
    document.querySelector(".intake")?.classList.remove("dragging");
    void judge([...(event.dataTransfer?.files ?? [])]);
  };
  return {
    element: h("div", { class: "slot stack" }, card, result),
    show(/** @type {Report} */ report) {
      plan = report;
      card.hidden = !report.tables.sheet;
    },
  };
}
