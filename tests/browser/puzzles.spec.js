// Exercises that hold a circuit, and check an edit.

import { readFileSync } from "node:fs";
import { parseExercise } from "../../www/classroom/format.js";
import { clickAt, swapGate } from "./diagram.js";
import { button, expect, open, settled, test } from "./helpers.js";
import { answer, finished, giveName, handedIn, part, picturesIn, predict, press, saved } from "./student.js";

const TOP = "format: 1\ntitle: T\n";
const BELL = "circuit:\n  # Qubit 0 is the reference\n  H 0\n  CX 0 1\n  TICK\n  CX 1 2\n";
const PURE = "goal: last entropy in trajectory is 0\n";

async function openOwn(page, source) {
  await open(page, "screen=exercises");
  const pack = async (source) => (await import("/www/classroom/packing.js")).pack(source);
  await open(page, `exercise=own&text=${await page.evaluate(pack, source)}`);
}

async function check(puzzle, verdict) {
  await press(puzzle, "Check");
  await expect(puzzle.locator(".feedback")).toContainText(verdict);
}

test("hide and seek is solved by watching the arrow, and kept and handed in", async ({ page }) => {
  await open(page, "exercise=hide-and-seek&names=1&v=2");
  await giveName(page, "Student 1");
  await predict(page);
  const [seek, hide, ghz] = [1, 2, 3].map((number) => part(page, `Edit ${number}`));
  await expect(hide).toContainText("once you have solved Edit 1");
  const isPure = async (puzzle) => {
    await settled(page);
    return (await puzzle.locator(".circuit-words").textContent()).startsWith("Pure");
  };
  await finished(seek);
  await clickAt(seek, { t: 1, qubit: 3 });
  await clickAt(seek, { t: 1, qubit: 3, column: "gate" });
  await expect(seek.locator(".feedback")).toHaveText("0 edits so far.");
  await check(seek, "does not do what is asked");

  // As the hints say: measure all six, and take away what is not needed. Another order may end with fewer.
  const measured = new Set();
  const toggle = async (qubit) => {
    await clickAt(seek, { t: 4, qubit });
    if (!measured.delete(qubit)) measured.add(qubit);
  };
  for (let first = 0; !(await hide.locator(".experiment").count()); first++) {
    const order = [0, 1, 2, 3, 4, 5].map((qubit) => (qubit + first) % 6);
    for (const qubit of order) if (!measured.has(qubit)) await toggle(qubit);
    await check(seek, "it can be done with fewer than 6");
    for (const qubit of order) {
      await toggle(qubit);
      if (!(await isPure(seek))) await toggle(qubit);
    }
    await check(seek, /Right|fewer/);
    if ((await seek.locator(".feedback").textContent()).startsWith("Right")) await finished(hide);
  }
  await expect(button(seek, "Show a solution")).toBeHidden();
  await answer(part(page, "Question 1"), "Nothing", "Right.");

  expect(await isPure(hide)).toBe(true);
  await clickAt(hide, { t: 4, qubit: [...measured][0] });
  await check(hide, "does not do what is asked");
  for (let gate = 0; await isPure(hide); gate++)
    await swapGate(hide, { t: 1 + (gate % 4), qubit: (3 + 2 * (gate >> 2)) % 6 }, "No gate");
  await check(hide, "Right");

  await ghz.getByRole("application").focus();
  for (const key of ["End", "x", "ArrowDown", "z", "x", "ArrowDown", "x"]) await page.keyboard.press(key);
  await expect(ghz.locator(".feedback")).toHaveText("2 edits so far.");
  await saved(page);
  await page.reload();
  await expect(seek.locator(".feedback")).toHaveText(`Right, with ${measured.size} edits.`);
  await expect(ghz.locator(".feedback")).toHaveText("2 edits so far.");
  await finished(ghz);
  await ghz.getByRole("application").focus();
  for (const key of ["End", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await check(ghz, "Right, with 3 edits.");
  await answer(part(page, "Question 2"), 1, "Right.");
  await page.getByLabel("Your explanation").fill("In my own words.");
  await expect(page.locator(".finish")).toContainText("Exercise complete");

  const sheet = await handedIn(page);
  for (const label of ["Edit 1", "Edit 2", "Edit 3"])
    expect(await picturesIn(sheet, label)).toEqual(["The circuit"]);
  await expect(sheet.locator("body")).toContainText(`t4_q${[...measured][0]}.Z`);
});

test("a student who is stuck is shown a solution, and a [run] may hold a circuit to edit", async ({
  page,
}) => {
  const question = "[question]\nanswer: count in measurements\n";
  await openOwn(
    page,
    `${TOP}[edit]\n${BELL}allow: X\nsteps: 2\n${PURE}[run]\n${BELL}controls: edits, stim\n${question}`,
  );
  const [puzzle, run] = [part(page, "Edit"), part(page, "Run")];
  for (let tries = 0; tries < 3; tries++) await check(puzzle, "Not yet");
  await press(puzzle, "Show a solution");
  await expect(puzzle.locator(".feedback")).toHaveText("This solution has 2 edits.");
  await expect(puzzle.locator(".circuit-words")).toContainText(/Pure since step 2.*along .X/);

  await finished(run);
  await expect(run.getByRole("textbox", { name: "Stim's language" })).toHaveValue(/^# Qubit 0.*\nH 0\n/);
  await run.getByRole("application").focus();
  for (const key of ["End", "ArrowDown", "z"]) await page.keyboard.press(key);
  await expect(run.locator(".circuit-words")).toContainText("Pure since step 2");
  await answer(part(page, "Question"), 0, "Right.");
  await saved(page);
  await page.reload();
  await expect(run.locator(".circuit-words")).toContainText("Pure since step 2");
});

test("the puzzle in the manual can be solved", async ({ page }) => {
  const [, example] = /## Puzzles.*?```text\n(.*?)```/s.exec(readFileSync("docs/exercises.md", "utf8"));
  await openOwn(page, example);
  for (const puzzle of [part(page, "Edit 1"), part(page, "Edit 2")]) {
    for (let tries = 0; tries < 3; tries++) await check(puzzle, "Not yet");
    await press(puzzle, "Show a solution");
    await expect(puzzle.locator(".feedback")).toContainText("This solution has");
  }
});

test("a puzzle that cannot work is refused with its line", async ({ page }) => {
  const mistakes = [
    [`${BELL}  FOO 1\n${PURE}`, "Line 3 of the exercise: in “circuit:”, Line 6"],
    [`${BELL}${PURE}allow: W`, "“allow:” takes Z, X, Y, gates"],
    [`${BELL}${PURE}steps: 9`, "names step 9, but the circuit has 2"],
    [`${BELL}${PURE}allow: Z\nfewest: 2`, "no circuit was found whose shortest solution"],
    [`settings: study=entropy\n${PURE}`, "[edit] needs one small circuit"],
  ];
  await openOwn(page, TOP + mistakes.map(([fields]) => `[edit]\n${fields}\n`).join(""));
  await expect(page.locator(".notice.error")).toContainText(mistakes.map(([, message]) => message));
});

test("mistakes in an [edit] are named, and its words stay free for sentences elsewhere", () => {
  const mistakes = [
    [`[edit]\n${BELL}`, "[edit] needs a line that begins “goal:”"],
    [`[edit]\n${PURE}`, "the first [edit] needs a line that begins “settings:” or “circuit:”"],
    [`[edit]\n${PURE}${BELL}\n  M 2`, "Line 12 of the exercise: “M 2” follows an empty line"],
    [`[edit]\n${BELL}${PURE}fewest: 3 to 2`, "“3 to 2” is not a range"],
    [`[edit]\n${BELL}${PURE}[edit]\n${PURE}fewest: 1`, "this [edit] goes on with the one above"],
    [`[edit]\n${BELL}${PURE}steps 2`, "Begin it with “steps:”"],
  ];
  for (const [source, message] of mistakes) expect(() => parseExercise(TOP + source)).toThrow(message);
  const text = "Goal: find the key.\n\nCircuit: H 0\n\nSteps: 4";
  expect(parseExercise(`${TOP}[run]\n${text}\n\nsettings: study=circuit`).parts[0].text).toBe(text);
});
