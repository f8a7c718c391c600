// The shots of a design: the crossing that they show, and the device's errors beside the plan's.

import { h } from "../../ui/dom.js";
import { dataTable } from "../../ui/table.js";
import { keyTotals } from "../critical/design.js";
import { fitHeadline } from "../critical/headline.js";

/** @import { Report } from "../../engine/types.js" */

const ERRORS = { error: "Error", planned: "Planned", measured: "Measured", verdict: "The device is" };

const CONFIRMATIONS = {
  circuit: "Circuit",
  axis: "Axis",
  shots: "Shots",
  accuracy: "Accuracy",
  planned_accuracy: "Planned",
};

/** What stands before the figures, and what after them. @param {Report} report */
export function deviceViews(report) {
  const { keys, errors, confirmations } = report.tables;
  const [headline, missed] = [fitHeadline(), confirmations.filter(({ confirmed }) => !confirmed)];
  headline.show(report);
  const card = h(
    "section",
    { class: "card stack", "aria-label": "The device and its plan" },
    h("h2", null, "The device and its plan"),
    keyTotals(keys),
    dataTable(errors, { caption: "The uniform errors that explain the shots best", columns: ERRORS }),
    missed.length > 0 &&
      dataTable(missed, { caption: "Keys that were not confirmed", columns: CONFIRMATIONS }),
  );
  return [headline.element, card];
}
