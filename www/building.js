// Says which parts of the lab are not built yet. `make run` adds this script to the page until all are.

import { h } from "./ui/dom.js";

const ASK_EVERY_MS = 2000;

const notice = h("p", { class: "notice info small", role: "status" });
document.querySelector("#missing")?.append(notice);

async function update() {
  /** @type {string[]} */
  const pending = await (await fetch("building.json")).json();
  if (pending.length === 0) return notice.remove();
  const sentence = `Still being built: ${new Intl.ListFormat("en-GB").format(pending)}. Whatever needs one of these starts by itself when it is ready.`;
  // A screen reader would read every assignment out.
  if (notice.textContent !== sentence) notice.textContent = sentence;
  await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
  return update();
}

update().catch(() => {
  notice.textContent = "The build has stopped. See what “make run” said, and run it again.";
});
