// Assignment links, lecturers' own exercises, and a student's kept work.

import { readFileSync } from "node:fs";
import { downloadFrom, expect, open, settled, test } from "./helpers.js";
import { answer, finished, giveName, numberIn, part, predict, press, rowsOf } from "./student.js";

const LECTURER = "screen=exercises&view=lecturer";
const TEMPLATE = readFileSync("www/exercises/template.txt", "utf8");

const fileOf = (text) => ({ name: "mine.txt", mimeType: "text/plain", buffer: Buffer.from(text) });

/** The text after # in the link that the lecturer's tools have made, once it holds `expected`. */
async function madeLink(page, expected) {
  const link = page.getByLabel("Link", { exact: true });
  await expect(link).toHaveValue(new RegExp(expected));
  return (await link.inputValue()).split("#")[1];
}

/** Makes the key, and returns its rows by column. */
async function answerKey(page, list) {
  await page.getByLabel("Class list").fill(list);
  await press(page, "Make the answer key");
  const table = page.getByRole("group", { name: "Answer key" });
  await table.waitFor();
  const columns = await table.locator("th").allTextContents();
  return (await rowsOf(table)).map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]])));
}

async function openFile(page, text) {
  await open(page, "screen=exercises");
  await page.getByLabel("Open an exercise file").setInputFiles(fileOf(text));
}

test("a name gives a student circuits of their own, and the class list gives their answers", async ({
  page,
}) => {
  await open(page, LECTURER);
  await page.getByLabel("Course", { exact: true }).fill("PHY 301");
  await page.getByLabel("Lock the settings").check();
  const link = await madeLink(page, "lock=others");
  const key = await answerKey(page, "Last name\tFirst name\nAlpha\tStudent\nBéta\tStudent\n=1+1\t\n");
  expect(key.map(({ name }) => name)).toEqual(["Student Alpha", "Student Béta", "=1+1"]);
  expect(new Set(key.map((row) => row["Run 1 seed"])).size).toBe(3);
  const csv = String(await downloadFrom(page.getByRole("button", { name: "Download CSV" })));
  expect(csv).toMatch(/^name,Run 1 seed,Question 1,.*\nStudent Alpha,.*\n.*\n'=1\+1,/);

  await open(page, link);
  for (const [row, typed] of [
    [key[0], "  student   ALPHA"],
    [key[1], "studentbeta"],
  ]) {
    await giveName(page, typed);
    await predict(page);
    const run = part(page, "Run 1");
    await finished(run);
    await expect(run.locator(".experiment")).toHaveAttribute(
      "data-link",
      new RegExp(`seed=${row["Run 1 seed"]}&`),
    );
    expect(await numberIn(run.locator(".circuit-words"), /since step (\d+)/)).toBe(Number(row["Question 1"]));
    for (const label of ["Question 1", "Question 2", "Question 4"])
      await answer(part(page, label), row[label], "Right.");

    const controls = part(page, "Run 2");
    await expect(controls.locator('[name="p"]')).toBeEnabled();
    await expect(controls.locator('[name="L"]')).toBeDisabled();
    await expect(page.getByRole("button", { name: "Compare with a model answer" })).toHaveCount(0);
    await press(page, "Not you?");
  }
  await giveName(page, "Alpha, Student");
  await expect(page.locator(".finish")).toContainText("4 of 7 tasks done");
});

test("the exercises that pick a circuit find one for every student", async ({ page }) => {
  await open(page, LECTURER);
  const names = ["Alpha", "Beta", "Gamma"].map((name) => `Student ${name}`);
  for (const exercise of ["be-the-decoder", "key-measurements", "light-cone"]) {
    await page.getByRole("combobox").selectOption(exercise);
    expect((await answerKey(page, names.join("\n"))).map(({ name }) => name)).toEqual(names);
    await expect(page.getByText("Done.", { exact: true })).toBeVisible();
  }
});

test("a lecturer's exercise travels inside a link, and its text stays text", async ({ page, browser }) => {
  const markup = '<img src=x onerror="alert(1)"></title><script>alert(2)</script>';
  const source = TEMPLATE.replace("My exercise", `Übung ${markup}`)
    .replace("An introduction.", markup)
    .replace("choice: Sooner", `choice: ${markup}`);
  await open(page, LECTURER);
  await page.getByLabel("Open an exercise file").setInputFiles(fileOf(source));
  const link = await madeLink(page, "exercise=own");
  expect(await page.getByLabel("For a course page").inputValue()).not.toContain('onerror="');

  await page.evaluate(() => localStorage.clear());
  await open(page, link);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`Übung ${markup}`);
  await giveName(page, markup);
  await predict(page);
  await page.getByLabel("Your explanation").fill(markup);
  await settled(page);
  await expect(page.locator("#screen :is(img, script)")).toHaveCount(0);

  const sheet = await browser.newPage();
  await sheet.setContent(String(await downloadFrom(page.getByRole("button", { name: "Download my work" }))));
  await expect(sheet.locator(".given")).toHaveText([markup, "Not answered.", markup]);
  await expect(sheet.locator('script, img:not([src^="data:"])')).toHaveCount(0);
  await sheet.close();

  await open(page, link.slice(0, -20));
  await expect(page.getByRole("alert")).toContainText("cut short");
  await press(page, "Run it as it stands");
  await expect(page.getByRole("alert")).toContainText(
    "The exercise inside this link is damaged or cut short",
  );
});

