// The Your data screen: the user's own shots, scaling table or two-qubit state.

import { experimentOnFiles } from "../files/experiment.js";
import { heading, studyTabs } from "../ui/screen.js";

/**
 * What each of the three studies brings to the screen.
 * @typedef {object} View
 * @property {[string, string]} heading
 * @property {import("../files/experiment.js").IntakeOptions} intake
 * @property {Partial<import("../ui/experiment.js").Options>} experiment
 * @property {string[]} [aboutFiles] Settings that describe the files in hand, and so go when they do.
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
  const { makeView } = await import(`./data/${study}.js`);
  /** @type {Stage} */
  const stage = {
    signal,
    set: (changes) => experiment.set(changes),
    showFindings: (...nodes) => intake.findings.replaceChildren(...nodes),
  };
  /** @type {View} */
  const view = await makeView(stage);
  const empty = "The result appears here. Choose a file above, or try an example.";
  const parts = await experimentOnFiles(route, { empty, ...view.experiment }, view.intake, view.aboutFiles);
  if (!parts) return;
  const { experiment, intake } = parts;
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
