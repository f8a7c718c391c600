// A student's answers, results and links as one sheet. It is made from the kept work, whatever the page has on show.

import { circuitCard } from "../circuit/card.js";
import { callEngine } from "../engine/pool.js";
import { sceneOf } from "../entanglement/circuits.js";
import { standaloneCanvas } from "../entanglement/drawing.js";
import { titleOf } from "../entanglement/words.js";
import { figures } from "../lab.js";
import { learningCurve } from "../training/curve.js";
import { linkTo, wholeAddress } from "../ui/address.js";
import { h } from "../ui/dom.js";
import { dataTable } from "../ui/table.js";
import { rich } from "../ui/text.js";
import { engine } from "./engine.js";
import { figuresOf, isSlow, settingsOf, viewOf } from "./experiment.js";
import { raceTable } from "./game.js";
import { messageOf, prose } from "./pieces.js";
import { startOf } from "./puzzle.js";
import { confirmVerdict } from "./sitting.js";

/** @import { Report, Row } from "../engine/types.js" */
/** @import { Figure } from "../ui/figure.js" */
/** @import { Part } from "./format.js" */
/** @import { Sitting } from "./sitting.js" */
/** @import { Result, Work } from "./work.js" */

const SCORE_COLUMNS = { axis: "Axis", accuracy: "Accuracy" };
const KERNEL_COLUMNS = Object.fromEntries(
  ["family", "paths", "observable", "qubit", ..."IXYZ"].map((name) => [name, name]),
);

/** @param {string} link */
function linkLine(link) {
  const href = wholeAddress(link);
  return h("p", { class: "link" }, h("a", { href }, href));
}

/** @param {string} source @param {string} alt */
const picture = (source, alt) => h("img", { src: `data:image/svg+xml,${encodeURIComponent(source)}`, alt });

/** @param {Figure} figure */
const figurePicture = async (figure) =>
  picture(await callEngine("figureSvg", [JSON.stringify(figure)]), figure.title);

/** Drawings take their colours from the page, and paper is white. @param {() => HTMLElement} draw */
function onPaper(draw) {
  const { dataset } = document.documentElement;
  const { theme } = dataset;
  try {
    dataset.theme = "light";
    return draw();
  } finally {
    dataset.theme = theme;
  }
}

/** @param {Part} run @param {Report} report */
function circuitPicture(run, report) {
  const life = new AbortController();
  const card = circuitCard({ signal: life.signal, hideKey: run.key === "hidden" });
  const holder = document.body.appendChild(h("div", { hidden: true }, card.element));
  try {
    card.show(report);
    return onPaper(() => picture(card.picture(), "The circuit"));
  } finally {
    holder.remove();
    life.abort();
  }
}

/** @param {Report} report */
const entanglementPicture = ({ link }) =>
  sceneOf(link, Infinity).then(
    (scene) => onPaper(() => h("img", { src: standaloneCanvas(scene).toDataURL(), alt: titleOf(scene) })),
    (error) => h("p", null, error.message),
  );

/** Every row, since a sheet has no button that shows more. @param {Row[] | undefined} rows @param {string} caption @param {Record<string, string>} columns */
function table(rows, caption, columns) {
  const element = rows && dataTable(rows, { caption, columns });
  const more = element?.querySelector("button");
  while (more && !more.hidden) more.click();
  return element?.querySelector("table");
}

/** @param {Row} news */
function trainingPicture(news) {
  return figurePicture({ ...learningCurve(/** @type {any} */ (news)), title: `Training: ${news.label}` });
}

/** @param {Part} run @param {Result} result */
async function resultOnSheet(run, { report, training }) {
  const { study } = report.settings;
  const view = viewOf(run, study);
  return [
    view === "circuit" && [
      circuitPicture(run, report),
      table(report.tables.score, `The ${report.settings.decoder} decoder, on fresh shots`, SCORE_COLUMNS),
    ],
    view === "entanglement" && (await entanglementPicture(report)),
    view === "kernels" &&
      table(
        report.tables.kernels,
        "The learned observables: each qubit's factor, in Pauli operators",
        KERNEL_COLUMNS,
      ),
    await Promise.all(figuresOf(run, await figures(report), study).map(figurePicture)),
    await Promise.all(training.map(trainingPicture)),
    linkLine(report.link),
  ];
}

