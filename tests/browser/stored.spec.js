// Files as users stored them. Never regenerate these: a later release must still open them.

import { readFileSync } from "node:fs";
import { expect, open, runInPage, test } from "./helpers.js";

const [REPORT, NETWORK] = ["tests/stored/report-1.json", "tests/stored/network-1.json"];

test("a report of format 1 opens, and its link gives the same exact numbers", async ({ page }) => {
  await open(page, "study=circuit");
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open report" }).click();
  await (await chooser).setFiles(REPORT);
  await expect(page.locator(".run-bar")).toContainText("A saved result.");
  await expect(page.locator(".picture > svg")).toHaveCount(2);

  const stored = JSON.parse(readFileSync(REPORT));
  const exact = (report) => report.tables.entropy.map((row) => row.exact);
  expect(exact(await runInPage(page, stored.link))).toEqual(exact(stored));
});

test("a network of format 1 still judges Werner states", async ({ page }) => {
  await open(page, "study=circuit");
  for (const [matrix, verdict] of [
    [".4 0 0 .3\n0 .1 0 0\n0 0 .1 0\n.3 0 0 .4", "entangled"],
    [".3 0 0 .1\n0 .2 0 0\n0 0 .2 0\n.1 0 0 .3", "separable"],
  ]) {
    const data = [matrix, { name: "network.json", text: readFileSync(NETWORK, "utf8") }];
    expect((await runInPage(page, "study=state", { data })).tables.network[0].verdict).toBe(verdict);
  }
});
