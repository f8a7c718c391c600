// localStorage as the first release left it: two finished runs, a stopped one and a network. Never regenerate the file.

import { readFileSync } from "node:fs";
import { button, drop, expect, open, savedReport, test } from "./helpers.js";

const STORED = JSON.parse(readFileSync("tests/stored/kept-runs-1.json"));
const storedRun = (study) => JSON.parse(STORED[`entlab:run:${study}`]);

test.beforeEach(async ({ page }) => {
  await open(page, "screen=exercises");
  await page.evaluate((stored) => Object.assign(localStorage, stored) && undefined, STORED);
});

test("results that the first release kept open whole, and its checkpoint is not taken up", async ({
  page,
}) => {
  for (const { link, report } of ["entropy", "observables"].map(storedRun)) {
    await open(page, link);
    await expect(page.locator(".run-bar")).toContainText("A saved result.");
    await expect(page.locator(".results:not(.outdated) .figures .picture > svg").first()).toBeVisible();
    expect(await savedReport(page)).toEqual(report);
  }
  await open(page, storedRun("critical").link);
  await expect(button(page, "Run")).toBeVisible();
});

test("the network that the first release kept is shown, and judges states", async ({ page }) => {
  await open(page, "study=state");
  await drop(page, "bell.txt", "1/2 0 0 1/2\n0 0 0 0\n0 0 0 0\n1/2 0 0 1/2");
  await expect(page.locator(".network-estimate")).toContainText("g1");
  await open(page, "screen=observables");
  const card = page.getByRole("region", { name: "The network's observables" });
  await expect(card).toContainText(/The observables of g1.*Kept from your last visit/s);
});
