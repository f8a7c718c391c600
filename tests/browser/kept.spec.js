// What outlasts Stop, Back, a reload and other tabs.

import {
  address,
  button,
  drop,
  expect,
  expectOwnStylesAlone,
  open,
  openReport,
  runInPage,
  savedReport,
  setControl,
  settled,
  test,
} from "./helpers.js";
import { pretendCostly, runPartWay, runToTheEnd, stop } from "./long-runs.js";

const LONG = "study=entropy&circuits=2000";
const BELL = "1/2 0 0 1/2\n0 0 0 0\n0 0 0 0\n1/2 0 0 1/2";
const MIXED = "1/4 0 0 0\n0 1/4 0 0\n0 0 1/4 0\n0 0 0 1/4";

const unitsRun = (page) => page.evaluate(() => window.units);
const keptKeys = (page, prefix) =>
  page.evaluate(async (prefix) => (await import("/www/ui/storage.js")).keys(prefix), prefix);
const verdict = (page) => page.locator(".results:not(.outdated) [data-verdict]");
const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();

test.beforeEach(({ context }) => pretendCostly(context));

test("a long run resumes after a reload, with the same result", async ({ page }) => {
  await open(page, LONG);
  await runPartWay(page);
  await page.reload();
  await expect(page.locator(".run-bar")).toContainText("Done in");
  expect(Math.min(...(await unitsRun(page)))).toBe(1);
  expect((await savedReport(page)).tables).toEqual((await runInPage(page, LONG)).tables);
});

test("a stopped run keeps its plot and its place, whatever else is run", async ({ page, context }) => {
  const early = await context.newPage();
  await open(early, LONG);
  await settled(early);
  await open(page, LONG);
  await runPartWay(page);
  await stop(page);
  const partial = await savedReport(page);
  expect(partial.complete).toBe(false);
  await setControl(page, "seed", 2);
  await runToTheEnd(page);

  await open(page, LONG);
  await expect(button(page, "Resume")).toBeVisible();
  await expect(page.locator(".results:not(.outdated) .picture > svg")).toHaveCount(2);
  expect(await savedReport(page)).toEqual(partial);
  await runToTheEnd(early);
  expect(Math.min(...(await unitsRun(early)))).toBe(1);
});

test("a finished run outlasts other runs, and a second try that is stopped", async ({ page, context }) => {
  await open(page, LONG);
  await runToTheEnd(page);
  const finished = await savedReport(page);
  await runPartWay(page);
  await stop(page);
  const other = await context.newPage();
  await open(other, `${LONG}&seed=2`);
  await runToTheEnd(other);

  await page.reload();
  await expect(page.locator(".run-bar")).toContainText("A saved result.");
  expect(await savedReport(page)).toEqual(finished);
  expect(await unitsRun(page)).toEqual([]);
});

test("past its budget, storage drops the run unused for longest, and nothing but runs", async ({ page }) => {
  await page.addInitScript(
    () => navigator.storage && (navigator.storage.estimate = async () => ({ quota: 2000 })),
  );
  await open(page, "screen=exercises");
  await page.evaluate(async () => {
    const [{ keep, recall }, { write }] = await Promise.all([
      import("/www/ui/kept.js"),
      import("/www/ui/storage.js"),
    ]);
    await write("test/work", "mine");
    for (const name of ["a", "b"]) await keep(`test/${name}`, {}, 400);
    await recall("test/a");
    await keep("test/c", {}, 400);
  });
  expect(await keptKeys(page, "test/")).toEqual(["test/a", "test/c", "test/work"]);
});

test("two tabs that change one value lose no change, and hear of each other's", async ({ page, context }) => {
  const tabs = [page, await context.newPage()];
  for (const tab of tabs) {
    await open(tab, "screen=exercises");
    await tab.evaluate(async () => {
      window.storage = await import("/www/ui/storage.js");
      window.heard = 0;
      window.storage.onChangeElsewhere("test/", () => window.heard++, new AbortController().signal);
    });
  }
  const count = () =>
    Promise.all(Array.from({ length: 30 }, () => window.storage.update("test/n", (n = 0) => n + 1)));
  await Promise.all(tabs.map((tab) => tab.evaluate(count)));
  expect(await page.evaluate(() => window.storage.read("test/n"))).toBe(60);
  await expect.poll(() => page.evaluate(() => window.heard)).toBe(30);
});

test("files, typed text and their result outlast navigation and a reload", async ({ page }) => {
  await open(page, "study=state");
  await drop(page, "bell.txt", BELL);
  await page.getByLabel("Or paste it").fill("half typed");
  const expectAsLeft = async () => {
    await expect(page.locator(".file-list")).toContainText("bell.txt");
    await expect(page.getByLabel("Or paste it")).toHaveValue("half typed");
    await expect(verdict(page)).toHaveText("entangled");
  };
  await address(page);
  await follow(page, "Observables");
  await expect(page.locator(".probe")).toBeVisible();
  await follow(page, "Your data");
  await follow(page, "Two-qubit state");
  await expectAsLeft();
  await page.reload();
  await expectAsLeft();
  await settled(page);
  await expectOwnStylesAlone(page);
});

test("each tab and each step of its history has its own files, until they are removed", async ({
  page,
  context,
}) => {
  await open(page, "study=state");
  await drop(page, "bell.txt", BELL);
  const other = await context.newPage();
  await open(other, "study=state");
  await expect(verdict(other)).toHaveText("entangled");
  await expect.poll(() => other.evaluate(() => history.state?.files)).toBeTruthy();
  const first = await other.evaluate(() => history.state.files);
  await drop(other, "mixed.txt", MIXED);
  await expect.poll(() => other.evaluate(() => history.state.files)).not.toBe(first);

  await page.reload();
  await expect(verdict(page)).toHaveText("entangled");
  await other.goBack();
  await expect(verdict(other)).toHaveText("entangled");
  await expect(other.getByLabel("Or paste it")).toHaveValue(BELL);
  await other.goForward();
  await expect(verdict(other)).toHaveText("separable");
  await other.getByRole("button", { name: "Remove mixed.txt" }).click();
  await expect(verdict(other)).toHaveCount(0);
  await expect.poll(() => keptKeys(other, "files/")).toEqual([`files/1/${first}`]);
});

test("new settings put a saved report out of date, and Back restores it", async ({ page }) => {
  await open(page, "study=collapse");
  await page
    .getByRole("button", { name: /^Example/ })
    .first()
    .click();
  await expect(page.locator(".experiment")).toHaveAttribute("data-state", "done");
  await openReport(page, "report.json", JSON.stringify(await savedReport(page)));
  await expect(page.locator(".run-bar")).toContainText("A saved result.");
  await expect(page.locator(".outdated")).toHaveCount(0);
  await setControl(page, "from", 0.15);
  await expect(page.locator(".results .figures")).toHaveCSS("opacity", "0.35");
  await expect(page).toHaveURL(/from=0.15/);
  await page.goBack();
  await expect(page.locator(".run-bar")).toContainText("A saved result.");
  await expect(page.locator(".outdated")).toHaveCount(0);
});
