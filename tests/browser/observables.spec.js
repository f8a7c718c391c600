import { readFileSync } from "node:fs";
import { downloadFrom, expect, expectAccessible, open, settled, test } from "./helpers.js";

const card = (page) => page.getByRole("region", { name: "The network's observables" });
const stat = (page, term) => card(page).locator(`dt:text-is("${term}") + dd`);
const verdicts = (page) => page.locator(".verdict strong");
const button = (scope, name) => scope.getByRole("button", { name, exact: true });

async function train(page, settings) {
  await open(page, `study=observables&device=cpu&${settings}`);
  await button(page, "Run").click();
  await expect(page.locator(".experiment")).toHaveAttribute("data-state", "done", { timeout: 150_000 });
  await expect(stat(page, "Accuracy")).toBeVisible();
  await settled(page);
}

function openFile(page, name, content) {
  const file = { name, mimeType: "application/json", buffer: Buffer.from(content) };
  return page.locator('.experiment input[type="file"]').setInputFiles(file);
}

test("before any training, the kernel strides over a Werner state and leaves ⟨ZZ⟩ = p", async ({ page }) => {
  await open(page, "screen=observables");
  await expect(page.locator(".experiment")).toHaveAttribute("data-state", "ready");
  await page.getByLabel("Family").selectOption("werner");
  await expect(page.locator(".probe-state").getByRole("slider")).toHaveCount(1);
  const p = page.getByRole("slider", { name: "p", exact: true });
  await p.fill("0.333");
  await expect(verdicts(page)).toHaveText(["separable", "–"]);
  await p.press("ArrowRight");
  await expect(verdicts(page)).toHaveText(["entangled", "–"]);

  await p.fill("0.6");
  const cells = (name) => page.getByRole("table", { name }).getByRole("cell");
  await expect(cells("first output")).toHaveText(["0.30", "?", "?", "?"]);
  for (let stride = 0; stride < 4; stride++) await button(page, "Next stride").press("Enter");
  await expect(cells("first output")).toHaveText(["0.30", "0", "0", "−0.30"]);
  await expect(cells("tr(ρ·A⊗B)")).toHaveText(["0.60"]);
  await expect(page.locator(".sum")).toContainText("taken directly, is 0.60");
});

test("a network learns Z⊗Z for GI-Werner states, judges the probe, and is saved and opened", async ({
  page,
}) => {
  await train(page, "family=g1");
  expect(parseFloat(await stat(page, "Accuracy").textContent())).toBeGreaterThan(99);
  await expect(stat(page, "Measurement settings")).toHaveText("1");
  await expect(page.locator('[data-figure="errors-g1"] .picture')).toContainText("true boundary");
  await expect(card(page).locator(".arrow")).toHaveCount(2);
  for (const sum of await card(page).locator(".pauli").allTextContents()) expect(sum).toMatch(/1\.00\sZ/);
  const [header, ...rows] = String(await downloadFrom(button(card(page), "Download CSV")))
    .trim()
    .split("\n");
  expect(header).toContain("I,X,Y,Z,m00");
  expect(rows).toHaveLength(2);

  for (const [p, word] of [
    ["0.3", "separable"],
    ["0.37", "entangled"],
  ]) {
    await page.getByRole("slider", { name: "p", exact: true }).fill(p);
    await expect(verdicts(page)).toHaveText([word, word]);
  }
  await expect(page.locator(".probe .notice")).toHaveCount(0);
  await page.getByLabel("Family").selectOption("general");
  await expect(page.locator(".probe .notice")).toContainText("unlike those that the network was trained on");
  await expect(verdicts(page).last()).toHaveText("–");
  await expectAccessible(page);
  await page.setViewportSize({ width: 360, height: 740 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);

  const accuracy = await stat(page, "Accuracy").textContent();
  const saved = String(await downloadFrom(button(page, "Save network")));
  await open(page, "screen=observables");
  await expect(card(page)).toContainText("Kept from your last visit");
  await page.evaluate(() => void indexedDB.deleteDatabase("entlab"));
  await open(page, "screen=observables");
  await expect(card(page)).toBeHidden();
  await openFile(page, "<b>mine.json", `\ufeff${saved.replaceAll("\n", "\r\n")}`);
  await expect(card(page)).toContainText("Opened from <b>mine.json");

  for (const [content, cause] of [
    [saved.slice(0, 300), "not a saved network"],
    [JSON.stringify({ ...JSON.parse(saved), format: 2 }), "newer"],
    ['{"format": 1}', "not a network"],
  ]) {
    await openFile(page, "bad.json", content);
    await expect(page.locator(".settings .notice")).toContainText(cause);
  }
  await expect(stat(page, "Accuracy")).toHaveText(accuracy);
});

test("learned observables beat fixed ones, and each network can be shown", async ({ page }) => {
  await train(page, "family=g2&paths=2&observables=learned,pauli");
  const accuracies = page.locator(".scoreboard td:nth-child(2)");
  const [learned, pauli] = (await accuracies.allTextContents()).map(parseFloat);
  expect(learned).toBeGreaterThan(99);
  expect(pauli).toBeLessThan(97);
  await expect(page.locator('[data-figure="shots"] .picture')).toContainText("g2 (2;1,1) Pauli");
  await page.getByLabel("Network shown").selectOption("g2 (2;1,1) Pauli");
  await expect(card(page).locator(".pauli")).toHaveText([/^1.00\sZ$/, /^1.00\sX$/, /^1.00\sZ$/, /^1.00\sX$/]);
  await expect(stat(page, "Measurement settings")).toHaveText("2");
  await page.locator(".convolution select").selectOption("A₂⊗B₂");
  const kernel = page.getByRole("table", { name: "kernel Bᵀ" }).getByRole("cell");
  await expect(kernel).toHaveText(["0", "1.00", "1.00", "0"]);
});

test("an opened network stays through a reload, and the trained one can be had back", async ({ page }) => {
  await train(page, "family=g1");
  await openFile(page, "mine.json", readFileSync("tests/stored/network-1.json"));
  const title = card(page).getByRole("heading", { level: 2 });
  await expect(title).toContainText("werner");
  await page.reload();
  await expect(page.locator(".experiment")).toHaveAttribute("data-state", "done");
  await expect(page.getByLabel("Network shown")).toBeVisible();
  await expect(title).toContainText("werner");
  await page.getByLabel("Network shown").selectOption({ index: 0 });
  await expect(title).toContainText("g1");
});

test("kernels show while they train, and Stop leaves no half-trained network", async ({ page }) => {
  await open(page, "study=observables&device=cpu&family=general&kernels=4&effort=full");
  await button(page, "Run").click();
  await expect(card(page)).toContainText("Training general (1;4,4)");
  await expect(card(page).locator(".arrow")).toHaveCount(6);
  const first = await card(page).locator(".qubits").textContent();
  await expect(card(page).locator(".qubits")).not.toHaveText(first);
  const training = page.getByRole("region", { name: "Training" }).getByRole("heading");
  await expect(training).toHaveText("Training on the CPU");
  await button(page, "Stop").click();
  await expect(training).toHaveText("Stopped training on the CPU");
  await expect(card(page)).toBeHidden();
});
