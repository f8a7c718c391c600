// Be the decoder: learn the reference's sign from labelled records, then race the lab's decoders.

import { measurementName, signOfBit, signText } from "../circuit/model.js";
import { h } from "../ui/dom.js";
import { dataTable } from "../ui/table.js";
import { EXAMPLES, RIVALS, STREAK, scoreOf, shotsOf } from "./decoding.js";
import { aside, feedback, hints, messageOf } from "./pieces.js";
import { confirmVerdict } from "./sitting.js";

/** @import { Circuit, Shot } from "../circuit/model.js" */
/** @import { Row } from "../engine/types.js" */
/** @import { Part } from "./format.js" */
/** @import { Sitting } from "./sitting.js" */

/** @param {number} sign */
const signCell = (sign) => h("td", { class: sign > 0 ? "plus" : "minus" }, signText(sign));

/** Tables of records, in which ticking columns shows their product. @param {Circuit} circuit @param {() => void} onTick */
function recordTables(circuit, onTick) {
  const ticks = circuit.measurements.map(() => h("input", { type: "checkbox", onchange: onTick }));
  /** @param {Shot} shot */
  const product = (shot) =>
    ticks.reduce((all, tick, at) => all * (tick.checked ? signOfBit(shot.record[at]) : 1), 1);
  const isTicked = () => ticks.some((tick) => tick.checked);

  /** @param {string} caption @param {boolean} hasTicks */
  const table = (caption, hasTicks) => {
    const body = h("tbody");
    const heading = (/** @type {number} */ at) => measurementName(circuit, at).replace(" ", "\n");
    const head = h(
      "tr",
      null,
      ticks.map((tick, at) =>
        h("th", { scope: "col" }, hasTicks ? h("label", null, tick, heading(at)) : heading(at)),
      ),
      ["Product", "R"].map((name) => h("th", { scope: "col" }, name)),
    );
    const element = h(
      "div",
      { class: "records", tabindex: 0, role: "group", "aria-label": caption },
      h("table", null, h("caption", null, caption), h("thead", null, head), body),
    );
    /** @param {[Shot, number?][]} rows Each shot, with R's sign if that is known. */
    const show = (rows) =>
      body.replaceChildren(
        ...rows.map(([shot, sign]) =>
          h(
            "tr",
            null,
            [...shot.record].map((bit) => signCell(signOfBit(bit))),
            isTicked() ? signCell(product(shot)) : h("td", null, "–"),
            sign ? signCell(sign) : h("td", null, "?"),
          ),
        ),
      );
    return { element, show };
  };
  return { table, product, isTicked };
}

/** @param {Row[]} rows */
export const raceTable = (rows) =>
  dataTable(rows, {
    caption: "The same circuit, scored on fresh shots. Guessing gives 0.5.",
    columns: { decoder: "Decoder", shots: "Examples", accuracy: "Share right" },
  });

/** @param {Part} part @param {string} link Of its circuit. @param {Sitting} sitting */
function race(part, link, { solver, progress, signal }) {
  const results = h("div", { class: "slot", "aria-live": "polite" });
  const status = feedback();
  let isRacing = false;
  async function start() {
    if (isRacing) return;
    isRacing = true;
    try {
      const rows = [];
      for (const rival of RIVALS) {
        status.say("", `${rival.name}: learning from ${rival.shots} shots…`);
        rows.push(await scoreOf(rival, part, solver));
        await progress.update(part, { race: [...rows], link });
      }
      status.say("", "");
    } catch (error) {
      status.say("problem", messageOf(error));
    }
    isRacing = false;
  }
  const show = () => {
    const { race } = progress.of(part);
    results.replaceChildren(race ? raceTable(race) : "");
  };
  progress.watch(part, show, signal);
  return [
    h("div", { class: "row" }, h("button", { onclick: start }, "Race the network"), status.element),
    results,
  ];
}

/** @param {Part} part @param {Sitting} sitting */
export async function decodingGame(part, sitting) {
  const { progress, solver, signal } = sitting;
  const { link, ...puzzle } = await solver.circuit(part);
  const { examples, tests } = shotsOf(puzzle);
  await confirmVerdict(part, sitting);

  const records = recordTables(puzzle.circuit, draw);
  const seen = records.table(`${EXAMPLES} shots with their answers. Tick columns to multiply them.`, true);
  const unseen = records.table("A new shot. What is R?", false);
  const agreement = h("p", { class: "muted", role: "status" });
  const status = feedback();
  const help = hints(part, sitting);
  const solution = h("div", { class: "slot" });
  let [asked, streak] = [0, 0];

  function draw() {
    seen.show(examples);
    unseen.show([[tests[asked % tests.length][0]]]);
    const same = examples.filter(([shot, sign]) => records.product(shot) === sign).length;
    agreement.textContent = records.isTicked()
      ? `The product equals R in ${same} of ${EXAMPLES} shots.`
      : "No column is ticked yet.";
  }

  function showProgress() {
    const { done, given, isOutdated } = progress.of(part);
    solution.replaceChildren(done && part.solution ? aside("Why.", part.solution) : "");
    if (asked > 0) return;
    if (done) status.say("right", `Right: ${given}.`);
    else
      status.say(
        "",
        `${isOutdated ? "The circuit has changed since you decoded it. " : ""}Get ${STREAK} in a row.`,
      );
  }

  /** @param {number} sign */
  function guess(sign) {
    const truth = tests[asked++ % tests.length][1];
    streak = sign === truth ? streak + 1 : 0;
    if (streak === STREAK && !progress.of(part).done) {
      const given = `${STREAK} in a row, after ${asked} guesses`;
      void progress.update(part, { done: true, given, link, isOutdated: false });
    }
    if (streak === 0) status.say("wrong", `No: R was ${signText(truth)}. The count starts again.`);
    else
      status.say(
        streak < STREAK ? "" : "right",
        streak < STREAK
          ? `Yes: ${streak} of ${STREAK} in a row.`
          : `Right: ${streak} in a row. You are a decoder.`,
      );
    draw();
  }

  draw();
  progress.watch(part, showProgress, signal);
  const guesses = [1, -1].map((sign) =>
    h("button", { class: "primary", onclick: () => guess(sign) }, `R is ${signText(sign)}`),
  );
  return h(
    "div",
    { class: "columns game" },
    h("div", { class: "stack" }, seen.element, agreement),
    h(
      "div",
      { class: "stack" },
      unseen.element,
      h("div", { class: "row" }, guesses, help.button),
      status.element,
      help.list,
      solution,
      race(part, link, sitting),
    ),
  );
}
