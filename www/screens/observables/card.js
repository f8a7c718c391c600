// A network's observables: live while it trains, and afterwards with its score and its downloads.

import { sourceOf } from "../../engine/links.js";
import { callEngine } from "../../engine/pool.js";
import { coalesced, download, h, useStyles } from "../../ui/dom.js";
import { asCsv } from "../../ui/figure.js";
import { notice } from "../../ui/screen.js";
import { stats } from "../../ui/stats.js";
import { dataTable } from "../../ui/table.js";
import { formatEstimate, formatNumber } from "../../ui/text.js";
import { factorColumn } from "./factors.js";

await useStyles("observables");

/** @import { Report, Row } from "../../engine/types.js" */
/**
 * @typedef {object} Observables
 * @property {string} name
 * @property {import("./factors.js").Factor[][]} factors For qubits A and B.
 * @property {string[]} products The names of the observables.
 * @property {number} settings
 *
 * @typedef {Observables & { model: Row, kernels: Row[], paper: number | null }} Network
 */

const CAPTION =
  "Each arrow is a kernel's X, Y and Z part, which is the axis to measure that qubit along. A short arrow means " +
  "that the kernel is mostly the identity. Kernels are scaled to length 1, and their signs mean nothing.";

/** @param {Observables} observables @returns {[string, string][]} */
const sizeStats = ({ products, settings }) => [
  ["Expectation values", String(products.length)],
  ["Measurement settings", String(settings)],
];

/** @param {Network} network @returns {[string, string][]} */
function scoreStats({ model, paper }) {
  /** @type {[string, string]} */
  const own = ["Accuracy", `${formatEstimate(100 * model.accuracy, 100 * model.accuracy_err)}%`];
  return paper ? [own, ["The paper's", `${formatNumber(100 * paper)}%`]] : [own];
}

/** @param {(network: Network, fileName?: string) => unknown} [onNetwork] Is awaited before a trained network comes on show. */
export function observablesCard(onNetwork) {
  /** @type {Network | undefined} */
  let network;
  let origin = "";
  /** Whether the network on show came from a file, and so cannot be had from a report. */
  let wasOpened = false;
  let turns = 0;
  /** The last report's networks. @type {Row[]} */
  let models = [];
  let modelsSource = "";
  /** News of the network in training. @type {Observables & { unit: number } | undefined} */
  let live;

  const title = h("h2");
  const choice = h("select", { "aria-label": "Network shown", onchange: () => choose(choice.selectedIndex) });
  const numbers = h("div");
  const columns = ["A", "B"].map(factorColumn);
  const products = h("p", { class: "products" });
  const table = h("div", { hidden: true });
  const problem = h("div", { class: "slot" });
  const caption = h("p", { class: "caption" });
  const tableButton = h("button", { class: "quiet", "aria-expanded": false, onclick: toggleTable }, "Table");
  const source = () => `The network ${network?.name}. ${choice.selectedIndex < 0 ? origin : modelsSource}`;
  const saveTable = async () => download("kernels.csv", await asCsv(network?.kernels ?? [], source()));
  const saveNetwork = () => download("network.json", JSON.stringify(network?.model, null, 1));
  const tools = h(
    "div",
    { class: "figure-tools" },
    tableButton,
    h("button", { class: "quiet", "aria-label": "Download CSV", onclick: saveTable }, "CSV"),
    h("button", { class: "quiet", onclick: saveNetwork }, "Save network"),
  );
  const element = h(
    "section",
    { class: "card stack learned apart", "aria-label": "The network's observables", hidden: true },
    h("header", null, title, choice, tools),
    problem,
    numbers,
    h(
      "div",
      { class: "qubits" },
      columns.map((column) => column.element),
    ),
    products,
    table,
    caption,
  );

  function draw() {
    const shown = live ?? network;
    element.hidden = !shown;
    element.classList.toggle("live", Boolean(live));
    if (!shown) return;
    title.textContent = `${live ? "Training" : "The observables of"} ${shown.name}`;
    tools.hidden = Boolean(live);
    choice.hidden = Boolean(live) || models.length < (choice.selectedIndex < 0 ? 1 : 2);
    numbers.replaceChildren(stats([...sizeStats(shown), ...(network && !live ? scoreStats(network) : [])]));
    columns.forEach((column, qubit) => column.show(shown.factors[qubit]));
    products.textContent = `It measures ${shown.products.join(", ")}.`;
    caption.textContent = `${live ? "" : origin} ${CAPTION}`;
    const rows = !live && !table.hidden && network?.kernels;
    table.replaceChildren(rows ? dataTable(rows, { caption: "The factors of each observable" }) : "");
  }

  const drawSoon = coalesced(element, async () => {
    await new Promise(requestAnimationFrame);
    draw();
  });

  function toggleTable() {
    table.hidden = !table.hidden;
    tableButton.ariaExpanded = String(!table.hidden);
    draw();
  }

  /** Of calls that overlap, the last wins. @param {string | Promise<string>} json @param {string} from @param {string} [fileName] */
  async function adopt(json, from, fileName) {
    const turn = ++turns;
    /** @type {Network} */
    const read = await callEngine("inspectModel", [await json], { bundle: "neural" });
    if (turn !== turns) return;
    [network, origin, wasOpened] = [read, from, fileName !== undefined];
    choice.selectedIndex = models.findIndex((model) => model.weights === read.model.weights);
    problem.replaceChildren();
    await onNetwork?.(read, fileName);
    draw();
  }

  /** @param {number} index */
  async function choose(index) {
    await adopt(JSON.stringify(models[index]), "").catch((error) => {
      element.hidden = false;
      problem.replaceChildren(notice(error.message, "error"));
    });
  }

  /** Goes back from a training that has ended to the network that was on show. */
  function rest() {
    live = undefined;
    draw();
  }

  return {
    element,
    rest,

    /** Takes any event of a run. Of networks that train side by side, it follows the latest to start. @param {any} event */
    follow(event) {
      if (event?.kind !== "observables" || event.unit < (live?.unit ?? 0)) return;
      live = event;
      void drawSoon();
    },

    /**
     * Shows the network that was on show if the report has it, or else the most accurate.
     * @param {Report} report
     * @param {boolean} isNew An earlier report does not take the place of a network that was opened from a file.
     */
    async showReport(report, isNew = true) {
      live = undefined;
      [models, modelsSource] = [report.tables.models ?? [], sourceOf(report)];
      choice.replaceChildren(...models.map((model) => h("option", null, model.network)));
      if (models.length === 0) return draw();
      const same = models.findIndex((model) => model.weights === network?.model.weights);
      choice.selectedIndex = same;
      if (wasOpened && !isNew) return draw();
      const best = Math.max(...models.map((model) => model.accuracy));
      await choose(same >= 0 ? same : models.findIndex((model) => model.accuracy === best));
    },

    /** Rejects, and changes nothing, if the file holds no network. @param {File} file @param {string} from @param {boolean} isOwn Whether a run made it. */
    open: (file, from, isOwn = false) => adopt(file.text(), from, isOwn ? undefined : file.name),
  };
}
