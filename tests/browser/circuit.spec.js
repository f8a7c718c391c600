import { address, downloadFrom, expect, open, runInPage, setControl, settled, test } from "./helpers.js";

const PURIFYING = "study=circuit&L=12&T=24&p=0.16&seed=441";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const words = (page) => page.locator(".circuit-words");

/** The rows of the table of measurements, as text. */
async function measurements(page) {
  await settled(page);
  const rows = await page.getByRole("table", { name: "Measurements" }).locator("tbody tr").allInnerTexts();
  return rows.map((row) => row.replace("−", "-").split("\t"));
}

test("in every shot, the key's outcomes multiply to the way that the reference points", async ({ page }) => {
  await open(page, PURIFYING);
  await button(page, "Table").click();
  const seen = new Set();
  for (let shot = 0; shot < 8; shot++) {
    const key = (await measurements(page)).filter((row) => row[3] === "yes").map((row) => Number(row[2]));
    const chips = await page.locator(".factor b").allInnerTexts();
    const [constant, ...factors] = chips.map((chip) => Number(chip.replace("−", "-")));
    const product = key.reduce((all, sign) => all * sign, constant);
    expect(key.length).toBeGreaterThan(1);
    expect(factors).toEqual([...key, product]);
    await expect(words(page)).toContainText(`points along ${product > 0 ? "+" : "−"}`);
    seen.add(product);
    await button(page, "Next shot").click();
  }
  expect(seen.size).toBe(2);
});

test("an Ising chain has measurements of bonds, and neither gates nor a light cone", async ({ page }) => {
  const link = "study=circuit&gates=ising&L=8&T=10&p=0.6&seed=3";
  const { tables } = await open(page, link).then(() => runInPage(page, link));
  await button(page, "Table").click();
  const rows = await measurements(page);
  expect(rows.map(([t, site, what]) => [Number(t), Number(site), what !== "Z"])).toEqual(
    tables.measurements.map(({ t, site, bond }) => [t, site, bond]),
  );
  const bonds = tables.measurements.filter(({ bond }) => bond);
  const bars = await page.locator(".circuit-diagram .bond:not(.later)").getAttribute("d");
  expect(bars.match(/M/g).length).toBe(bonds.length + bonds.filter(({ site }) => site === 7).length);
  const marks = await page
    .locator(".circuit-diagram :is(.plus, .minus)")
    .evaluateAll((paths) => paths.flatMap((path) => path.getAttribute("d").match(/M[^a]+/g)));
  expect(new Set(marks).size).toBe(rows.length);

  for (const screen of ["circuit", "home"]) {
    await open(page, screen === "home" ? "screen=home&gates=ising&p=0.7" : link);
    await settled(page);
    await expect(page.locator(".circuit-diagram :is(.gate, .cone)")).toHaveCount(0);
    await expect(page.locator(".legend-bond")).toBeVisible();
    await expect(page.locator(".legend-cone")).toBeHidden();
    await expect(page.getByRole("checkbox", { name: "light-cone box" })).toBeHidden();
  }
  await expect(page.getByRole("slider", { name: "Measurement rate" })).toHaveValue("0.7");
});

test("stepping and playing pass from entangled through mixed to pure", async ({ page }) => {
  await open(page, PURIFYING);
  await settled(page);
  const time = (await runInPage(page, PURIFYING)).tables.circuit[0].purification_time;
  const scrubber = page.getByRole("slider", { name: "Step shown" });
  await scrubber.press("Home");
  await expect(words(page)).toContainText("Entangled");
  await scrubber.fill(String(time - 1));
  await expect(words(page)).toContainText("Still mixed");
  await expect(page.locator(".factor b").last()).toHaveText("?");
  await button(page, "Step").click();
  await expect(words(page)).toContainText(`Pure since step ${time}`);

  await scrubber.fill("22");
  await button(page, "Play").click();
  await expect(scrubber).toHaveValue("24");
  await expect(button(page, "Play")).toBeVisible();
  await expect(page.locator(".circuit-equation")).toContainText("as predicted");
});

