// The screen of every study that has none of its own, made from the engine's description alone.

import { Experiment } from "../ui/experiment.js";
import { heading, studyTabs } from "../ui/screen.js";
import { studiesOf } from "../ui/screens.js";
import { studyNamed } from "../ui/studies.js";

/** @import { Route } from "../ui/route.js" */

/** @param {Route} route */
async function onFiles(route) {
  const { experimentOnFiles } = await import("../files/experiment.js");
  const intake = {
    accepts: "The files for this study, or a saved report.",
    takesSeveral: true,
    examples: [],
  };
  const parts = await experimentOnFiles(route, { listsTables: true }, intake);
  return parts ? [parts.intake.element, parts.experiment.element] : [];
}

/** @param {HTMLElement} root @param {Route} route */
export async function mount(root, route) {
  const { study } = route;
  const { question = "", takesData } = studyNamed(study) ?? {};
  const tabs = studiesOf("more").map((name) => [name, name[0].toUpperCase() + name.slice(1)]);
  root.append(
    studyTabs(route, Object.fromEntries(tabs)),
    heading(question),
    ...(takesData ? await onFiles(route) : [new Experiment({ study, route, listsTables: true }).element]),
  );
}