test("a mistake in a file or a link is named", async ({ page }) => {
  await openFile(page, TEMPLATE.replace("within:", "whithin:"));
  await expect(page.getByText(/mine.txt: Line \d+ of the exercise: “whithin:”/)).toBeVisible();

  const top = "format: 1\ntitle: Mistakes\n[run]\nsettings: study=entropy";
  await openFile(page, `${top}&L=7\n[run]\nsettings: study=circuit\ncontrols: rate`);
  await expect(page.getByRole("alert")).toContainText([/Line 3 .* L must be/, /Line 5 .* names “rate”/]);

  await openFile(page, `${top}&circuits=10\n[question]\nanswer: exakt in entropy`);
  await answer(
    part(page, "Question"),
    1,
    "Line 5 of the exercise: The table “entropy” has no column “exakt”",
  );

  const links = {
    "exercise=nonesuch": "There is no exercise “nonesuch”",
    "v=2&exercise=werner": "newer version",
  };
  for (const [link, message] of Object.entries(links)) {
    await open(page, link);
    await expect(page.getByRole("alert")).toContainText(message);
  }
});

test("work outlasts a reload, and can be downloaded, printed and deleted", async ({ page, browser }) => {
  await open(page, "exercise=purification");
  await predict(page);
  const [stuck, solved] = [part(page, "Question 1"), part(page, "Question 4")];
  await answer(solved, "soon", "The answer is a number");
  await answer(solved, "38.5", "add the % sign");
  await finished(part(page, "Run 2"));
  await answer(solved, "0.9", "The result above is for other settings");
  await press(solved, "Hint");
  await answer(solved, "0,385", "Right.");
  for (const wrong of [20, 21, 22]) await answer(stuck, wrong, "Not yet");
  await press(stuck, "Show the answer");
  await expect(stuck).toContainText(/The answer is \d/);
  await page.getByLabel("Your explanation").fill("The sign is random.");

  await open(page, "screen=exercises");
  await expect(page.locator(".catalogue li").first()).toContainText("4 of 7 tasks done");
  await page.getByRole("link", { name: "Measurement and purification" }).click();
  await expect(solved).toContainText(/Right\..*Hint\./);
  await expect(page.getByLabel("Your explanation")).toHaveValue("The sign is random.");
  await settled(page);

  const sheet = await browser.newPage();
  await sheet.setContent(String(await downloadFrom(page.getByRole("button", { name: "Download my work" }))));
  await expect(sheet.locator("article")).toContainText(
    /Answer shown by the lab.*0,385Right. Tries: 2. Hints: 1.*The sign is random/s,
  );
  const widths = await sheet
    .locator("img")
    .evaluateAll((images) => images.map((image) => image.naturalWidth > 0));
  expect(widths).toEqual([true, true]);
  await expect(sheet.getByRole("link", { name: /study=entropy.*p=0.3/ })).toBeVisible();
  await sheet.close();

  await page.evaluate(() => (window.print = () => (window.hasPrinted = true)));
  await press(page, "Print");
  await page.waitForFunction(() => window.hasPrinted);
  await page.emulateMedia({ media: "print" });
  await expect(page.locator(".hand-in")).toContainText("The sign is random.", { useInnerText: true });
  await expect(page.locator("main")).toBeHidden();
  await page.emulateMedia({ media: "screen" });

  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Start over");
  await page.reload();
  await expect(page.locator(".finish")).toContainText("0 of 7 tasks done");
});

test("with storage blocked, an exercise can be done by keyboard and downloaded", async ({ page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  });
  await openFile(page, TEMPLATE);
  await page.getByRole("radio").first().focus();
  for (const key of ["Space", "Tab", "Enter"]) await page.keyboard.press(key);
  await settled(page);
  const box = page.getByLabel("Your answer");
  const isFocused = async () => {
    await page.keyboard.press("Tab");
    return box.evaluate((input) => input === document.activeElement);
  };
  await expect.poll(isFocused, { intervals: [0] }).toBe(true);
  await page.keyboard.type("0.385\n");
  await expect(page.locator(".finish")).toContainText(/2 of 3 tasks done.*storage is full or blocked/s, {
    useInnerText: true,
  });
  expect(String(await downloadFrom(page.getByRole("button", { name: "Download my work" })))).toContain(
    ">0.385<",
  );
});
