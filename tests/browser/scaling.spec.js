import { readFileSync } from "node:fs";
import {
  expect,
  expectAccessible,
  open,
  openReport,
  runInPage,
  setControl,
  settled,
  test,
} from "./helpers.js";

const CROSSING = "study=critical&circuits=1500&decoder=none";

const misfit = async (page) => Number((await page.locator(".by-hand-score").innerText()).split("=")[1]);

test("dragging p_c and ν brings the curves together, and the fit does best", async ({ page }) => {
  await open(page, CROSSING);
  await settled(page);
  const [fit] = (await runInPage(page, CROSSING)).tables.fit;
  const shown = await page.locator('[data-parameter="p_c"]').innerText();
  expect(parseFloat(shown)).toBeCloseTo(fit.p_c, 3);
  const atFirst = await misfit(page);

  // The pad spans p from 0.1 to 0.22, and ν from 0.5 to 3.
  const pad = page.locator(".pad svg");
  await pad.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await pad.boundingBox();
  await page.mouse.move(x + 10, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 0.5 * width, y + 0.68 * height, { steps: 5 });
  await page.mouse.up();
  await settled(page);
  expect(Number(await page.locator(".by-hand").getByRole("slider").first().inputValue())).toBeCloseTo(
    0.16,
    2,
  );
  const dragged = await misfit(page);
  expect(dragged).toBeLessThan(atFirst / 10);
  expect(dragged).toBeGreaterThan(0.99 * fit.misfit);

  await page.getByRole("button", { name: "Compare with the fit" }).click();
  await expect(page.locator(".by-hand-verdict")).toContainText(shown);
  await expect.poll(async () => (await misfit(page)) / fit.misfit).toBeCloseTo(1, 1);
  await expectAccessible(page);
});

test("curves that never cross are shown as that, with no critical point", async ({ page }) => {
  await open(page, "study=critical&p=0.2,0.22,0.24,0.26&circuits=300&decoder=none");
  await settled(page);
  await expect(page.locator(".fit-headline")).toContainText("do not cross");
  await expect(page.locator('[data-parameter="p_c"]')).toHaveText("–");
  await expect(page.getByRole("button", { name: "Compare with the fit" })).toBeDisabled();
});

test("the screen opens on a crossing, with its window and its drift, where AbortSignal.any is missing", async ({
  page,
}) => {
  await page.addInitScript(() => delete AbortSignal.any);
  await open(page, "screen=critical");
  await settled(page);
  await expect(page.locator(".fit-headline")).toContainText(/± .* of it statistical.*p from 0.1 to 0.22/);
  await expect(page.locator('.presets [aria-pressed="true"]')).toHaveText("Quick crossing, exact");
  await expect(page.locator('[data-figure="drift"] .picture')).toContainText("extrapolation");
  expect(await misfit(page)).toBeGreaterThan(0);
});

test("a window of p is set by the user, and drawn", async ({ page }) => {
  await open(page, `${CROSSING}&p_from=0.12&p_to=0.2`);
  await settled(page);
  await expect(page.locator(".fit-headline")).toContainText("p from 0.12 to 0.2 ");
  await expect(page.locator('[data-figure="curves"] .picture')).toContainText("fit from");
});

test("the paper's numbers are shown as its method's, and not as the critical point", async ({ page }) => {
  const settings = "study=critical&protocol=rate&reading=2&circuits=3000&decoder=none";
  await open(page, settings);
  await settled(page);
  const [fit] = (await runInPage(page, settings)).tables.fit;
  await expect(page.locator('[data-parameter="p_c"]')).toHaveText("–");
  await expect(page.locator(".fit-reason")).toContainText(`about p = ${String(fit.p_c).slice(0, 4)}`);
  await expect(page.locator(".fit-reason")).toContainText("drift");
  await expectAccessible(page);
});

test("a fit that the first release saved is shown with its errors marked as statistical", async ({
  page,
}) => {
  await open(page, "study=critical&circuits=1&decoder=none");
  await settled(page);
  await openReport(page, "report.json", readFileSync("tests/stored/reports/critical-1.json", "utf8"));
  await expect(page.locator(".fit-headline")).toContainText(/0\.1\d+ ± .*statistical only/);
  await expect(page.locator('.figures [data-figure="collapse"] .picture')).toContainText("master curve");
  await expect.poll(() => misfit(page)).toBeGreaterThan(0);
});

test("a learned fit is the same on one worker and on three", async ({ page }) => {
  await open(page, "study=transfer&circuits=10");
  const settings = "study=critical&L=4,8,16&circuits=300";
  const [one, three] = [
    await runInPage(page, settings, { workers: 1 }),
    await runInPage(page, settings, { workers: 3 }),
  ];
  expect(one.tables.fit[0]).toMatchObject({ status: "ok", source: "learned" });
  expect(three.tables).toEqual(one.tables);
});

test("the Learning screen draws each study, and shows circuits that were not learned", async ({ page }) => {
  await open(page, "study=complexity");
  await setControl(page, "shots", 4);
  await expect(page.locator(".notes")).toContainText("not learned within 4 shots");
  await expect(page.getByText("Circuits learned within the budget").first()).toBeVisible();
  for (const [tab, title] of [
    ["Share learned", "Share of circuits learned"],
    ["Narrow to wide", "Trained narrow, tested wide"],
  ]) {
    await page.getByRole("link", { name: tab }).click();
    await expect(page.getByText(title).first()).toBeVisible();
  }
});
