// Two real studies stand in for new ones: the page is served with neither in its list of screens.

import { readFileSync } from "node:fs";
import { address, drop, expect, expectAccessible, open, setControl, test } from "./helpers.js";

test("a study that no screen lists gets one, and a place in the menu", async ({ page }) => {
  const body = readFileSync("www/ui/screens.js", "utf8").replace(/, "(transfer|state)"/g, "");
  await page.route("**/ui/screens.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
  await page.setViewportSize({ width: 1024, height: 768 });
  await open(page);
  const menu = page.getByRole("navigation", { name: "Screens" });
  await menu.getByRole("link", { name: "More" }).click();
  const tops = await menu.getByRole("link").evaluateAll((links) => links.map((link) => link.offsetTop));
  expect(new Set(tops).size).toBe(1);

  await page.getByRole("link", { name: "Transfer" }).click();
  const { studies } = await page.evaluate(async () => (await import("/www/lab.js")).describe());
  const { question, presets, settings } = studies.find(({ name }) => name === "transfer");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(question);
  await expect(page.locator(".presets button")).toHaveCount(presets.length);
  await expect(page.locator(".control")).toHaveCount(settings.length);
  await setControl(page, "circuits", 4);
  expect(await address(page)).toMatchObject({ study: "transfer", circuits: "4" });
  await expect(page.locator(".picture > svg").first()).toBeVisible();
  await expect(page.getByRole("button", { name: "Download transfer.csv" })).toBeVisible();
  await expect(menu.locator("[aria-current]")).toHaveText("More");
  await expectAccessible(page);

  await page.getByRole("link", { name: "State", exact: true }).click();
  await drop(page, "bell.txt", "1/2 0 0 1/2\n0 0 0 0\n0 0 0 0\n1/2 0 0 1/2");
  await page.getByText("state (1 row)").click();
  await expect(page.getByRole("cell", { name: "entangled", exact: true })).toBeVisible();
});
