import { address, downloadFrom, expect, open, runInPage, setControl, settled, test } from "./helpers.js";

const SMALL = "study=entropy&L=8&T=6&p=0.1,0.3&circuits=300";

test("home opens on a live result, and each slider changes the circuit and the curves", async ({ page }) => {
  await open(page);
  const pictures = async () => {
    await settled(page);
    return Promise.all([".circuit-diagram", ".picture"].map((picture) => page.locator(picture).innerHTML()));
  };
  for (const name of ["Measurement rate", "Qubits", "Steps"]) {
    const before = await pictures();
    await page.getByRole("slider", { name }).press("PageUp");
    const after = await pictures();
    expect([after[0] === before[0], after[1] === before[1]], name).toEqual([false, false]);
  }
});

test("a bad setting is explained beside its control, and the last result stays", async ({ page }) => {
  await open(page, SMALL);
  await settled(page);
  await setControl(page, "circuits", "lots");
  await expect(page.locator('[data-setting="circuits"]')).toContainText(
    "circuits must be a whole number from 1",
  );
  await expect(page.locator('[name="circuits"]')).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByText("This result is for the earlier settings")).toBeVisible();
  await expect(page.locator(".picture > svg")).toHaveCount(2);
  await expect(page).toHaveURL(/&circuits=lots/);

  await setControl(page, "circuits", 200);
  expect((await address(page)).circuits).toBe("200");
  await expect(page.locator("[aria-invalid], .outdated")).toHaveCount(0);
});

test("defaults that a link spelled out follow the settings they depend on", async ({ page }) => {
  await open(page, "study=entropy&T=5&p=0.3");
  await address(page);
  await page.reload();
  await settled(page);
  await setControl(page, "gates", "haar");
  await expect(page.locator('[name="decoder"][value="mlp"]')).toBeChecked();
  await expect(page.locator('[name="T"]')).toHaveValue("5");
});

test("a costly run waits for Run, shows partial results, and stops", async ({ page }) => {
  await open(page, "study=entropy&circuits=100000000");
  await settled(page);
  await expect(page.locator(".run-bar")).toContainText(/This takes about \d+/);
  await expect(page.locator(".figure")).toHaveCount(0);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(page.locator(".picture > svg")).toHaveCount(2);
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.locator(".run-bar")).toContainText("Stopped at 0%");
  await expect(page.getByRole("button", { name: "Resume" })).toBeVisible();
  await settled(page);
  await page.getByText("All tables").click();
  for (const name of ["Download SVG", "Download CSV", "Download entropy.csv"]) {
    const saved = String(await downloadFrom(page.getByRole("button", { name }).first()));
    expect(saved, name).toMatch(/Unfinished run, +made by entlab with study=entropy;.*circuits=100000000;/s);
  }
  await expect(page.locator(".picture > svg")).toHaveCount(2);
});

test("a double click on Run starts the run, and does not stop it", async ({ page }) => {
  await open(page, "study=entropy&circuits=100000000");
  await page.getByRole("button", { name: "Run", exact: true }).dblclick({ delay: 30 });
  await expect(page.locator(".picture > svg")).toHaveCount(2);
  await expect(page.locator(".experiment")).toHaveAttribute("data-state", "running");
});

test("a figure gives its values on hover, as a table and as files", async ({ page }) => {
  await open(page, SMALL);
  await settled(page);
  const { exact } = (await runInPage(page, SMALL)).tables.entropy[0];
  const card = page.locator('[data-figure="entropy"]');

  await card.locator('.data circle[fill="#FFFFFF"]').first().hover({ force: true });
  await expect(card.locator(".hover-tip")).toContainText(`${exact.toFixed(3)} ± `);
  await card.getByRole("button", { name: "Table" }).click();
  await expect(card.getByRole("row").nth(2)).toContainText(`${exact.toFixed(3)} ± `);

  const file = (format) => downloadFrom(card.getByRole("button", { name: `Download ${format}` }));
  expect(String(await file("CSV"))).toContain(String(exact));
  expect(String(await file("SVG"))).toMatch(/Entropy of the reference qubit.*Made by entlab.*circuits=300;/s);
  const png = await file("PNG");
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 2160]);
});

test("the theme follows the system until it is chosen, and figures follow the theme", async ({ page }) => {
  await open(page, SMALL);
  const expectTheme = async (fill, colour) => {
    await expect(page.locator(".picture > svg > rect").first()).toHaveAttribute("fill", fill);
    await expect(page.locator(".figure").first()).toHaveCSS("background-color", colour);
  };
  await page.emulateMedia({ colorScheme: "dark" });
  await expectTheme("#1a2029", "rgb(26, 32, 41)");
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.reload();
  await expectTheme("#ffffff", "rgb(255, 255, 255)");
});

test("text gets scripts and formulas, and markup in it stays text", async ({ page }) => {
  await open(page, SMALL);
  const render = async (texts) => {
    const [{ rich }, { h }] = await Promise.all([import("/www/ui/text.js"), import("/www/ui/dom.js")]);
    return texts.map((text) => h("p", null, rich(text)).innerHTML);
  };
  expect(await page.evaluate(render, ["S_Q", "$\\frac{1}{ν}$", "<img src=x> run_1.csv"])).toEqual([
    "<var>S</var><sub>Q</sub>",
    '<math><mrow><mfrac><mrow><mn>1</mn></mrow><mrow><mi class="variable">ν</mi></mrow></mfrac></mrow></math>',
    "&lt;img src=x&gt; run_1.csv",
  ]);
});

test("text does not wait for the engine, and gets its subscripts when that arrives", async ({ page }) => {
  let allow;
  const isAllowed = new Promise((resolve) => (allow = resolve));
  await page.route("**/*.wasm", (route) => isAllowed.then(() => route.continue()));
  await page.goto("index.html", { waitUntil: "commit" });
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  await page.evaluate(async () => {
    const { rich } = await import("/www/ui/text.js");
    document.querySelector("#missing").append(...rich("S_Q"));
  });
  await expect(page.locator("#missing")).toHaveText("S_Q");
  allow();
  await expect(page.locator("#missing sub")).toHaveText("Q");
});

test("an estimate ends at its error's second figure", async ({ page }) => {
  await open(page, SMALL);
  await settled(page);
  const format = async () => {
    const { formatEstimate } = await import("/www/ui/text.js");
    return [formatEstimate(-0.159951, 0.000104), formatEstimate(12345.6, 120), formatEstimate(0.5, null)];
  };
  expect(await page.evaluate(format)).toEqual(["−0.15995 ± 0.00010", "12,346 ± 120", "0.5"]);
});
