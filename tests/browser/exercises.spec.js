// Works through every exercise. Each right answer comes from theory, from Stim, or from reading the page.

import { readFileSync } from "node:fs";
import { expect, expectAccessible, open, setControl, test } from "./helpers.js";
import { answer, decode, finished, numberIn, part, plotted, predict, press, rowsOf } from "./student.js";

const accuracyIn = (run) => numberIn(run.locator(".circuit-score"), /[XYZ]: ([\d.]+)/);

/** The step and qubit of each key measurement. */
async function keysIn(run) {
  const notes = await run.locator(".factor small").allTextContents();
  return notes.flatMap((note) =>
    [...note.matchAll(/t(\d+) q(\d+)/g)].map(([, t, site]) => ({ t: +t, site: +site })),
  );
}

/** For each exercise, a walk that yields the right answers in order. `run` gives an experiment, once it has ended. */
const WALKS = {
  async *purification(run) {
    const words = (await run("Run 1")).locator(".circuit-words");
    yield numberIn(words, /since step (\d+)/);
    yield (await words.textContent()).match(/along .([XYZ])/)[1];
    yield "The sign along the axis";
    yield 0.385;
    yield plotted(await run("Run 2"), "entropy", "exact", 16);
  },

  async *"be-the-decoder"(run, page) {
    await decode(part(page, "Decode 1"));
    const game = part(page, "Decode 2");
    await decode(game);
    await press(game, "Race the network");
    await expect(game.locator(".data-table tbody tr")).toHaveCount(3, { timeout: 120_000 });
    const [few, many, parity] = (await rowsOf(game.locator(".data-table"))).map((row) => parseFloat(row[2]));
    expect([few <= many, many > 0.95, parity]).toEqual([true, true, 1]);
    yield "1/2";
    expect(await accuracyIn(await run("Run"))).toBeLessThan(0.6);
    yield accuracyIn(await run("Run", { shots: 60 }));
  },

  async *"key-measurements"(run) {
    const circuit = await run("Run 1");
    const keys = await keysIn(circuit);
    yield keys.length;
    yield keys.at(-1).t;
    yield (await circuit.locator(".factor.constant b").textContent()) === "−1" ? "Yes" : "No";
    yield "It stays right";
    yield plotted(await run("Run 2"), "complexity", "", 6);
  },

  async *"light-cone"(run) {
    yield 11;
    yield (await keysIn(await run("Run 1"))).findLast(({ t }) => t === 1).site;
    const sizes = await run("Run 2");
    yield 0;
    yield (await plotted(sizes, "entropy", "L = 32", 24)) - (await plotted(sizes, "entropy", "L = 8", 24));
    const box = await run("Run 3");
    yield (await plotted(box, "entropy", "learned", 4)) - (await plotted(box, "entropy", "exact", 4));
  },

  async *"parity-is-hard"(run) {
    yield accuracyIn(await run("Run 1", { decoder: "cnn" }));
    await run("Run 2", { decoder: "cnn" });
    yield 0.5;
    yield accuracyIn(await run("Run 2", { decoder: "parity" }));
    yield "50%";
    yield (20 * 19 * 18 * 17 * 16 * 15) / 720;
  },

  async *"volume-and-area"(run) {
    const words = await (await run("Run 1")).locator(".entanglement .visually-hidden").textContent();
    const [, arcs, bits] = words.match(/(\d+) arcs cross the middle: (\d+)/);
    yield (18 * bits) / arcs;
    const sizes = await run("Run 2");
    const half = (p, L) => plotted(sizes, "scaling", `p = ${p}`, L);
    yield (await half(0.05, 64)) / (await half(0.05, 32));
    yield 1;
    yield ((await half(0.16, 64)) - (await half(0.16, 16))) / 2;
    yield "9 bits";
  },

  async *percolation(run) {
    yield 1;
    await expect((await run("Run 1")).locator("canvas")).toBeVisible();
    yield 1;
    await run("Run 2");
    yield 1;
    yield "0.5";
    await run("Run 3");
    yield (Math.sqrt(3) * Math.LN2) / (2 * Math.PI);
  },

  async *"critical-point"(run) {
    const curves = await run("Run 1");
    yield (
      (await plotted(curves, "curves", "L = 32", 0.12)) - (await plotted(curves, "curves", "L = 8", 0.12))
    );
    yield 0.16;
    const byHand = await run("Run 2");
    await press(byHand, "Compare with the fit");
    yield numberIn(byHand.getByRole("row", { name: /^ν/ }).getByRole("cell").last(), /([\d.]+)/);
    yield numberIn((await run("Run 3")).locator('[data-figure="collapse"] figcaption'), /pc = ([\d.]+)/);
  },

  async *overconfidence(run) {
    yield accuracyIn(await run("Run 1", { readout: 0.05 }));
    yield Math.log2(100);
    const haar = await run("Run 2");
    const exact = await plotted(haar, "entropy", "exact", 4);
    const [plugIn, bound] = [
      await plotted(haar, "plug-in", "plug-in", 4),
      await plotted(haar, "entropy", "bound", 4),
    ];
    expect([plugIn < exact, exact < bound]).toEqual([true, true]);
    yield plugIn - exact;
    yield bound;
    await run("Run 2", { shots: 1500 });
    yield (await plotted(haar, "entropy", "bound", 4)) - (await plotted(haar, "entropy", "exact", 4));
  },

  async *werner(run) {
    yield 0.6;
    const werner = await run("Run 1");
    yield "1/3";
    yield `${await plotted(werner, "shots", "", 100)}%`;
    const wider = await run("Run 2");
    yield `${await plotted(wider, "accuracy", "(m;", 1)}%`;
    yield `${await plotted(wider, "accuracy", "(m;", 2)}%`;
  },

  async *fifteen(run) {
    yield 15;
    yield "X on both qubits";
    const general = await run("Run");
    yield `${await plotted(general, "accuracy", "(m;", 9)}%`;
    yield `${await plotted(general, "accuracy", "(m;", 15)}%`;
    yield "Those close to the boundary";
  },

  async *"two-bases"(run) {
    await run("Run 1");
    yield* [0, 1, "1/2"];
    for (const label of ["Run 2", "Run 3"]) {
      await run(label);
      yield 61;
    }
  },
};

