// The lecturer's tools: choose or write an exercise, make its link, and work out the class's answers.

import { linkTo } from "../ui/address.js";
import { download, h } from "../ui/dom.js";
import { asCsv } from "../ui/figure.js";
import { copyButton, heading, notice } from "../ui/screen.js";
import { load, save } from "../ui/storage.js";
import { dataTable } from "../ui/table.js";
import { answerKey } from "./answer-key.js";
import { OTHERS } from "./experiment.js";
import { parseExercise } from "./format.js";
import { fileName } from "./hand-in.js";
import { LINK_VERSION, OWN, builtIn, fetchText, pairsHolding, readFile } from "./library.js";
import { readClassList } from "./names.js";
import { feedback, messageOf } from "./pieces.js";

/** @import { Row } from "../engine/types.js" */
/** @import { Child } from "../ui/dom.js" */

const DRAFT = "exercise-draft";
/** Some chat programs cut links at about this length. */
const LONG_LINK = 2000;

/** @param {string} label @param {HTMLElement} input @param {string} [help] */
const field = (label, input, help) =>
  h(
    "div",
    { class: "field" },
    h("label", null, h("span", null, label), input),
    help && h("small", { class: "muted" }, help),
  );

/** @param {string} title @param {Child[]} children */
const step = (title, ...children) => h("section", { class: "card stack" }, h("h2", null, title), children);

/** @param {(file: File) => void} onFile */
export function exerciseFileInput(onFile) {
  const input = h("input", { type: "file" });
  input.onchange = () => {
    if (input.files?.[0]) onFile(input.files[0]);
    // So that the same file can be opened again once it is corrected.
    input.value = "";
  };
  return field("Open an exercise file", input);
}

/** @param {() => void} onChange */
async function exerciseChooser(onChange) {
  const [exercises, template] = await Promise.all([builtIn(), fetchText("template")]);
  const stored = load(DRAFT);
  let draft = stored?.format === 1 ? String(stored.source) : template;
  const options = exercises.map(({ name, exercise }) => h("option", { value: name }, exercise.title));
  const choice = h("select", null, options, h("option", { value: OWN }, "My own"));
  const editor = h("textarea", { rows: 18, spellcheck: "false", "aria-label": "The exercise's text" });
  const status = feedback();

  function choose() {
    editor.value = exercises.find(({ name }) => name === choice.value)?.source ?? draft;
    onChange();
  }
  /** Editing one of the lab's exercises makes it the lecturer's own. @param {string} source */
  function adopt(source) {
    const replacesDraft = choice.value !== OWN || source !== editor.value;
    if (
      replacesDraft &&
      draft !== template &&
      draft !== source &&
      !confirm("Replace the exercise of your own that this browser keeps?")
    )
      return choose();
    [draft, choice.value] = [source, OWN];
    save(DRAFT, { format: 1, source });
    if (editor.value !== source) editor.value = source;
    onChange();
  }
  choice.onchange = choose;
  editor.oninput = () => adopt(editor.value);
  editor.value = exercises[0].source;

  const open = (/** @type {File} */ file) =>
    readFile(file).then(adopt, (error) => status.say("problem", messageOf(error)));
  const saveFile = () => download(`${choice.value === OWN ? "exercise" : choice.value}.txt`, editor.value);
  const element = step(
    "1. Choose or write an exercise",
    h("div", { class: "columns" }, field("Exercise", choice), exerciseFileInput(open)),
    h(
      "details",
      { class: "explainer" },
      h("summary", null, "Edit its text"),
      h(
        "div",
        { class: "stack" },
        editor,
        h("div", null, h("button", { onclick: saveFile }, "Download as a file")),
      ),
    ),
    status.element,
  );
  return { element, status, name: () => choice.value, source: () => editor.value };
}

