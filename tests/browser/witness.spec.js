import {
  button,
  downloadFrom,
  drop,
  expect,
  expectAccessible,
  expectOwnStylesAlone,
  open,
  settled,
  test,
} from "./helpers.js";

const region = (page, name) => page.getByRole("region", { name, exact: true });

async function finish(page) {
  const experiment = page.locator(".experiment");
  await expect(experiment).toHaveAttribute("data-state", /ready|running|done/);
  if ((await experiment.getAttribute("data-state")) === "ready") await button(page, "Run").click();
  await expect(experiment).toHaveAttribute("data-state", "done", { timeout: 100_000 });
  await settled(page);
}

test("bases are learned for a turned source, and their filled sheet gives a proof", async ({ page }) => {
  await open(page, "study=witness&turn=70&bases=2");
  await expect(page.locator(".masthead [aria-current]")).toHaveText("Observables");
  await finish(page);
  await expect(region(page, "The learned bases").locator(".arrow")).toHaveCount(4);
  await expect(page.locator('[data-figure="power"] .picture')).toContainText("16-setting tomography");

  const sheet = String(await downloadFrom(button(page, "Download the sheet")));
  const [header, ...rows] = sheet.trim().split(/\r?\n/);
  const handIn = (text) =>
    region(page, "The sheet")
      .locator("input")
      .setInputFiles({ name: "sheet.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  const filled = (counts) => [header, ...rows.map((row, at) => row + counts[at % 4])].join("\n");
  await handIn(sheet);
  await expect(page.locator(".notice.error")).toContainText("sheet.csv");
  await handIn(filled([25, 25, 25, 25]));
  await expect(page.locator("[data-verdict]")).toHaveText("undecided");
  await drop(page, "filled.csv", filled([48, 2, 3, 47]), ".sheet");
  await expect(page.locator("[data-verdict]")).toHaveText("entangled");
  await expect(region(page, "Verdict")).toContainText(/p-value.*W = II/);

  await expect(page.locator("#screen")).not.toContainText(/NaN|undefined|null|\[object/);
  await expectOwnStylesAlone(page);
  await expectAccessible(page);
  await page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
});

test("a dropped matrix is the source, and a separable one gets no sheet", async ({ page }) => {
  await open(page, "study=witness&p=0.2");
  await finish(page);
  await expect(region(page, "The learned bases")).toContainText("separable");
  await expect(region(page, "The sheet")).toBeHidden();
  await drop(page, "singlet.txt", "0 0 0 0\n0 1/2 -1/2 0\n0 -1/2 1/2 0\n0 0 0 0", ".intake");
  await expect(page.locator(".file-list")).toContainText("singlet.txt");
  await finish(page);
  await expect(region(page, "The learned bases")).toContainText("in each of these 3 bases");
  await expect(region(page, "The sheet")).toBeVisible();
});

test("one basis is told what to measure next, and two give a proof with its witness", async ({ page }) => {
  await open(page, "study=state");
  const zz = "HH,481\nHV,17\nVH,25\nVV,483\n";
  await drop(page, "zz.csv", zz);
  await expect(region(page, "Verdict")).toContainText(/undecided.*Measure XX/);
  await drop(page, "both.csv", `${zz}DD,497\nDA,18\nAD,17\nAA,452`);
  await expect(region(page, "Verdict")).toContainText(/entangled.*drift of 5%.*W = II/);
  await expect(region(page, "Verdict")).not.toContainText("Negativity");
});