async function wrongAnswer(question, right) {
  const choices = await question.getByRole("radio").evaluateAll((radios) => radios.map(({ value }) => value));
  return choices.find((choice) => choice !== right) ?? -7;
}

const NAMES = readFileSync("www/exercises/index.txt", "utf8").trim().split("\n");

// The puzzle has its walk in puzzles.spec.js.
for (const name of NAMES.filter((name) => name !== "hide-and-seek")) {
  test(`${name} rejects wrong answers, accepts right ones, and can be completed`, async ({ page }) => {
    await open(page, `exercise=${name}`);
    await expect(page.locator(".experiment")).toHaveCount(0);
    await predict(page);
    const run = async (label, changes = {}) => {
      for (const [setting, value] of Object.entries(changes))
        await setControl(part(page, label), setting, value);
      await finished(part(page, label));
      return part(page, label);
    };
    let number = 0;
    for await (const right of WALKS[name](run, page)) {
      const question = part(page, `Question ${++number}`);
      await answer(question, await wrongAnswer(question, right), "Not yet");
      await answer(question, right, "Right.");
    }
    await page.getByLabel("Your explanation").fill("In my own words.");
    await press(page, "Compare with a model answer");
    await expect(page.getByText("One way to say it.")).toBeVisible();
    await expect(page.locator(".finish")).toContainText(/Exercise complete.*You predicted.*What happens/);
    await expect(page.locator(".notice.error")).toHaveCount(0);
  });
}

test("the list, a worksheet and the lecturer's tools are accessible, and fit a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const links = {
    "screen=exercises": "light",
    "screen=exercises&view=lecturer": "dark",
    "exercise=be-the-decoder": "dark",
  };
  for (const [link, colorScheme] of Object.entries(links)) {
    await page.emulateMedia({ colorScheme });
    await open(page, link);
    if (link.startsWith("exercise=")) {
      await predict(page);
      await answer(part(page, "Question 1"), 2, "Not yet");
      await finished(part(page, "Run"));
    }
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
});
