// The circuit view as a figure: with a choice of circuit, its data as tables, and downloads.

import { sourceOf } from "../engine/links.js";
import { callEngine } from "../engine/pool.js";
import { disclosure } from "../ui/disclosure.js";
import { download, h } from "../ui/dom.js";
import { asPng } from "../ui/figure.js";
import { notice } from "../ui/screen.js";
import { dataTable } from "../ui/table.js";
import { formatEstimate } from "../ui/text.js";
import { sketchOfReport } from "./listing.js";
import { signOfBit } from "./model.js";
import { standaloneSvg } from "./picture.js";
import { circuitView } from "./view.js";

/** @import { Report } from "../engine/types.js" */

/** @param {import("./view.js").Options} options */
export function circuitCard(options) {
  const view = circuitView({ ...options, sketchOf: sketchOfReport });
  /** @type {Report | undefined} */
  let shown;

  const choice = h("select", { onchange: () => shown && show(shown) });
  const chooser = h("label", { hidden: true }, "Circuit ", choice);
  const score = h("p", { class: "circuit-score", hidden: true });
  const decoding = h("div", { class: "slot" });
  /** @type {import("./editing/editor.js").Editor | undefined} */
  let editor;
  const tables = h("div", { class: "columns" });
  const files = h("div", { class: "row" });
  const filesButton = disclosure("Stim and QASM", files, listFiles);
  const picture = () =>
    standaloneSvg(view.stage.diagram, shown ? `Circuit ${Number(choice.value) + 1}. ${sourceOf(shown)}` : "");
  /** @param {string} format @param {() => string | Promise<Blob>} content */
  const saveButton = (format, content) => {
    const onclick = async () => download(`circuit.${format.toLowerCase()}`, await content());
    return h("button", { class: "quiet", "aria-label": `Download ${format}`, onclick }, format);
  };
  const tools = h(
    "div",
    { class: "figure-tools" },
    disclosure("Table", tables, fillTables),
    saveButton("SVG", picture),
    saveButton("PNG", () => asPng(picture())),
    !options.hideKey && filesButton,
  );
  const element = h(
    "section",
    { class: "card stack", "aria-label": "The circuit", hidden: true },
    h("header", { class: "circuit-header" }, h("h2", {}, "One circuit, shot by shot"), chooser, tools),
    files,
    view.element,
    decoding,
    score,
    tables,
  );

  function fillTables() {
    const { circuit, shot } = view;
    if (tables.hidden || !circuit || !shot) return;
    const outcomes = circuit.measurements.map(({ t, site, key, bond, pauli }, at) => ({
      step: t,
      qubit: site,
      ...(circuit.isIsing && { measures: bond ? "XX with the next" : "Z" }),
      ...(pauli && { measures: pauli.replaceAll("*", " ") }),
      outcome: signOfBit(shot.record[at]),
      ...(options.hideKey || circuit.isHaar ? {} : { key: key ? "yes" : "no" }),
    }));
    const path = shot.path.slice(1).map(({ t, x, y, z, entropy }) => ({ step: t, x, y, z, entropy }));
    tables.replaceChildren(
      dataTable(outcomes, { caption: "Measurements" }),
      dataTable(path, { caption: "The reference's Bloch vector" }),
    );
  }

  async function listFiles() {
    const report = shown;
    if (files.hidden || !report) return;
    const failure = h("div");
    // Each file is made when it is asked for, since together they may not fit in memory.
    const save = (/** @type {string} */ name) =>
      callEngine("studyFile", [report.link, name], { bundle: "studies" }).then(
        ({ bytes }) => download(name, bytes),
        (error) => failure.replaceChildren(notice(error.message, "error")),
      );
    const buttons = await callEngine("studyFileNames", [report.link], { bundle: "studies" }).then(
      (/** @type {string[]} */ names) =>
        names
          .filter((name) => name.startsWith(`circuit${choice.value}_`))
          .map((name) => h("button", { class: "quiet", onclick: () => save(name) }, name)),
      (error) => [notice(error.message, "error")],
    );
    if (report === shown) files.replaceChildren(...buttons, failure);
  }

  /** @param {Report} report */
  function show(report) {
    const circuits = report.tables.circuit ?? [];
    if (circuits.length === 0) return;
    const wanted = Number(choice.value);
    const index = circuits.some(({ circuit }) => circuit === wanted) ? wanted : circuits[0].circuit;
    if (report !== shown) {
      if (!files.hidden) filesButton.click();
      choice.replaceChildren(
        ...circuits.map(({ circuit, L, p }) =>
          h("option", { value: circuit }, `${circuit + 1}: L = ${L}, p = ${p}`),
        ),
      );
      choice.value = String(index);
    }
    shown = report;
    element.hidden = false;
    chooser.hidden = circuits.length === 1;
    if (editor) editor.which = index === 0 ? {} : undefined;
    view.show(report, index);
    void listFiles();

    const scores = (report.tables.score ?? []).filter(({ circuit }) => circuit === index);
    score.hidden = scores.length === 0;
    const accuracies = scores.map(
      ({ axis, accuracy, accuracy_err }) => `${axis}: ${formatEstimate(accuracy, accuracy_err)}`,
    );
    score.textContent = `The decoder's accuracy on shots that it has not seen (0.5 is guessing). ${accuracies.join("; ")}.`;
  }

  view.element.addEventListener("draw", fillTables);
  /** @param {NonNullable<typeof editor>} attached */
  function attach(attached) {
    editor = attached;
    view.element.prepend(editor.element);
  }
  return { element, show, picture, stage: view.stage, attach, decoding };
}
