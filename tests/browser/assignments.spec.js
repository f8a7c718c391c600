// Assignment links, lecturers' own exercises, and the answer key.

import { downloadFrom, expect, open, settled, test } from "./helpers.js";
import { LECTURER, TEMPLATE, answerKey, fileOf, madeLink, openFile } from "./lecturer.js";
import { answer, finished, giveName, numberIn, part, predict, press, saved } from "./student.js";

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

test("names with unlucky seeds get exercises that hold, and other names keep their circuits", async ({
  page,
}) => {
  await open(page, LECTURER);
  await page.getByRole("combobox").selectOption("parity-is-hard");
  // The network learned the long keys of the last two.
  const key = await answerKey(page, "Student 1\nStudent 27\nStudent 44");
  expect([key[0]["Run 1 seed"], key[0]["Run 2 seed"]]).toEqual(["229653372", "229653433"]);
  for (const row of key) expect(Number(row["Question 2"]), row.name).toBeLessThan(0.65);

  // The lab distrusts the fit of this name's own seed.
  await page.getByRole("combobox").selectOption("critical-point");
  const [row] = await answerKey(page, "Student 162");
  expect(Number(row["Question 2"])).toBeCloseTo(0.16, 1);

  // This name's network made no mistake.
  await open(page, "exercise=werner&names=1");
  await giveName(page, "Student 2");
  await predict(page);
  await finished(part(page, "Run 1"));
  await answer(part(page, "Question 2"), "1/3", "Right.");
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
    "v=3&exercise=werner": "newer version",
    "exercise=purification&lock=l,tt": "lock names “l” and “tt”",
    "screen=exercises&view=lecturr": "view must be lecturer",
  };
  for (const [link, message] of Object.entries(links)) {
    await open(page, link);
    await expect(page.getByRole("alert")).toContainText(message);
  }
});

test("a misspelt table or figure, or an answer that is no choice, is found as it is typed and marks nobody", async ({
  page,
}) => {
  const top = "format: 1\ntitle: Mistakes\n[run]\nsettings: study=entropy&circuits=10&p=0.1\n";
  const mistakes = {
    "figures: entrpy": "Line 3 of the exercise: “figures:” names “entrpy”",
    "[question]\nanswer: count in entrpy": "Line 5 of the exercise: The result has no table “entrpy”",
    "[question]\nchoice: 1\nchoice: 2\nanswer: count in entropy": "the answer “24” is not one of the choices",
  };
  await open(page, LECTURER);
  await page.getByRole("combobox").selectOption("own");
  await page.getByText("Edit its text").click();
  for (const [rest, message] of Object.entries({ ...mistakes, "figures: plug-in": "No mistake was found" })) {
    await page.getByLabel("The exercise's text").fill(top + rest);
    await expect(page.getByText(message)).toBeVisible();
  }
  for (const [rest, message] of Object.entries(mistakes)) {
    await openFile(page, top + rest);
    if (rest.startsWith("[question]")) await answer(part(page, "Question"), 1, message);
    else await expect(page.getByRole("alert")).toContainText(message);
  }
});

test("a name for which an exercise fails is named, and the key goes on", async ({ page }) => {
  const source =
    "format: 1\ntitle: Luck\n[run]\nsettings: study=circuit&L=8&T=3&p=0.25\n" +
    "[question]\nanswer: purification_time in circuit\n[question]\nanswer: count in steps";
  await open(page, LECTURER);
  await page.getByLabel("Open an exercise file").setInputFiles(fileOf(source));
  await madeLink(page, "exercise=own");
  const names = Array.from({ length: 12 }, (_, index) => `Student ${index + 1}`);
  const key = await answerKey(page, names.join("\n"));
  expect(key.map((row) => [row.name, row["Question 2"]])).toEqual(names.map((name) => [name, "3"]));
  const failed = key.filter((row) => row["Question 1"] === "–");
  expect([failed.length > 0, failed.length < names.length]).toEqual([true, true]);
  for (const row of failed) expect(row.problem).toContain("Line 5 of the exercise: the answer has no value");
  await expect(
    page.getByText(`fails for ${failed.length} of 12: ${failed.map(({ name }) => name).join("; ")}.`),
  ).toBeVisible();
});

test("the lecturer's tools keep the assignment, and read a link or an iframe back", async ({
  page,
  browser,
}) => {
  await open(page, LECTURER);
  await page
    .getByLabel("Open an exercise file")
    .setInputFiles(fileOf(TEMPLATE.replace("My exercise", "Week 3")));
  await page.getByLabel("Course", { exact: true }).fill("PHY 301");
  await page.getByLabel("Class list").fill("Name;Vorname;Gruppe\nŁódź;Student;1");
  await page.getByLabel("Lock the settings").check();
  const link = await madeLink(page, "lock=others.*exercise=own");
  const frame = await page.getByLabel("For a course page").inputValue();
  await saved(page);
  await open(page, LECTURER);
  expect(await madeLink(page, "lock")).toBe(link);
  const [row] = await answerKey(page);
  await expect(page.getByText("Names are from the columns: Vorname, Name. Not used: Gruppe.")).toBeVisible();

  const elsewhere = await (await browser.newContext()).newPage();
  await open(elsewhere, LECTURER);
  const paste = async (text) => {
    await elsewhere.getByLabel("Or paste an assignment's link").fill(text);
    await elsewhere.keyboard.press("Enter");
  };
  await paste(frame);
  expect(await madeLink(elsewhere, "exercise=own")).toBe(link);
  expect(await answerKey(elsewhere, "Student Lodz")).toEqual([{ ...row, name: "Student Lodz" }]);
  await paste("https://example.org/lab/#exercise=light-cone&lock=L,T");
  await madeLink(elsewhere, "v=2&lock=L,T&exercise=light-cone");
  await paste(link.slice(0, -20));
  await expect(elsewhere.getByText("cut short")).toBeVisible();
  await elsewhere.context().close();
});