/** The slow results that were kept, and the result that the student left on show. @param {Part} run @param {Sitting} sitting */
async function runOnSheet(run, sitting) {
  const { progress, solver } = sitting;
  const { changes, collapse } = progress.of(run);
  const results = [...progress.resultsOf(run)];
  if (changes) {
    const last = await engine.plan((await settingsOf(run, sitting)).resumed);
    if (!isSlow(last)) results.push({ report: await solver.report(last.link), training: [] });
  }
  if (results.length === 0) return h("p", null, "Not run.");
  return [
    collapse && [await figurePicture(collapse.figure), h("p", { class: "given" }, rich(collapse.words))],
    !collapse && run.figures?.includes("by-hand") && h("p", { class: "given" }, "Not collapsed by hand."),
    await Promise.all(results.map((result) => resultOnSheet(run, result))),
  ];
}

/** @param {Part} task @param {Work} work */
function taskOnSheet({ kind, choice }, { given, draft, done, revealed, tries = 0, hints = 0, link, race }) {
  const answer = (/** @type {string} */ text) =>
    h("p", { class: "given" }, choice.length > 0 ? rich(text) : text);
  const mark = revealed ? "Answer shown by the lab" : done ? "Right" : "Not right";
  const details = [
    given && ["question", "edit"].includes(kind) && `${mark}. Tries: ${tries}.`,
    hints > 0 && `Hints: ${hints}.`,
  ];
  const unchecked = draft?.trim() !== given && draft?.trim();
  return [
    given ? answer(given) : !unchecked && h("p", { class: "given" }, "Not answered."),
    details.some(Boolean) && h("p", null, details.filter(Boolean).join(" ")),
    unchecked && [answer(unchecked), h("p", null, kind === "predict" ? "Not committed to." : "Not checked.")],
    race && raceTable(race).querySelector("table"),
    link && linkLine(link),
  ];
}

/** The solution, or else the circuit that the student left. @param {Part} edit @param {Sitting} sitting */
async function editOnSheet(edit, sitting) {
  const puzzle = await startOf(edit, sitting);
  const work = sitting.progress.of(edit);
  const edits = work.done ? work.given : (work.draft ?? work.given);
  const report = puzzle && edits ? await sitting.solver.report({ ...puzzle.start, edits }) : undefined;
  return [report && circuitPicture(edit, report), taskOnSheet(edit, { ...work, link: report?.link })];
}

/** An experiment that fails costs the sheet that one part. @param {Part} part @param {Sitting} sitting */
async function section(part, sitting) {
  const failure = (/** @type {unknown} */ error) =>
    h("p", null, `The lab could not go over this part. ${messageOf(error)}`);
  const withExperiment = { run: runOnSheet, edit: editOnSheet }[part.kind];
  const content = withExperiment
    ? await withExperiment(part, sitting).catch(failure)
    : [
        await confirmVerdict(part, sitting).then(() => "", failure),
        taskOnSheet(part, sitting.progress.of(part)),
      ];
  return h("section", null, h("h2", null, part.label), prose(part.text), content);
}

/** @param {Sitting} sitting */
export async function sheet(sitting) {
  const { assignment, progress, student } = sitting;
  const { title, parts } = assignment.exercise;
  const sections = await Promise.all(
    parts.filter(({ kind }) => kind !== "read").map((part) => section(part, sitting)),
  );
  const { done, total } = progress.count();
  const about = [student.name, student.course, new Date().toLocaleString(), `${done} of ${total} tasks done`];
  return h(
    "article",
    { class: "hand-in" },
    h("h1", null, rich(title)),
    h("p", null, about.filter(Boolean).join(" · ")),
    sections,
    h("p", null, h("a", { href: linkTo(assignment.pairs) }, "The exercise")),
  );
}
