// The Exercises screen: the list, one exercise, or the lecturer's tools.

import { parseExercise } from "../classroom/format.js";
import { exerciseFileInput, lecturerTools } from "../classroom/lecturer.js";
import { LINK_VERSION, builtIn, pairsHolding, readFile, sourceOf } from "../classroom/library.js";
import { feedback, messageOf } from "../classroom/pieces.js";
import { Progress } from "../classroom/progress.js";
import { worksheet } from "../classroom/worksheet.js";
import { LabError } from "../lab.js";
import { go, hrefOf } from "../ui/address.js";
import { h, useStyles } from "../ui/dom.js";
import { heading } from "../ui/screen.js";
import { rich } from "../ui/text.js";

const KEYS = ["v", "screen", "view", "exercise", "text", "names", "course", "lock", "embed"];

/** @param {string} message */
const refusal = (message) => new LabError({ kind: "refused", message });

/** @param {string | undefined} embed */
async function catalogue(embed) {
  const cards = (await builtIn()).map(({ name, exercise }) => {
    const { done, total } = new Progress(exercise, { name: "", course: "" }).count();
    const state = done === total ? " · ✓ complete" : done > 0 ? ` · ${done} of ${total} tasks done` : "";
    return h(
      "li",
      { class: "card" },
      h("h2", null, h("a", { href: hrefOf({ exercise: name, embed }) }, rich(exercise.title))),
      h("p", null, rich(exercise.summary ?? "")),
      h("p", { class: "muted small" }, `${exercise.minutes} minutes${state}`),
    );
  });
  const status = feedback();
  const open = async (/** @type {File} */ file) => {
    try {
      const source = await readFile(file);
      parseExercise(source);
      await go({ v: LINK_VERSION, embed, ...(await pairsHolding(source)) });
    } catch (error) {
      status.say("problem", `${file.name}: ${messageOf(error)}`);
    }
  };
  const tools = h(
    "a",
    { href: hrefOf({ screen: "exercises", view: "lecturer", embed }) },
    "Set an assignment, or write an exercise",
  );
  return [
    heading(
      "Can you predict it before the lab computes it?",
      "Each exercise has you predict, run and explain. One course in quantum mechanics is enough, and your work stays in this browser.",
    ),
    h("ol", { class: "catalogue" }, cards),
    h(
      "div",
      { class: "columns" },
      h(
        "section",
        { class: "card stack" },
        h("h2", null, "Given a file?"),
        exerciseFileInput(open),
        status.element,
      ),
      h(
        "section",
        { class: "card stack" },
        h("h2", null, "For lecturers"),
        h("p", null, tools, ", with an answer key for your class."),
      ),
    ),
  ];
}

/** @param {HTMLElement} root @param {import("../ui/address.js").Route} route */
export async function mount(root, { page, signal }) {
  const unknown = Object.keys(page).find((key) => !KEYS.includes(key));
  if (unknown)
    throw refusal(`An exercise's link has no setting “${unknown.slice(0, 40)}”. It has: ${KEYS.join(", ")}.`);
  if ((page.v ?? LINK_VERSION) !== LINK_VERSION)
    throw refusal("This link was made by a newer version of the lab.");
  if (!["0", "1", undefined].includes(page.names))
    throw refusal("names must be 1, to ask for the student's name, or 0.");
  await Promise.all([useStyles("classroom"), useStyles("hand-in")]);
  if (!("exercise" in page)) {
    return root.append(
      ...(page.view === "lecturer" ? [await lecturerTools(signal)] : await catalogue(page.embed)),
    );
  }
  const exercise = await sourceOf(page)
    .then(parseExercise)
    .catch((error) => Promise.reject(error instanceof LabError ? error : refusal(error.message)));
  if (signal.aborted) return;
  const assignment = {
    asksName: page.names === "1",
    course: page.course ?? "",
    locks: page.lock?.split(",").filter(Boolean) ?? [],
  };
  document.title = `${exercise.title} · entlab`;
  root.append(worksheet(exercise, assignment, signal));
  if (!page.embed) root.append(h("p", null, h("a", { href: "#screen=exercises" }, "← All exercises")));
  scrollTo(0, 0);
}
