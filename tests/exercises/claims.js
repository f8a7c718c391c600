// What the text of each exercise says about results that depend on the student's seed.
// Each claim is [its words, the value, the least and the most that the words allow].

import { shotsOf } from "../../www/classroom/decoding.js";
import { readCircuit, signOfBit } from "../../www/circuit/model.js";

const product = (shot, columns) => columns.reduce((all, at) => all * signOfBit(shot.record[at]), 1);

/** Whether some columns' product is R in every shot, or its opposite in every shot. */
const fits = (columns, shots) =>
  new Set(shots.map(([shot, sign]) => sign * product(shot, columns))).size === 1;

const subsetsOf = (items) => items.reduce((sets, item) => sets.flatMap((set) => [set, [...set, item]]), [[]]);

async function puzzleOf(report) {
  const circuit = readCircuit(await report);
  const { examples, tests } = shotsOf({ circuit, purification: circuit.purification });
  return { circuit, examples, shots: [...examples, ...tests] };
}

export const CLAIMS = {
  async *purification({ answer, find, report }) {
    const { shots } = await puzzleOf(report("Run 1"));
    yield ["signs that R shows over the shots", new Set(shots.map(([, sign]) => sign)).size, 2];
    yield ["about six circuits in ten have purified", 1 - answer(4), 0.55, 0.65];
    const late = await find("Run 2", "exact in entropy where t = 8 minus exact in entropy where t = 16");
    yield ["the curve is almost flat", late, 0, 0.04];
  },

  async *"be-the-decoder"({ answer, find, report }) {
    for (const [label, factors] of [
      ["Decode 1", 1],
      ["Decode 2", 2],
    ]) {
      const { circuit, examples, shots } = await puzzleOf(report(label));
      const rules = subsetsOf([...circuit.measurements.keys()]).filter((columns) => fits(columns, examples));
      const short = rules.filter((columns) => columns.length <= factors);
      yield [`${label}: the key calls every shot`, Number(fits(circuit.keys, shots)), 1];
      yield [
        `${label}: short rules that fit the examples and then fail`,
        short.filter((columns) => !fits(columns, shots)).length,
        0,
      ];
    }
    yield ["2 examples are too few", (await find("Run", "accuracy in score")) ?? 0.5, 0, 0.9];
    yield ["60 examples are enough", answer(2), 1];
  },

  async *"key-measurements"({ answer, find, report }) {
    yield [
      "the last key measurement is made as R purifies",
      answer(2) - (await find("Run 1", "purification_time in circuit")),
      0,
    ];
    const { circuit, shots } = await puzzleOf(report("Run 1"));
    yield [
      "single key outcomes that are correlated with R",
      circuit.keys.filter((at) => fits([at], shots)).length,
      0,
    ];
    yield ["less than one shot for each of 29 outcomes", answer(5), 1, 29];
  },

  async *"light-cone"({ answer, report }) {
    yield ["the cone reaches qubit 11", answer(1), 11];
    yield ["a key measurement lies outside the cone", answer(2), 10, 15];
    const { circuit, shots } = await puzzleOf(report("Run 1"));
    const outside = circuit.measurements.findIndex(({ t, site }) => t === 1 && site === answer(2));
    yield ["its outcome alone gives R", Number(fits([outside], shots)), 0];
    yield ["after 3 steps they are 0.01 or 0.02 apart at most", answer(3), -0.025, 0.025];
    yield ["after 24 steps the large ring is more mixed", answer(4), 0.1, 0.3];
    yield ["about one in a hundred at most is missed", answer(5), 0, 0.015];
  },

  async *"parity-is-hard"({ answer }) {
    yield ["it learns the short key", answer(1), 0.9, 1];
    yield ["and next to nothing of the long one", answer(2), 0.35, 0.65];
    yield ["the shots did hold the answer", answer(3), 1];
  },

  async *"volume-and-area"({ answer, find }) {
    yield ["a volume law gives about 1.8", answer(2), 1.75, 1.9];
    yield ["an area law stays the same, apart from luck", answer(3), 0.76, 1.25];
    yield ["about one bit for each doubling", answer(4), 0.85, 1.25];
    const longest = await find("Run 2", "half in entanglement where L = 64, p = 0.16");
    yield ["four more doublings give about 9 bits", longest + 4 * answer(4), 7.5, 10.5];
  },

  async *percolation({ answer, find }) {
    yield ["almost exactly one bit", answer(3), 0.98, 1.04];
    const gain = (p) => find("Run 2", `mean gain in doubling where p = ${p}`);
    for (const L of [8, 16])
      yield [
        `it grows from ${L} at ½`,
        await find("Run 2", `gain in doubling where p = 0.5, L_from = ${L}`),
        0.07,
        0.33,
      ];
    for (const p of [0.2, 0.35, 0.65]) yield [`and hardly at ${p}`, await gain(p), -0.07, 0.07];
    yield ["within a few hundredths of 0.191", answer(5), 0.141, 0.241];
  },

  async *"critical-point"({ answer, find, part }) {
    yield ["the larger ring hides R better", answer(1), 0.2, 0.5];
    const right = "y in scaling where L = 32, p = 0.2 minus y in scaling where L = 8, p = 0.2";
    yield ["at the right-hand end the order is reversed", await find("Run 1", right), -1, -0.05];
    const crossing = await find("Run 1", "p in crossings where L_small = 8, L_large = 32");
    yield ["the curves cross near 0.160", crossing, 0.15, 0.17];
    const { amount } = part("Question 2").within;
    yield ["the crossing, read from the plot, is marked right", crossing - answer(2), -amount, amount];
    yield ["ν is near 1.26, or more", answer(3), 1.1, 1.7];
    yield ["the decoder finds the same crossing", answer(4), 0.15, 0.17];
  },

  async *overconfidence({ answer, find }) {
    yield ["about 80%, or more where there is a second way", answer(1), 0.73, 0.97];
    yield ["the plug-in estimate is below the truth", answer(3), -1, -0.03];
    yield ["it is sure of itself", await find("Run 2", "plug_in in entropy where t = 4"), 0, 0.25];
    yield ["points in the last plot", await find("Run 2", "count in calibration"), 1, Infinity];
    yield ["the bound from 3 shots is about 1 bit", answer(4), 0.95, 1.1];
    yield ["more shots bring the bound towards the truth, and not through it", answer(5), 0, 0.3];
  },

  async *werner({ answer, find }) {
    yield ["an accuracy of almost 100%", await find("Run 1", "accuracy in score"), 0.99, 1];
    yield ["the lowest p of a mistake", (await find("Run 1", "least p in errors")) ?? 1 / 3, 0.31, 0.35];
    yield ["the highest p of a mistake", (await find("Run 1", "most p in errors")) ?? 1 / 3, 0.31, 0.35];
    yield ["100 shots misjudge some states", answer(3), 0.9, 0.95];
    yield ["one observable cannot tell both p and θ", answer(4), 0.7, 0.95];
    yield ["two can", answer(5), 0.98, 1];
  },

  async *fifteen({ answer }) {
    yield ["nine are far better than guessing, and far from perfect", answer(3), 0.8, 0.95];
    yield ["fifteen fix the state", answer(4), 0.97, 1];
  },

  async *"two-bases"({ answer, find }) {
    const misses = "most count in counts minus most separable in counts";
    yield ["one basis is mimicked exactly", await find("Run 1", misses), -0.1, 0.1];
    yield ["about 60 pairs", answer(4), 50, 75];
    yield ["the learned bases need as few as before", answer(5) / answer(4), 0.75, 1.33];
  },

  async *"hide-and-seek"({ part, solver }) {
    const [seek, hide, ghz] = ["Edit 1", "Edit 2", "Edit 3"].map(part);
    const lab = solver("Edit 1");
    const start = await lab.settings(seek);
    const measuring = (qubits) => ({
      ...start,
      edits: qubits.map((qubit) => `t4_q${qubit}.Z`).join() || "none",
    });
    const working = [];
    for (const qubits of subsetsOf([0, 1, 2, 3, 4, 5]))
      if (await lab.meetsGoal(seek, measuring(qubits))) working.push(qubits);
    const fewest = Math.min(...working.map(({ length }) => length));
    yield ["a few measurements are enough", fewest, 2, 3];
    yield ["the lab asks for just that many", (await lab.solution(seek, start)).count - fewest, 0];
    yield ["all six always work", working.filter(({ length }) => length === 6).length, 1];
    for (const qubits of working.filter(({ length }) => length === fewest))
      yield ["one gate hides R from any solution", (await lab.solution(hide, measuring(qubits)))?.count, 1];
    yield ["X needs all three", (await lab.solution(ghz, await lab.settings(ghz))).count, 3];
    yield [
      "Z needs one",
      Number(await lab.meetsGoal(ghz, { ...(await lab.settings(ghz)), edits: "t4_q2.Z" })),
      1,
    ];
  },
};
