// The opening screen: one circuit beside the entropy of many, both following the sliders.

import { Experiment } from "../ui/experiment.js";
import { heading } from "../ui/screen.js";

/** @param {HTMLElement} root @param {import("../ui/address.js").Route} route */
export async function mount(root, route) {
  const experiment = new Experiment({
    study: "entropy",
    route,
    settings: { p: 0.16 },
    main: ["p", "L", "T"],
    layout: "top",
  });
  root.append(heading("When do measurements give away a qubit's secret?"), experiment.element);
}
