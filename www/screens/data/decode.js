// The user's shots, and the bound on S_Q that they give.

import { ensembleExport } from "../../files/ensemble.js";
import { simulatedShots } from "../../files/examples.js";
import { download, h } from "../../ui/dom.js";
import { asCsv } from "../../ui/figure.js";
import { explainer, glossary } from "../../ui/screen.js";
import { dataTable } from "../../ui/table.js";
import { counted, formatEstimate } from "../../ui/text.js";
import { stats } from "../../ui/stats.js";
import { deviceViews } from "./device.js";

/** @import { Report, Row } from "../../engine/types.js" */

const UNDERSTOOD = {
  file: "File",
  format: "Format",
  axis: "Axis",
  shots: "Shots",
  bits: "Record length",
  places: "Places",
  label: "Label",
  label_ones: "Share of label 1",
};

const SCORES = {
  circuit: "Circuit",
  axis: "Axis",
  accuracy: "Accuracy",
  training_shots: "Learned from",
  held_out_shots: "Scored on",
  decoder: "Decoder",
  key: "Label predicted as",
};

const FORMATS = {
  CSV: "One circuit, with the header axis,label,t1_q3,t1_q7 and so on. Outcomes are bits, where 0 means +1, or ±1.",
  "Stim 01 and b8": "As Stim's sampler writes them. The first measurement is the first bit.",
  Qiskit:
    "Counts, memory, a list for each register or a whole runtime result as JSON. The first measurement is on the right.",
  NumPy: "Images of 0 and ±1 with the shape (shots, T, L), and a second array of labels.",
  "Names of files":
    "Files whose names differ only in a last _X, _Y or _Z are one circuit. All others are decoded apart, and averaged unless their names or folders give another L or p.",
};

/** Tables of more rows start closed, and curves beyond this many get no headline. */
const FEW = 4;

/** @param {Row[]} rows */
function understood(rows) {
  const distinct = (/** @type {string} */ column) => [...new Set(rows.map((row) => row[column]))];
  const shots = rows.reduce((sum, row) => sum + row.shots, 0);
  const summary =
    `Understood: ${counted(shots, "shot")} of ${counted(distinct("circuit").length, "circuit")} ` +
    `along ${distinct("axis").sort().join(", ")}, as ${distinct("format").join(" and ")}`;
  const table = dataTable(rows, { caption: "What each file holds", columns: UNDERSTOOD });
  // A CSV names its own columns, so there is less to check.
  const open = rows.length <= FEW && rows.some(({ format }) => format !== "CSV");
  return h("details", { class: "understood", open }, h("summary", null, summary), table);
}

/** Each curve's last step. @param {Row[]} rows */
function headline(rows) {
  const ends = rows.filter((_, index) => (rows[index + 1]?.t ?? 1) === 1);
  /** @type {(row: Row) => [string, string]} */
  const entry = ({ L, p, t, bound, bound_err }) => [
    `$S_Q$ at step ${t}${L ? `, L = ${L}, p = ${p}` : ""}`,
    bound === null ? "no bound" : `≤ ${formatEstimate(bound, bound_err)}`,
  ];
  return ends.length > 0 && ends.length <= FEW ? stats(ends.map(entry)) : "";
}

/** @param {Report} report */
function scores({ tables: { score, scaling }, settings }) {
  const columns = settings.decoder === "model" ? { ...SCORES, training_shots: "Calibrated on" } : SCORES;
  const save = async () => download("scaling.csv", await asCsv(scaling));
  return h(
    "section",
    { class: "card stack scores", "aria-label": "Scores" },
    h("h2", null, "Scores"),
    dataTable(score, { caption: "On held-out shots, where 0.5 is guessing", columns }),
    scaling && h("p", null, h("button", { onclick: save }, "Download the last step as a scaling table")),
  );
}

/** @param {import("../data.js").Stage} stage @returns {Promise<import("../data.js").View>} */
export async function makeView({ showFindings }) {
  const [above, below] = [h("div", { class: "slot" }), h("div", { class: "slot" })];
  const noisy = "L=8&T=8&p=0.25&readout=0.01&shots=1000";
  return {
    heading: [
      "How much do your records reveal about the reference qubit?",
      "A decoder learns from most of your shots, and the rest give an upper bound on $S_Q(t)$. The shots of a design from " +
        "the Critical point screen give its crossing.",
    ],
    intake: {
      accepts:
        "CSV or Excel, Stim 01 or b8, Qiskit or IBM results, NumPy arrays, a folder or zip of these, or a saved report.",
      takesSeveral: true,
      examples: [
        { label: "Example: one noisy circuit", load: () => simulatedShots(`${noisy}&seed=9`) },
        { label: "Example: 24 circuits", load: () => simulatedShots(`${noisy}&circuits=24`) },
      ],
    },
    experiment: {
      main: ["decoder", "shots", "window"],
      onPlan: (summary) => showFindings(understood(summary.understood)),
      onReport(report) {
        if (report.tables.keys) {
          const [first, last] = deviceViews(report);
          above.replaceChildren(first);
          return below.replaceChildren(last);
        }
        above.replaceChildren(headline(report.tables.entropy ?? []));
        below.replaceChildren(report.complete && report.tables.score ? scores(report) : "");
      },
    },
    aboutFiles: ["site", "L", "layout"],
    above,
    below,
    aside: await ensembleExport(),
    footer: [explainer("Which files can it read?", glossary(FORMATS))],
  };
}
