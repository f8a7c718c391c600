// Exports an ensemble of circuits, to run elsewhere.

import { describe, exportEnsemble } from "../lab.js";
import { Controls } from "../ui/controls.js";
import { download, h } from "../ui/dom.js";
import { explainer, notice } from "../ui/screen.js";

const MAIN = ["L", "T", "p", "circuits", "gates"];
const OF_DECODING = ["decoder", "beside", "shots", "window", "axis", "device"];

const IN_STIM = `for path in Path("ensemble").glob("*.stim"):
    sampler = stim.Circuit.from_file(path).compile_sampler()
    sampler.sample_write(2000, filepath=str(path.with_suffix(".b8")), format="b8")`;

export async function ensembleExport() {
  const { studies } = await describe();
  /** @type {import("../ui/inputs.js").Field[]} */
  const fields = studies.find((/** @type {{ name: string }} */ { name }) => name === "entropy").settings;
  /** @type {Record<string, string>} */
  const values = {
    ...Object.fromEntries(fields.flatMap((field) => (field.default ? [[field.name, field.default]] : []))),
    ...{ L: "8", T: "8", p: "0.1,0.3", circuits: "20" },
  };
  const controls = new Controls(fields, { main: MAIN, hidden: OF_DECODING }, (name, text) => {
    controls.show(Object.assign(values, { [name]: text }));
  });
  controls.show(values);
  const outcome = h("div", { class: "slot" });
  const button = h("button", { class: "primary" }, "Download ensemble.zip");
  button.onclick = async () => {
    outcome.replaceChildren(notice("Writing the circuits…"));
    controls.showError();
    try {
      const { name, bytes } = await exportEnsemble({ study: "entropy", ...values });
      download(name, bytes);
      outcome.replaceChildren();
    } catch (/** @type {any} */ error) {
      outcome.replaceChildren(controls.showError(error) ? "" : notice(error.message, "error"));
    }
  };
  const section = explainer(
    "No shots yet? Export circuits to run on your device",
    "The archive holds each circuit three times, with the reference measured along X, Y and Z, as OpenQASM 3 and 2 and, " +
      "unless the gates are Haar, as Stim. Run them, name each file of shots after its circuit, and drop them here with " +
      "the archive or its manifest. In Stim, for example:",
    h("pre", { tabindex: 0 }, IN_STIM),
  );
  section.classList.add("export");
  section.append(h("div", { class: "stack" }, controls.main, controls.more, h("p", null, button), outcome));
  return section;
}
