// The live experiment inside an exercise.

import { circuitCard } from "../circuit/card.js";
import { plan } from "../lab.js";
import { collapseByHand } from "../screens/critical/by-hand.js";
import { observablesCard } from "../screens/observables/card.js";
import { h } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { settingsText } from "./solver.js";

/** @import { Report } from "../engine/types.js" */
/** @import { Figure } from "../ui/figure.js" */
/** @import { Part } from "./format.js" */
/** @import { Desk } from "./worksheet.js" */

/** @typedef {{ link?: string, figures: Figure[], circuit?: () => string }} Exhibit What an experiment has on show. */

/** In `lock=`, every setting that the exercise does not ask the student to change. */
export const OTHERS = "others";
const WORTH_KEEPING_SECONDS = 1;

/**
 * What a study shows besides its figures.
 * @param {string} study
 * @param {Part} part
 * @param {AbortSignal} signal
 * @returns {{ element: HTMLElement, show(report: Report): unknown, picture?(): string } | undefined}
 */
function cardFor(study, part, signal) {
  if (study === "circuit") return circuitCard({ signal, hideKey: part.key === "hidden" });
  if (study === "critical" && part.figures?.includes("by-hand")) return collapseByHand(signal);
  if (study !== "observables" || !(part.figures?.includes("kernels") ?? true)) return undefined;
  const { element, showReport } = observablesCard();
  return { element, show: showReport };
}

/** @param {Part} part @param {Desk} desk */
export async function experimentPart(part, { solver, locks, exhibits, signal }) {
  const { study, ...settings } = await solver.settings(part);
  const main = part.controls ?? [];
  const start = await plan(settingsText({ study, ...settings }));
  const locked = [
    ...locks,
    ...(locks.includes(OTHERS) ? Object.keys(start.settings).filter((name) => !main.includes(name)) : []),
    ...(solver.isPersonal(part) ? ["seed"] : []),
  ];
  const card = cardFor(study, part, signal);
  const reset = h(
    "button",
    { class: "quiet", onclick: () => experiment.replace(settings) },
    "Reset settings",
  );
  /** @type {Exhibit} */
  const exhibit = { figures: [] };
  exhibits.set(part, exhibit);

  const experiment = new Experiment({
    study,
    signal,
    settings,
    main,
    locked,
    presets: false,
    layout: "top",
    figures: (all) => {
      const named = all.filter(({ id }) => part.figures?.includes(id) ?? true);
      // Other settings may have none of the named figures.
      return (exhibit.figures = named.length > 0 || card ? named : all);
    },
    onPlan: ({ link }) => (reset.ariaDisabled = String(link === start.link)),
    onError: () => (reset.ariaDisabled = "false"),
    onReport: (/** @type {Report} */ report) => {
      card?.show(report);
      Object.assign(exhibit, { link: report.link, circuit: card?.picture });
      // Checking an answer then repeats no long run.
      const { neural, seconds = 0 } = experiment.summary ?? {};
      if (report.complete && (neural || seconds > WORTH_KEEPING_SECONDS))
        solver.reports.set(report.link, report);
    },
  });
  if (card) experiment.above.append(card.element);
  experiment.panel.append(reset);
  return experiment.element;
}
