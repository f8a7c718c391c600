// Class work as releases stored it. Never regenerate these files: a later release must still open them.

import { readFileSync } from "node:fs";
import { FIRST_VERSION, LINK_VERSION, seedOf } from "../../www/classroom/names.js";
import { expect, open, settled, test } from "./helpers.js";
import { LECTURER, answerKey, madeLink } from "./lecturer.js";
import { answer, giveName, handedIn, part, picturesIn, predict, press } from "./student.js";

const stored = (name) => JSON.parse(readFileSync(`tests/stored/${name}.json`, "utf8"));
const ASSIGNMENT = stored("assignment-1");

async function restoreStorage(page) {
  await open(page, "screen=exercises");
  await page.evaluate((items) => Object.assign(localStorage, items) && 0, stored("storage-1"));
}

test("every name keeps its seed in a link of version 1, and all but those with Ł, Ø and the like in a new link", () => {
  for (const { seed, ...student } of stored("seeds-1")) {
    expect(seedOf({ ...student, version: FIRST_VERSION }), student.name).toBe(seed);
    const hasOwnLetter = /[łøđðæœþʻ]/i.test(student.name + student.course);
    expect(seedOf({ ...student, version: LINK_VERSION }) !== seed, student.name).toBe(hasOwnLetter);
  }
});

test("an assignment's link still gives the key that was made for it, and marks by that key", async ({
  page,
}) => {
  const { link, source, key } = ASSIGNMENT;
  await open(page, LECTURER);
  await page.getByLabel("Or paste an assignment's link").fill(link);
  await page.keyboard.press("Enter");
  await madeLink(page, "v=1&names=1&course=PHY%20301&lock=others&exercise=own");
  await expect(page.getByLabel("The exercise's text")).toHaveValue(source);
  const asNumbers = (row) =>
    Object.entries(row).flatMap(([name, cell]) =>
      cell ? [[name, Number(cell.replaceAll(",", "")) || cell]] : [],
    );
  const made = await answerKey(page, key.map(({ name }) => name).join("\n"));
  expect(made.map(asNumbers)).toEqual(key.map(asNumbers));

  await open(page, link);
  await giveName(page, key[3].name);
  await predict(page);
  for (const label of ["Question 1", "Question 2", "Question 3"])
    await answer(part(page, label), key[3][label], "Right.");
  await expect(page.locator(".notice.error")).toHaveCount(0);
});

test("work on an assignment opens whole, under the same name and with the same circuits", async ({
  page,
}) => {
  await restoreStorage(page);
  await open(page, ASSIGNMENT.link);
  await expect(page.getByText("Working as Student Łódź")).toBeVisible();
  await expect(part(page, "Question 1")).toContainText("Right.");
  await expect(part(page, "Question 2").getByRole("radio", { checked: true })).toHaveValue(
    ASSIGNMENT.key[1]["Question 2"],
  );
  await expect(part(page, "Question 3").getByRole("textbox")).toHaveValue("0.9");
  await expect(page.getByLabel("Your explanation")).toHaveValue("An outcome that is known stays known.");

  await open(page, "exercise=purification&names=1");
  await expect(page.getByText("Working as Student Tromsø")).toBeVisible();
  for (const label of ["Question 1", "Question 3"]) await expect(part(page, label)).toContainText("Right.");

  await open(page, LECTURER);
  await page.getByRole("combobox").selectOption("own");
  await expect(page.getByLabel("The exercise's text")).toHaveValue(ASSIGNMENT.source);
});

test("a hand-in of format 1 opens whole", async ({ page }) => {
  await open(page, "screen=exercises");
  await page.getByLabel("Go on from a file of my work").setInputFiles("tests/stored/hand-in-1.html");
  await expect(page.getByText("Working as Student Łódź")).toBeVisible();
  await expect(part(page, "Question 1")).toContainText("Right.");
  await expect(part(page, "Question 2").getByRole("textbox")).toHaveValue("0.4");
  await expect(part(page, "Run 2").locator(".experiment")).toHaveAttribute("data-link", /decoder=cnn/);
  await expect(page.getByLabel("Your explanation")).toHaveValue("One pixel gives a slope.");
  const sheet = await handedIn(page);
  expect(await picturesIn(sheet, "Run 2")).toEqual(["The circuit", expect.stringMatching(/^Training/)]);
  await sheet.close();
});

test("work on each of the lab's exercises opens whole, with its kept result", async ({ page }) => {
  await restoreStorage(page);
  const done = {
    purification: 3,
    "be-the-decoder": 3,
    "key-measurements": 2,
    "light-cone": 2,
    "parity-is-hard": 2,
    "critical-point": 2,
    overconfidence: 2,
    fifteen: 2,
    werner: 6,
  };
  for (const [name, count] of Object.entries(done)) {
    await open(page, `exercise=${name}`);
    await expect(page.getByLabel("Your explanation")).toHaveValue(
      `My words on ${name}.\nA second line, with ⟨ZZ⟩ = p.`,
    );
    // The student took a hint for every task.
    for (const task of await page.locator(".part-question, .part-decode").all())
      await expect(task, name).toContainText("Hint.");
    await expect(page.locator(".finish")).toContainText(`${count} of`);
  }
  await expect(part(page, "Run 2").locator(".experiment")).toHaveAttribute("data-state", "done");
  await settled(page);
  const sheet = await handedIn(page);
  await expect(sheet.locator("article")).toContainText(
    /0,6Right.*1\/3Right.*0.5Not right.*87%Right.*0.997Right/s,
  );
  expect(await picturesIn(sheet, "Run 2")).toEqual([
    expect.stringContaining("Accuracy"),
    expect.stringContaining("errors"),
  ]);
  await sheet.close();

  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Start over");
  await expect(page.locator(".finish")).toContainText("0 of 7");
});
