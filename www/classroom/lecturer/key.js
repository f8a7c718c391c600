// The third step: the class's answers.

import { download, h } from "../../ui/dom.js";
import { asCsv } from "../../ui/figure.js";
import { dataTable } from "../../ui/table.js";
import { answerKey } from "../answer-key.js";
import { readClassList } from "../class-list.js";
import { engine } from "../engine.js";
import { parseExercise } from "../format.js";
import { card, feedback, field, fileName, messageOf, showText } from "../pieces.js";

/** @import { Row } from "../../engine/types.js" */
/** @import { Plan } from "./plan.js" */

const MOST_NAMED = 10;
const NO_LIST = { names: [""], repeated: [], nameless: [], used: [], unused: [] };

/** @param {unknown[]} items */
function listed(items) {
  const more = items.length > MOST_NAMED ? `, and ${items.length - MOST_NAMED} more` : "";
  return items.slice(0, MOST_NAMED).join("; ") + more;
}

/** What became of the parts of a class list that gave no row. @param {ReturnType<typeof readClassList>} list */
function remarksOn({ repeated, nameless, used, unused }) {
  return [
    unused.length > 0 && `Names are from the columns: ${used.join(", ")}. Not used: ${listed(unused)}.`,
    repeated.length > 0 && `Listed more than once, and so with the same numbers: ${listed(repeated)}.`,
    nameless.length > 0 && `Lines without a name: ${listed(nameless)}.`,
  ];
}

/** @param {Row[]} rows */
function failuresIn(rows) {
  const failed = rows.filter(({ problem }) => problem);
  if (failed.length === 0) return "";
  return `The exercise fails for ${failed.length} of ${rows.length}: ${listed(failed.map(({ name }) => name))}. ${failed[0].problem}`;
}

/** In the exercise's order, whichever columns the first student lacks. @param {Row[]} rows */
function keyTable(rows) {
  const filled = Object.keys(rows[0]).filter((name) => rows.some((row) => row[name] !== null));
  return dataTable(rows, {
    caption: "Answer key",
    columns: Object.fromEntries(filled.map((name) => [name, name])),
  });
}

/** @param {Plan} plan @param {AbortSignal} screen */
export function keyStep(plan, screen) {
  const list = h("textarea", {
    rows: 5,
    spellcheck: "false",
    oninput: () => plan.change({ classList: list.value }),
  });
  const help =
    "One name a line, or columns from a spreadsheet under their headings. It stays in this browser.";
  const listField = field("Class list", list, help);
  const status = feedback();
  const table = h("div", { class: "slot" });
  const stop = h("button", { onclick: () => working.abort() }, "Stop");
  const saveCsv = h("button", null, "Download CSV");
  let working = new AbortController();
  screen.addEventListener("abort", () => working.abort());

  /** A key for other settings must not stay on show. */
  function clear() {
    working.abort();
    working = new AbortController();
    table.replaceChildren();
    status.say("", "");
    stop.hidden = saveCsv.hidden = true;
  }

  /** @param {Row[]} rows Filled as the key is made. @param {AbortSignal} signal */
  async function fill(rows, signal) {
    const { course, asksName, classList, version } = plan.choices();
    const exercise = parseExercise(plan.source());
    const read = asksName ? readClassList(classList, version) : NO_LIST;
    if (read.names.length === 0) throw new Error("Paste the class list first, or untick “Ask for a name”.");
    saveCsv.onclick = async () =>
      download(`${fileName(exercise.title, course, "key")}.csv`, await asCsv(rows));
    stop.hidden = false;
    status.say("", "Working…");
    const students = read.names.map((name) => ({ name, course, version }));
    for await (const { row } of answerKey(exercise, students, engine, signal)) {
      rows.push(row);
      if (!signal.aborted) status.say("", `Working: ${rows.length} of ${students.length}`);
    }
    return ["Done.", ...remarksOn(read)].filter(Boolean).join(" ");
  }

  async function make() {
    clear();
    const turn = working;
    /** @type {Row[]} */
    const rows = [];
    const [kind, text] = await fill(rows, turn.signal).then(
      (done) => /** @type {const} */ (["right", done]),
      (error) =>
        /** @type {const} */ ([
          turn.signal.aborted ? "" : "problem",
          turn.signal.aborted ? `Stopped after ${rows.length}.` : messageOf(error),
        ]),
    );
    if (turn !== working) return;
    const failures = failuresIn(rows);
    status.say(failures ? "problem" : kind, `${text} ${failures}`.trim());
    stop.hidden = true;
    saveCsv.hidden = rows.length === 0;
    if (rows.length > 0) table.replaceChildren(keyTable(rows));
  }

  plan.watch(() => {
    clear();
    showText(list, plan.choices().classList);
    listField.hidden = !plan.choices().asksName;
  });
  const start = h("button", { class: "primary", onclick: make }, "Make the answer key");
  return card(
    "3. Get the answer key",
    listField,
    h("div", { class: "row" }, start, stop, saveCsv, status.element),
    table,
  );
}
