// Be the decoder: learn the reference's sign from labelled records, then race the lab's decoders.

import { finalSign, signOfBit, signText } from "../circuit/model.js";
import { h } from "../ui/dom.js";
import { dataTable } from "../ui/table.js";
import { aside, feedback, hints, messageOf } from "./pieces.js";

/** @import { Circuit, Shot } from "../circuit/model.js" */
/** @import { Part } from "./format.js" */
/** @import { Desk } from "./worksheet.js" */

/** Labelled shots that the student sees. The report's other shots are the test. */
const EXAMPLES = 16;
/** Guessing wins one round in 1,024. */
const STREAK = 10;
const RIVALS = [
  { decoder: "cnn", name: "Network", shots: EXAMPLES },
  { decoder: "cnn", name: "Network", shots: 500 },
  { decoder: "parity", name: "Parity search", shots: EXAMPLES },
];

/** @param {Circuit} circuit @param {number} at */
export const measurementName = ({ measurements }, at) => `t${measurements[at].t} q${measurements[at].site}`;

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

/** @param {Part} part @param {Desk} desk */
function race(part, { solver }) {
  const results = h("div", { class: "slot", "aria-live": "polite" });
  const status = feedback();
  let isRacing = false;
  async function start() {
    if (isRacing) return;
    isRacing = true;
    try {
      const rows = [];
      for (const { decoder, name, shots } of RIVALS) {
        status.say("", `${name}: learning from ${shots} shots…`);
        const report = await solver.report({
          ...(await solver.settings(part)),
          decoder,
          shots: String(shots),
          axis: "known",
        });
        // A decoder that finds no rule has no score.
        const { accuracy = "no rule found", accuracy_err } = report.tables.score?.[0] ?? {};
        rows.push({ decoder: name, shots, accuracy, accuracy_err });
        const columns = { decoder: "Decoder", shots: "Examples", accuracy: "Share right" };
        results.replaceChildren(
          dataTable(rows, {
            caption: "The same circuit, scored on fresh shots. Guessing gives 0.5.",
            columns,
          }),
        );
      }
      status.say("", "");
    } catch (error) {
      status.say("problem", messageOf(error));
    }
    isRacing = false;
  }
  return [
    h("div", { class: "row" }, h("button", { onclick: start }, "Race the network"), status.element),
    results,
  ];
}

/** @param {Part} part @param {Desk} desk */
export async function decodingGame(part, desk) {
  const { progress, solver } = desk;
  const { circuit, purification, link } = await solver.circuit(part);
  // A pure reference, measured along its own axis, always gives the sign that it points in.
  const labelled = circuit.shots.map(
    (shot) => /** @type {[Shot, number]} */ ([shot, finalSign(shot, purification.axis)]),
  );
  const [examples, tests] = [labelled.slice(0, EXAMPLES), labelled.slice(EXAMPLES)];
  if (tests.length < STREAK)
    throw new Error("[decode] needs more shots: leave shots and circuits out of its settings.");

  const records = recordTables(circuit, draw);
  const seen = records.table(`${EXAMPLES} shots with their answers. Tick columns to multiply them.`, true);
  const unseen = records.table("A new shot. What is R?", false);
  const agreement = h("p", { class: "muted", role: "status" });
  const status = feedback();
  const help = hints(part, progress);
  const solution = h("div", { class: "slot" });
  let [asked, streak] = [0, 0];

  function draw() {
    seen.show(examples);
    unseen.show([[tests[asked % tests.length][0]]]);
    const same = examples.filter(([shot, sign]) => records.product(shot) === sign).length;
    agreement.textContent = records.isTicked()
      ? `The product equals R in ${same} of ${EXAMPLES} shots.`
      : "No column is ticked yet.";
    if (progress.of(part).done && part.solution) solution.replaceChildren(aside("Why.", part.solution));
  }

  /** @param {number} sign */
  function guess(sign) {
    const truth = tests[asked++ % tests.length][1];
    streak = sign === truth ? streak + 1 : 0;
    if (streak === STREAK && !progress.of(part).done) {
      progress.update(part, { done: true, given: `${STREAK} in a row, after ${asked} guesses`, link });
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
  status.say(
    progress.of(part).done ? "right" : "",
    progress.of(part).done ? `Right: ${progress.of(part).given}.` : `Get ${STREAK} in a row.`,
  );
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
      race(part, desk),
    ),
  );
}
