// What a student does on a worksheet.

import { downloadFrom, expect } from "./helpers.js";

/** @param label Such as “Question 2”. */
export function part(page, label) {
  return page.locator(".part").filter({ has: page.getByRole("heading", { name: label, exact: true }) });
}

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

export async function giveName(page, name) {
  await page.getByLabel("Your name").fill(name);
  await page.getByLabel("Your name").press("Enter");
}

export async function predict(page) {
  await part(page, "Predict").getByRole("radio").first().check();
  await press(page, "Commit to it");
}

/** Types or chooses an answer, and expects a verdict. */
export async function answer(question, given, verdict) {
  await question.locator("input").first().waitFor();
  if (await question.getByRole("radio").count()) {
    await question.getByRole("radio", { name: new RegExp(`^${given}$`, "i") }).check();
  } else await question.getByRole("textbox").fill(String(given));
  await press(question, "Check");
  await expect(question.locator(".feedback")).toContainText(verdict, { timeout: 120_000 });
}

/** Waits for an experiment's result, and presses Run if it asks for that. */
export async function finished(run) {
  const experiment = run.locator(".experiment");
  await expect(experiment).not.toHaveAttribute("data-state", "planning");
  if ((await experiment.getAttribute("data-state")) === "ready") await press(run, "Run");
  await expect(experiment).toHaveAttribute("data-state", "done", { timeout: 150_000 });
  await expect(run.locator('[aria-busy="true"]')).toHaveCount(0);
}

/** Waits for what the page has written, which a read comes after. A person is never quick enough to need this. */
export function saved(page) {
  return page.evaluate(async () => void (await (await import("/www/ui/storage.js")).read("")));
}

export const downloadWork = (page) => downloadFrom(page.getByRole("button", { name: "Download my work" }));

/** The hand-in, on a page of its own. */
export async function handedIn(page) {
  const sheet = await page.context().browser().newPage();
  await sheet.setContent(String(await downloadWork(page)));
  return sheet;
}

/** The descriptions of the pictures in a part of a hand-in, each of which must have loaded. */
export function picturesIn(sheet, label) {
  const section = sheet.locator("section", { has: sheet.getByRole("heading", { name: label, exact: true }) });
  return section
    .locator("img")
    .evaluateAll((images) => images.map((image) => image.naturalWidth > 0 && image.alt));
}

/** The cells of each row, with the minus sign as JavaScript writes it. */
export function rowsOf(table) {
  const cells = (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.replace("−", "-")));
  return table.locator("tbody tr").evaluateAll(cells);
}

/** Reads a value from a figure's table. */
export async function plotted(run, id, series, x) {
  const figure = run.locator(`[data-figure="${id}"]`);
  if (!(await figure.locator("table").count())) await press(figure, "Table");
  await figure.locator("table").waitFor();
  const rows = await rowsOf(figure);
  return parseFloat(rows.find(([label, at]) => label.includes(series) && Number(at) === x)[2]);
}

/** The first number that a pattern finds in an element. */
export async function numberIn(element, pattern) {
  await expect(element).toContainText(pattern);
  return Number(pattern.exec(await element.textContent())[1]);
}

/** Finds the rule in the game's examples by trying every product, makes one wrong call, and then ten right ones. */
export async function decode(game) {
  const [examples, unseen] = [game.locator("table").nth(0), game.locator("table").nth(1)];
  await examples.waitFor();
  const shots = (await rowsOf(examples)).map((row) => ({
    record: row.slice(0, -2),
    sign: Number(row.at(-1)),
  }));
  const columns = shots[0].record.length;
  const apply = (rule, record) =>
    [...record, -1].reduce((all, sign, at) => all * (rule & (1 << at) ? sign : 1), 1);
  const rules = Array.from({ length: 2 << columns }, (_, rule) => rule);
  const rule = rules.find((rule) => shots.every(({ record, sign }) => apply(rule, record) === sign));

  for (let at = 0; at < columns; at++)
    if (rule & (1 << at)) await examples.getByRole("checkbox").nth(at).check();
  await expect(game).toContainText(`equals R in ${rule >> columns ? 0 : 16} of 16 shots`);
  const call = async (honesty, verdict) => {
    const [row] = await rowsOf(unseen);
    await press(game, honesty * apply(rule, row.slice(0, -2)) > 0 ? "R is +1" : "R is −1");
    await expect(game.locator(".feedback").first()).toContainText(verdict);
  };
  await call(-1, "The count starts again");
  for (let streak = 1; streak < 10; streak++) await call(1, `${streak} of 10`);
  await call(1, "Right: 10 in a row");
}
