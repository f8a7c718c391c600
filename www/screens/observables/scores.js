// The scores of several networks, side by side.

import { h } from "../../ui/dom.js";
import { dataTable } from "../../ui/table.js";

/** @import { Report, Row } from "../../engine/types.js" */

const COLUMNS = {
  network: "Network",
  accuracy: "Accuracy (%)",
  paper: "The paper (%)",
  values: "Expectation values",
  measurement_settings: "Measurement settings",
};

/** @param {Row} score */
function inPercent(score) {
  const { accuracy, accuracy_err, paper } = score;
  return {
    ...score,
    accuracy: 100 * accuracy,
    accuracy_err: 100 * accuracy_err,
    paper: paper && 100 * paper,
  };
}

export function scoreboard() {
  const element = h("div", { class: "card scoreboard", hidden: true });
  /** @param {Report} report */
  function show({ tables: { score = [] } }) {
    element.hidden = score.length < 2;
    element.replaceChildren(
      dataTable(score.map(inPercent), { caption: "Each network, on fresh states", columns: COLUMNS }),
    );
  }
  return { element, show };
}