/** @param {() => { source: string, course: string, asksName: boolean }} assignment @param {AbortSignal} screen */
function keyMaker(assignment, screen) {
  const list = h("textarea", { rows: 5, spellcheck: "false", oninput: clear });
  const status = feedback();
  const table = h("div", { class: "slot" });
  const stop = h("button", { hidden: true, onclick: () => working.abort() }, "Stop");
  const saveCsv = h("button", { hidden: true }, "Download CSV");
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

  async function make() {
    clear();
    const turn = working;
    /** @type {Row[]} */
    const rows = [];
    /** @type {Parameters<typeof status.say>} */
    let outcome;
    try {
      const { source, course, asksName } = assignment();
      const exercise = parseExercise(source);
      const { names, repeated } = asksName ? readClassList(list.value) : { names: [""], repeated: [] };
      if (names.length === 0) throw new Error("Paste the class list first, or untick “Ask for a name”.");
      saveCsv.onclick = async () =>
        download(`${fileName(exercise.title, course, "key")}.csv`, await asCsv(rows));
      stop.hidden = false;
      status.say("", "Working…");
      for await (const row of answerKey(exercise, names, course, turn.signal)) {
        rows.push(row);
        if (turn === working) status.say("", `Working: ${rows.length} of ${names.length}`);
      }
      outcome = [
        "right",
        repeated.length > 0
          ? `Done. Listed more than once, and so with the same numbers: ${repeated.join("; ")}.`
          : "Done.",
      ];
    } catch (error) {
      outcome = turn.signal.aborted ? ["", `Stopped after ${rows.length}.`] : ["problem", messageOf(error)];
    }
    if (turn !== working) return;
    status.say(...outcome);
    stop.hidden = true;
    saveCsv.hidden = rows.length === 0;
    if (rows.length > 0) table.replaceChildren(dataTable(rows, { caption: "Answer key" }));
  }

  const help =
    "One name a line, or columns from a spreadsheet under their headings. It stays in this browser.";
  const listField = field("Class list", list, help);
  const buttons = h(
    "div",
    { class: "row" },
    h("button", { class: "primary", onclick: make }, "Make the answer key"),
    stop,
    saveCsv,
    status.element,
  );
  return { element: step("3. Get the answer key", listField, buttons, table), listField, clear };
}

/** Why a link may not reach the class. @param {string} link */
function warningAbout(link) {
  if (["127.0.0.1", "localhost", "[::1]"].includes(location.hostname))
    return "This link works only on this computer. For a class, make it on a copy of the lab that is on the web.";
  if (link.length <= LONG_LINK) return "";
  return `This link has ${link.length} characters, more than some chat programs carry. Put it on a course page, or hand out the file.`;
}

/** @param {AbortSignal} signal */
export async function lecturerTools(signal) {
  const chooser = await exerciseChooser(update);
  const course = h("input", { type: "text", maxlength: 100, oninput: update });
  const asksName = h("input", { type: "checkbox", checked: true, onchange: update });
  const locks = h("input", { type: "checkbox", onchange: update });
  const link = h("input", { type: "text", readonly: true });
  const frame = h("input", { type: "text", readonly: true });
  const preview = h("a", { target: "_blank" }, "Open it as a student");
  const remark = notice("", "warning");
  const outputs = h(
    "div",
    { class: "stack" },
    field("Link", link),
    field("For a course page", frame),
    h(
      "div",
      { class: "row" },
      copyButton("Copy link", () => link.value),
      copyButton("Copy the iframe", () => frame.value),
      preview,
    ),
    remark,
  );
  const key = keyMaker(
    () => ({ source: chooser.source(), course: course.value, asksName: asksName.checked }),
    signal,
  );
  let changes = 0;

  async function update() {
    const change = ++changes;
    key.clear();
    key.listField.hidden = !asksName.checked;
    try {
      const { title, parts } = parseExercise(chooser.source());
      const pairs = {
        v: LINK_VERSION,
        names: asksName.checked ? 1 : undefined,
        course: course.value.trim() || undefined,
        lock: locks.checked ? OTHERS : undefined,
        ...(chooser.name() === OWN ? await pairsHolding(chooser.source()) : { exercise: chooser.name() }),
      };
      const [plain, embedded] = await Promise.all([linkTo(pairs), linkTo({ embed: 1, ...pairs })]);
      if (change !== changes) return;
      link.value = preview.href = plain;
      frame.value = h("iframe", {
        src: embedded,
        title,
        width: "100%",
        height: 900,
        allow: "clipboard-write",
      }).outerHTML;
      remark.textContent = warningAbout(plain);
      remark.hidden = !remark.textContent;
      chooser.status.say(
        "",
        `“${title}” has ${parts.length} sections. To try out its experiments and answers, make the answer key.`,
      );
      outputs.hidden = false;
    } catch (error) {
      if (change !== changes) return;
      chooser.status.say("problem", messageOf(error));
      outputs.hidden = true;
    }
  }

  await update();
  const options = h(
    "div",
    { class: "columns" },
    field("Course", course, "Optional. The same name gets other numbers in another course."),
    h(
      "div",
      { class: "stack ticks" },
      h("label", null, asksName, "Ask for a name, and give each student circuits of their own"),
      h(
        "label",
        null,
        locks,
        "Lock the settings that the exercise does not use. This is a guide: a student can edit the link.",
      ),
    ),
  );
  return h(
    "div",
    { class: "stack lecturer" },
    heading(
      "Set an assignment",
      "The link holds the whole assignment. There is nothing to upload, and no account.",
    ),
    chooser.element,
    step("2. Make the link", options, outputs),
    key.element,
  );
}
