// Solves the built-in exercises for many names, and holds each one's text against the results.
// node tests/exercises/check.js [--names 300] [--native target/release/entlab] [EXERCISE…]

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { answerKey } from "../../www/classroom/answer-key.js";
import { parseExercise } from "../../www/classroom/format.js";
import { LINK_VERSION } from "../../www/classroom/names.js";
import { evaluate, parseQuery } from "../../www/classroom/query.js";
import { CLAIMS } from "./claims.js";
import { scriptEngine } from "./engine.js";

const { values: options, positionals } = parseArgs({
  options: {
    names: { type: "string", default: "300" },
    native: { type: "string" },
    verbose: { type: "boolean" },
  },
  allowPositionals: true,
});
const engine = await scriptEngine(options.native);
const students = Array.from({ length: Number(options.names) }, (_, index) => ({
  name: `Student ${index + 1}`,
  course: "",
  version: LINK_VERSION,
}));

/** What the claims can ask about one student's exercise. */
function resultsOf(exercise, row, solverOf) {
  const part = (label) => exercise.parts.find((part) => part.label === label);
  const solver = (label) => solverOf(part(label));
  const report = async (label, changes) =>
    solver(label).report({ ...(await solver(label).settings(part(label))), ...changes });
  const find = async (label, query, changes) => evaluate(parseQuery(query), await report(label, changes));
  return { answer: (number) => row[`Question ${number}`], part, solver, report, find };
}

const builtIn = readFileSync("www/exercises/index.txt", "utf8").trim().split("\n");
for (const name of positionals.length > 0 ? positionals : builtIn) {
  if (!CLAIMS[name]) throw new Error(`State what “${name}” claims in tests/exercises/claims.js.`);
  const exercise = parseExercise(readFileSync(`www/exercises/${name}.txt`, "utf8"));
  const ranges = new Map();
  let failed = 0;
  for await (const { row, solverOf } of answerKey(exercise, students, engine, new AbortController().signal)) {
    const faults = row.problem ? [row.problem] : [];
    const claims = row.problem ? [] : CLAIMS[name](resultsOf(exercise, row, solverOf));
    for await (const [claim, value, least, most = least] of claims) {
      const [low, high] = ranges.get(claim) ?? [value, value];
      ranges.set(claim, [Math.min(low, value), Math.max(high, value)]);
      if (!(value >= least && value <= most)) faults.push(`“${claim}” is ${value}, not ${least} to ${most}.`);
    }
    if (faults.length > 0) failed++;
    if (faults.length > 0 || options.verbose)
      console.log(`${name}, ${row.name}: ${faults.join(" ") || "holds"}`);
  }
  console.log(`${name}: holds for ${students.length - failed} of ${students.length} names`);
  for (const [claim, range] of ranges)
    console.log(`  ${claim}: ${range.map((end) => Number(end.toPrecision(3))).join(" to ")}`);
  if (failed > 0) process.exitCode = 1;
}
