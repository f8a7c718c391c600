// The Your data screen: the user's own shots, scaling table or two-qubit state.

import { Intake } from "../files/intake.js";
import { useStyles } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { heading, studyTabs } from "../ui/screen.js";

/**
 * What each of the three studies brings to the screen.
 * @typedef {object} View
 * @property {[string, string]} heading
 * @property {Omit<import("../files/intake.js").Options, "signal" | "onFiles">} intake
 * @property {Partial<import("../ui/experiment.js").Options>} experiment
 * @property {string[]} [aboutFiles] Settings that describe the files in hand, and so go when they do.
 * @property {(files: File[]) => File[]} [complete] Adds to the user's files.
 * @property {HTMLElement} [aside] Shown with the files.
 * @property {HTMLElement} above Shown before the figures.
 * @property {HTMLElement} [below]
 * @property {HTMLElement[]} footer
 *
 * @typedef {object} Stage What a view can do, once the screen is built.
 * @property {AbortSignal} signal
 * @property {(changes: import("../ui/address.js").Values) => void} set
 * @property {(...nodes: Node[]) => void} showFindings
 */

const TABS = { decode: "Shots", collapse: "Scaling table", state: "Two-qubit state" };

/** @param {HTMLElement} root @param {import("../ui/address.js").Route} route */
export async function mount(root, route) {
  const { study, signal } = route;
  const [{ makeView }] = await Promise.all([import(`./data/${study}.js`), useStyles("data")]);
  /** @type {Stage} */
  const stage = {
    signal,
    set: (changes) => experiment.set(changes),
    showFindings: (...nodes) => intake.findings.replaceChildren(...nodes),
  };
  /** @type {View} */
  const view = await makeView(stage);
  if (signal.aborted) return;
  const defaults = Object.fromEntries((view.aboutFiles ?? []).map((name) => [name, undefined]));
  const experiment = new Experiment({
    study,
    route,
    empty: "The result appears here. Choose a file above, or try an example.",
    ...view.experiment,
  });
  const intake = new Intake({
    ...view.intake,
    signal,
    onFiles(files, isFresh, settings) {
      const data = files.length > 0 && view.complete ? view.complete(files) : files;
      experiment.setData(data, { ...(isFresh && defaults), ...settings });
    },
  });
  intake.element.append(view.aside ?? "");
  experiment.above.append(view.above);
  experiment.below.append(view.below ?? "");
  root.append(
    studyTabs(route, TABS),
    heading(...view.heading),
    intake.element,
    experiment.element,
    ...view.footer,
  );
}
