// Saves a report as the command line writes it, and shows a saved one without running it.

import { makeJob } from "../engine/jobs.js";
import { callEngine } from "../engine/pool.js";
import { showReport } from "./address.js";
import { download, h } from "./dom.js";

/** @param {import("../engine/types.js").Report} report */
export function saveReport(report) {
  download(`${report.settings.study}-report.json`, JSON.stringify(report));
}

/** @param {File} file */
export async function openReport(file) {
  const { data } = await makeJob("", file);
  await showReport(await callEngine("openReport", data));
}

/** @param {(error: Error) => void} onError */
export function openReportButton(onError) {
  const choose = () => {
    const input = h("input", { type: "file", accept: ".json,application/json" });
    input.onchange = () => input.files?.[0] && openReport(input.files[0]).catch(onError);
    input.click();
  };
  return h("button", { onclick: choose }, "Open report");
}