test("more steps extend the same circuit, and New circuit draws another", async ({ page }) => {
  await open(page, "study=circuit&L=8&T=6&p=0.3");
  await button(page, "Table").click();
  const places = async () => (await measurements(page)).map((row) => row.slice(0, 2).join());
  const short = await places();
  await setControl(page, "T", 12);
  const long = await places();
  expect(long.length).toBeGreaterThan(short.length);
  expect(long.slice(0, short.length)).toEqual(short);

  const { seed } = await address(page);
  await button(page, "New circuit").click();
  expect(Number((await address(page)).seed)).toBe(Number(seed) + 1);
  expect(await places()).not.toEqual(long);
});

test("with Haar gates the arrow grows by degrees, and there is no key", async ({ page }) => {
  await open(page, "study=circuit&gates=haar&L=8&T=16&p=0.3");
  await settled(page);
  const lengths = [];
  for (let step = 1; step <= 16; step++) {
    await page.getByRole("slider", { name: "Step shown" }).fill(String(step));
    lengths.push(Number(/length ([\d.]+),/.exec(await words(page).innerText())[1]));
  }
  expect(new Set(lengths.filter((length) => length > 0 && length < 1)).size).toBeGreaterThan(3);
  await expect(page.locator(".circuit-equation")).toContainText("there is no key");
});

test("a circuit too large for the diagram is seen through a window that moves", async ({ page }) => {
  await open(page, "study=circuit&L=128&T=200&p=0.1&shots=1");
  await settled(page);
  const caption = page.locator(".circuit-overview p");
  await expect(caption).toContainText("of 200");
  await page.getByRole("slider", { name: "Step shown" }).press("End");
  await page.getByRole("slider", { name: "First qubit shown" }).press("Home");
  await expect(caption).toContainText("to 200 of 200, and qubits 0 to");
});

test("the circuit downloads as a picture and for Stim", async ({ page }) => {
  await open(page, PURIFYING);
  expect(String(await downloadFrom(button(page, "Download SVG")))).toMatch(
    /purified at step.*Made by entlab.*seed=441/s,
  );
  expect((await downloadFrom(button(page, "Download PNG"))).toString("latin1", 1, 4)).toBe("PNG");
  await button(page, "Table").click();
  await button(page, "Stim and QASM").click();
  const stim = String(await downloadFrom(button(page, "circuit0_Z.stim")));
  const measured = [...stim.matchAll(/^M ([\d ]+)$/gm)].flatMap(([, sites]) => sites.split(" "));
  const onRing = measured.filter((site) => site !== "12");
  expect(onRing).toEqual((await measurements(page)).map((row) => row[1]));
});

test("the words claim no more than the circuit shows", async ({ page }) => {
  const equation = page.locator(".circuit-equation");
  await open(page, PURIFYING.replace("T=24", "T=3"));
  await expect(equation).toContainText("has not purified by step 3");
  await setControl(page, "T", 24);
  await expect(equation).toContainText("in every shot");
  await setControl(page, "readout", 0.05);
  await expect(equation).toContainText("except in shots where noise");
  await expect(equation).not.toContainText("in every shot");
});

test("measurements still to come are dots, and only key ones are ringed", async ({ page }) => {
  await open(page, PURIFYING);
  await settled(page);
  await page.getByRole("slider", { name: "Step shown" }).fill("10");
  await expect(page.locator(".circuit-diagram .unmeasured")).toHaveAttribute("d", /^M/);
  await expect(page.locator(".circuit-diagram .unmeasured")).toHaveCSS("stroke", "none");
  await expect(page.locator(".circuit-diagram .key")).not.toHaveCSS("stroke", "none");
});

test("a line has open ends and any width, and no gate joins its ends", async ({ page }) => {
  const bricks = async () => {
    await settled(page);
    const outlines = await page
      .locator(".circuit-diagram path.gate")
      .evaluateAll((paths) => paths.map((path) => path.getAttribute("d")));
    return outlines.join("").split("M").length - 1;
  };
  await open(page, "study=circuit&L=6&T=4&p=0.2");
  // The gate that closes the ring, in every other step, is drawn as two halves.
  expect(await bricks()).toBe(3 + 4 + 3 + 4);
  await setControl(page, "layout", "line");
  expect(await bricks()).toBe(3 + 2 + 3 + 2);
  await page.getByRole("slider", { name: "Qubits" }).press("ArrowRight");
  expect((await address(page)).L).toBe("7");
  expect(await bricks()).toBe(4 * 3);
  await expect(page.locator(".circuit-diagram")).toHaveAccessibleName(/7 qubits on a line/);
});
