// Proving entanglement: the bases that suit a source, and a sheet for the counts.

import { storedExample } from "../../files/examples.js";
import { experimentOnFiles } from "../../files/experiment.js";
import { explainer, heading } from "../../ui/screen.js";
import { basesCard } from "./bases.js";
import { sheetCard } from "./sheet.js";

const INTAKE = {
  accepts:
    "Your own source, in place of the family above: a density matrix, or the counts of a full tomography.",
  examples: [
    { label: "Example: a matrix", load: () => storedExample("matrix.txt") },
    { label: "Example: photon pairs", load: () => storedExample("pairs.csv") },
  ],
};

/** @param {HTMLElement} root @param {import("../../ui/address.js").Route} route */
export async function mount(root, route) {
  const [bases, sheet] = [basesCard(), sheetCard(route.signal)];
  /** @type {Partial<import("../../ui/experiment.js").Options>} */
  const options = {
    main: ["family", "p", "turn", "bases"],
    sliders: { p: { min: 0, max: 1, step: 0.01 }, turn: { min: 0, max: 180, step: 5 } },
    empty: "Press **Run** to learn the bases.",
    onReport(report) {
      bases.show(report);
      sheet.show(report);
    },
  };
  const parts = await experimentOnFiles(route, options, INTAKE);
  if (!parts) return;
  const { experiment, intake } = parts;
  experiment.above.append(bases.element);
  experiment.below.append(sheet.element);
  root.append(
    heading(
      "Which bases prove that your source is entangled?",
      "Two or three well-chosen bases rule out every separable state, with far fewer pairs than tomography. " +
        "Describe the source with the controls, or drop its matrix or counts on the page.",
    ),
    experiment.element,
    intake.element,
    explainer(
      "How are the bases learned?",
      "For any bases, one separable state mimics the source best. The more their outcomes differ, the fewer pairs " +
        "it takes to tell them apart. The axes climb the gradient of that difference, and the mimic answers each step.",
      "With one basis the mimic is perfect: it throws dice, and prepares the four outcomes as often as the source " +
        "gives them. With two it must choose, since every separable state has $|⟨ZZ⟩| + |⟨XX⟩| ≤ 1$.",
      "A wrong idea of the source costs pairs, but cannot give a false proof. The test of the sheet assumes nothing " +
        "about the state.",
    ),
  );
}
