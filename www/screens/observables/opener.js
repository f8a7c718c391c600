// The button that opens a saved network.

import { h } from "../../ui/dom.js";
import { notice } from "../../ui/screen.js";

/** @param {(file: File, origin: string) => Promise<void>} open */
export function networkOpener(open) {
  const problem = h("div", { class: "slot small" });
  const input = h("input", { type: "file", accept: ".json", hidden: true });
  input.onchange = async () => {
    const [file] = input.files ?? [];
    // So that choosing the same file again is a change too.
    input.value = "";
    problem.replaceChildren();
    await open(file, `Opened from ${file.name}.`).catch((error) =>
      problem.append(notice(`${file.name} was not opened. ${error.message}`, "error")),
    );
  };
  const button = h("button", { onclick: () => input.click() }, "Open a saved network…");
  return h("div", { class: "stack" }, button, input, problem);
}
