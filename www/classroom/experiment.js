// The live experiment inside an exercise. What it shows is kept with the student's work.

import { circuitCard } from "../circuit/card.js";
import { Editor } from "../circuit/editing/editor.js";
import { TextPane, exclusiveSettings } from "../circuit/editing/text-pane.js";
import { CIRCUIT_SETTINGS, isGiven } from "../circuit/model.js";
import { entanglementCard } from "../entanglement/card.js";
import { collapseByHand } from "../screens/critical/by-hand.js";
import { observablesCard } from "../screens/observables/card.js";
import { asText } from "../ui/address.js";
import { isLocked } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { notice } from "../ui/screen.js";
import { OTHERS } from "./assignment.js";
import { engine, respelt } from "./engine.js";
import { messageOf } from "./pieces.js";

/** @import { Report, Row, Summary } from "../engine/types.js" */
/** @import { Card } from "../circuit/editing/workbench.js" */
/** @import { Figure } from "../ui/figure.js" */
/** @import { Part } from "./format.js" */
/** @import { Sitting } from "./sitting.js" */

/** A quicker result is made again when it is needed. */
const WORTH_KEEPING_SECONDS = 1;
/** Of a run that trains many networks, the last few have their curves kept. */
const MOST_CURVES = 5;

/** @param {Summary} summary */
export const isSlow = ({ neural, seconds }) => neural || seconds > WORTH_KEEPING_SECONDS;

/** Which view a [run] has besides its figures. @param {Part} run @param {string} study */
export function viewOf({ figures }, study) {
  if (study === "circuit") return "circuit";
  if (study === "entanglement" && (figures?.includes("entanglement") ?? true)) return "entanglement";
  if (study === "critical" && figures?.includes("by-hand")) return "by-hand";
  return study === "observables" && (figures?.includes("kernels") ?? true) ? "kernels" : undefined;
}

/** @param {Part} run @param {Figure[]} all @param {string} study */
export function figuresOf(run, all, study) {
  const named = all.filter(({ id }) => run.figures?.includes(id) ?? true);
  // Other settings may have none of the named figures.
  return named.length > 0 || viewOf(run, study) ? named : all;
}

/**
 * @param {Part} run
 * @param {string} study
 * @param {Sitting} sitting
 * @returns {{ element: HTMLElement, show(report: Report): unknown } & Partial<Card> | undefined}
 */
function cardFor(run, study, { progress, signal }) {
  const view = viewOf(run, study);
  if (view === "circuit") return circuitCard({ signal, hideKey: run.key === "hidden" });
  if (view === "entanglement") return entanglementCard({ signal });
  if (view === "by-hand") {
    const kept = () => progress.of(run).collapse;
    return collapseByHand(signal, { kept, onMove: (collapse) => progress.update(run, { collapse }) });
  }
  if (view !== "kernels") return undefined;
  const { element, showReport } = observablesCard();
  return { element, show: showReport };
}

/** How a [run] starts for this student, and with `resumed` where they left it. @param {Part} run @param {Sitting} sitting */
export async function settingsOf(run, { assignment: { locks }, solver, progress }) {
  const stated = await solver.settings(run);
  const start = await engine.plan(stated);
  const unused = Object.keys(start.settings).filter((name) => !run.controls?.includes(name));
  const locked = [
    ...locks,
    ...(locks.includes(OTHERS) ? unused : []),
    ...(solver.isPersonal(run) ? ["seed"] : []),
  ];
  const changes = Object.entries(progress.of(run).changes ?? {}).filter(([name]) => !isLocked(locked, name));
  return { stated, start, locked, resumed: { ...stated, ...Object.fromEntries(changes) } };
}

/** @param {Part} run @param {Sitting} sitting */
export async function experimentPart(run, sitting) {
  const { solver, progress, shown, signal } = sitting;
  const { stated, start, locked, resumed } = await settingsOf(run, sitting);
  const { study } = start.settings;
  const withoutStudy = (/** @type {Row} */ settings) => asText({ ...settings, study: undefined });
  const card = cardFor(run, study, sitting);
  const mistake = h("div", { class: "slot" });
  const reset = h(
    "button",
    { class: "quiet", onclick: () => experiment.replace(withoutStudy(stated)) },
    "Reset settings",
  );
  /** The latest news of each network in training. @type {Map<string, Row>} */
  const training = new Map();
  let planned = start;
  // The search for a seed may have made the first result already. A network is left for the student to train.
  const searched = isSlow(start) && !start.neural ? solver.reports.get(start.link) : undefined;

  /** @param {string} link */
  const keptResult = (link) => progress.resultsOf(run).find(({ report }) => respelt(report.link) === link);

  /** @param {Report} report */
  function record(report) {
    const link = respelt(report.link);
    const started = asText(start.settings);
    const changes = Object.entries(asText(report.settings)).filter(
      ([name, value]) => value !== started[name],
    );
    void progress.update(run, { changes: Object.fromEntries(changes) });
    if (link === start.link)
      solver
        .checkFigures(run, report)
        .catch((error) => mistake.replaceChildren(notice(messageOf(error), "error")));
    if (link !== planned.link || !isSlow(planned)) return;
    // Checking an answer then repeats no long run.
    solver.reports.set(link, report);
    if (experiment.origin === "run" || !keptResult(link))
      void progress.keepResult(run, { report, training: [...training.values()].slice(-MOST_CURVES) });
  }

  const offers = (/** @type {string} */ name) => Boolean(card?.stage && run.controls?.includes(name));
  const unused =
    card?.stage && !offers("stim")
      ? exclusiveSettings(study)[isGiven(start.settings.stim) ? "random" : "own"]
      : [];

  const experiment = new Experiment({
    study,
    signal,
    settings: withoutStudy(resumed),
    main: run.controls ?? [],
    hidden: [...CIRCUIT_SETTINGS, ...unused],
    locked,
    presets: false,
    layout: "top",
    figures: (all) => figuresOf(run, all, study),
    kept: ({ link }) => keptResult(link)?.report ?? (link === start.link ? searched : undefined),
    onPlan: (summary) => {
      planned = summary;
      training.clear();
      reset.ariaDisabled = String(summary.link === start.link);
    },
    onError: () => (reset.ariaDisabled = "false"),
    onProgress: ({ event }) =>
      event?.kind === "training" && training.set(`${event.unit} ${event.label}`, event),
    onReport: (/** @type {Report} */ report) => {
      card?.show(report);
      shown.set(run, respelt(report.link));
      if (report.complete) record(report);
    },
  });
  if (card) experiment.above.append(card.element);
  if (card?.stage && offers("edits") && !experiment.isLocked("edits"))
    card.attach?.(new Editor(experiment, card.stage, { signal, start: stated.edits }));
  if (offers("stim")) {
    const options = { study, signal, isLocked: experiment.isLocked("stim"), drops: experiment.element };
    experiment.panel.append(new TextPane(experiment, options).element);
  }
  experiment.panel.append(reset);
  return h("div", { class: "stack" }, mistake, experiment.element);
}
