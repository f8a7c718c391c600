// A student's work: in the browser, across tabs and editions, and in the file that is handed in.

import { expect, open, setControl, settled, test } from "./helpers.js";
import { TEMPLATE, openFile } from "./lecturer.js";
import {
  answer,
  downloadWork,
  finished,
  giveName,
  handedIn,
  numberIn,
  part,
  picturesIn,
  predict,
  press,
  saved,
} from "./student.js";

const openWork = (page, buffer) =>
  page
    .getByLabel("Go on from a file of my work")
    .setInputFiles({ name: "work.html", mimeType: "text/html", buffer });

test("work outlasts a reload, and can be downloaded, printed and deleted", async ({ page }) => {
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
  await part(page, "Question 2").getByRole("radio").last().check();
  await part(page, "Question 5").getByRole("textbox").fill("0.86");

  await open(page, "screen=exercises");
  await expect(page.locator(".catalogue li").first()).toContainText("4 of 7 tasks done");
  await page.getByRole("link", { name: "Measurement and purification" }).click();
  await expect(solved).toContainText(/Right\..*Hint\./);
  await expect(page.getByLabel("Your explanation")).toHaveValue("The sign is random.");
  await expect(part(page, "Question 2").getByRole("radio").last()).toBeChecked();
  await expect(part(page, "Question 5").getByRole("textbox")).toHaveValue("0.86");

  const sheet = await handedIn(page);
  await expect(sheet.locator("article")).toContainText(
    /Answer shown by the lab.*0,385Right. Tries: 2. Hints: 1.*0.86Not checked.*The sign is random/s,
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
  await expect(page.locator(".finish")).toContainText("0 of 7 tasks done");
  await page.reload();
  await expect(page.locator(".finish")).toContainText("0 of 7 tasks done");
});

test("the hand-in has every result after a restart, and so has another browser that opens it", async ({
  page,
  browser,
}) => {
  const run = (settings, more = "") => `[run]\nsettings: ${settings}\n${more}\n`;
  await openFile(
    page,
    "format: 1\ntitle: Everything\n" +
      run("study=observables&family=werner&device=cpu") +
      run("study=observables&family=g1&device=cpu", "figures: shots") +
      run("study=critical&L=8,12,16&circuits=400&decoder=none", "figures: by-hand") +
      run("study=circuit&L=4&T=2&p=0.9&shots=50&axis=known&device=cpu", "controls: decoder") +
      run("study=observables&family=general") +
      "[decode]\nsettings: study=circuit&L=2&T=1&p=1\n[explain]\nWhy?",
  );
  for (const label of ["Run 1", "Run 2", "Run 3"]) await finished(part(page, label));
  const nu = (page) => part(page, "Run 3").getByRole("slider", { name: "ν", exact: true });
  await nu(page).fill("1.4");
  for (const decoder of ["cnn", "parity"]) {
    await setControl(part(page, "Run 4"), "decoder", decoder);
    await finished(part(page, "Run 4"));
  }
  await press(page, "Race the network");
  await expect(part(page, "Decode").locator(".data-table tbody tr")).toHaveCount(3, { timeout: 120_000 });
  await page.getByLabel("Your explanation").fill("From the first browser.");

  async function expectEverything(page) {
    const sheet = await handedIn(page);
    // A network of observables tries several starts, trains the best, and then learns for three counts of shots.
    const training = Array(5).fill(expect.stringMatching(/^Training: /));
    const [errors, shots, mistakes] = [
      "Where the errors fall: werner states",
      "Accuracy from a finite number of shots",
      "Separable states that are called entangled",
    ];
    expect(await picturesIn(sheet, "Run 1")).toEqual([errors, shots, mistakes, ...training]);
    expect(await picturesIn(sheet, "Run 2")).toEqual([shots, ...training]);
    expect(await picturesIn(sheet, "Run 3")).toEqual([expect.any(String)]);
    expect(await picturesIn(sheet, "Run 4")).toEqual(["The circuit", training[0], "The circuit"]);
    await expect(sheet.locator("article")).toContainText(
      /The learned observables.*ν = 1.4, χ² = .*The cnn decoder.*The parity decoder.*Run 5Not run.*Parity search/s,
    );
    await sheet.close();
    for (const label of ["Run 1", "Run 2"])
      await expect(part(page, label).locator(".experiment")).toHaveAttribute("data-state", "done");
    await finished(part(page, "Run 3"));
    await expect(nu(page)).toHaveValue("1.4");
  }
  await page.reload();
  await expectEverything(page);

  const elsewhere = await (await browser.newContext()).newPage();
  await elsewhere.goto(page.url());
  await elsewhere.getByLabel("Your explanation").fill("From the second.");
  await openWork(elsewhere, await downloadWork(page));
  await expect(elsewhere.getByLabel("Your explanation")).toHaveValue(
    "From the second.\n\nFrom the first browser.",
  );
  await expectEverything(elsewhere);
  await elsewhere.context().close();
});

test("two tabs show the same work, and neither overwrites the other", async ({ page, context }) => {
  await openFile(page, TEMPLATE);
  await page.getByRole("radio").first().waitFor();
  const other = await context.newPage();
  await other.goto(page.url());
  await other.getByRole("radio").first().waitFor();
  await predict(page);
  await page.getByLabel("Your explanation").fill("First tab.");
  await expect(other.getByLabel("Your explanation")).toHaveValue("First tab.");
  await other.getByLabel("Your explanation").fill("First tab. Second tab.");
  await answer(part(other, "Question"), 0.385, "Right.");
  await expect(part(page, "Question")).toContainText("Right.");
  await expect(page.getByLabel("Your explanation")).toHaveValue("First tab. Second tab.");

  // As when a tab was frozen while the other wrote.
  await other.evaluate(() => (BroadcastChannel.prototype.postMessage = () => {}));
  await other.getByLabel("Your explanation").fill("Unheard.");
  await saved(other);
  await page.getByLabel("Your explanation").fill("Typed meanwhile.");
  await expect(page.getByLabel("Your explanation")).toHaveValue("Unheard.\n\nTyped meanwhile.");
});

test("exercises with one title keep their work apart, and a verdict does not outlast its circuit or margin", async ({
  page,
}) => {
  const edition = (times, within) =>
    `format: 1\ntitle: Homework\n[run]\nsettings: study=circuit&L=8&T=10&p=0.25\nrequire: purification_time in circuit ${times}\n` +
    `[question]\nanswer: purification_time in circuit\n[question]\nanswer: 0.5\nwithin: ${within}\n` +
    "[question]\nanswer: 7\n[explain]\nWhy?\n[explain]\nWhy?";
  const explanations = () =>
    page.getByLabel("Your explanation").evaluateAll((boxes) => boxes.map(({ value }) => value));
  await openFile(page, edition("is 2", 0.2));
  for (const [number, given] of [2, 0.6, 7].entries())
    await answer(part(page, `Question ${number + 1}`), given, "Right.");
  await page.getByLabel("Your explanation").first().fill("Mine.");

  await openFile(page, edition("is 4", 0.01));
  await expect(page.locator(".finish")).toContainText("0 of 5 tasks done");
  expect(await explanations()).toEqual(["", ""]);
  await press(page, "Copy my answers here");
  for (const label of ["Question 1", "Question 2"])
    await expect(part(page, label)).toContainText("Check your answer again");
  await expect(part(page, "Question 1").getByRole("textbox")).toHaveValue("2");
  await expect(part(page, "Question 3")).toContainText("Right.");
  expect(await explanations()).toEqual(["Mine.", ""]);
  await answer(part(page, "Question 1"), 4, "Right.");
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Start over");
  await expect(page.locator(".finish")).toContainText("0 of 5 tasks done");

  await openFile(page, edition("is 2", 0.2));
  await settled(page);
  await expect(page.locator(".finish")).toContainText("4 of 5 tasks done");
});

test("what is typed as the page closes is kept", async ({ page }) => {
  await openFile(page, TEMPLATE);
  await predict(page);
  const reloaded = page.waitForEvent("load");
  await page.getByLabel("Your explanation").evaluate((box) => {
    // A slow disk: no write gets through before the reload.
    IDBDatabase.prototype.transaction = () => ({ objectStore: () => ({ get: () => ({}) }) });
    box.value = "Last words.";
    box.dispatchEvent(new Event("input"));
    setTimeout(() => location.reload());
  });
  await reloaded;
  await expect(page.getByLabel("Your explanation")).toHaveValue("Last words.");
});

test("lasting storage is asked for once there is work, and its lack is said", async ({ page }) => {
  await page.addInitScript(() => {
    if (!navigator.storage) return;
    navigator.storage.persist = async () => (window.isLasting = true);
    navigator.storage.persisted = async () => Boolean(window.isLasting);
  });
  await openFile(page, TEMPLATE);
  await expect(page.locator(".finish")).toContainText("which may clear it");
  await predict(page);
  await expect(page.locator(".finish")).toContainText("Your work is kept in this browser.");
  await expect(page.getByText("Your work is not being kept")).toBeHidden();
});

test("with storage blocked the page says so at the top, and a hand-in carries the work over a reload", async ({
  page,
}) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = Storage.prototype.setItem = () => {
      throw new DOMException("Blocked", "SecurityError");
    };
  });
  await open(page, "exercise=purification&names=1&course=PHY301");
  const warning = page.getByText("Your work is not being kept");
  await expect(warning).toBeInViewport();
  await giveName(page, "Student Alpha");
  await page.getByRole("radio").first().focus();
  for (const key of ["Space", "Tab", "Enter"]) await page.keyboard.press(key);
  const time = await numberIn(part(page, "Run 1").locator(".circuit-words"), /since step (\d+)/);
  await part(page, "Question 1").getByRole("textbox").focus();
  await page.keyboard.type(`${time}\n`);
  await expect(page.locator(".finish")).toContainText("2 of 7 tasks done");
  const file = await downloadWork(page);
  await expect(warning).toBeInViewport();

  await open(page, "screen=exercises");
  await openWork(page, Buffer.from(TEMPLATE));
  await expect(page.getByText("work.html: This is not a file that")).toBeVisible();
  await openWork(page, file.subarray(0, 200));
  await expect(page.getByText("work.html: The work inside this file is damaged")).toBeVisible();
  await openWork(page, file);
  await expect(page.locator(".worksheet")).toContainText(/PHY301.*Working as Student Alpha/s);
  await expect(part(page, "Question 1")).toContainText("Right.");
});
