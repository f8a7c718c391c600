// Editing a circuit by pointer, by keyboard and as text, on both screens.

import { execFileSync } from "node:child_process";
import { clickAt, pointAt, swapGate } from "./diagram.js";
import {
  address,
  button,
  downloadFrom,
  drop,
  expect,
  expectAccessible,
  open,
  pairsOf,
  savedReport,
  setControl,
  settled,
  test,
} from "./helpers.js";

/** The reference's partner is qubit 3, and nothing is measured. */
const BARE = "study=circuit&L=6&T=4&p=0";
const BELL = "H 0\nTICK\nCX 0 1\nTICK\nM 0";

const words = (page) => page.locator(".circuit-words");
const textBox = (page) => page.getByRole("textbox", { name: "The circuit in Stim's language" });
const openText = (page) => page.getByText("As text, in Stim's language").click();
const editsOf = async (page) => (await address(page)).edits ?? "none";
const inStim = (input) => JSON.parse(execFileSync("python3", ["tests/browser/in_stim.py"], { input }));

/** Waits for the experiment to have taken some text up. */
async function type(page, text) {
  await textBox(page).fill(text);
  await expect.poll(() => pairsOf(page.url()).stim).toBe(text);
  await settled(page);
}

test("a click measures or swaps a gate, the reference follows, and undo goes back", async ({ page }) => {
  await open(page, BARE);
  await expect(words(page)).toContainText("Still mixed");
  await swapGate(page, { t: 1, qubit: 3 }, "No gate");
  await clickAt(page, { t: 1, qubit: 3 });
  await expect(words(page)).toContainText(/Pure since step 1.*along .Z/);
  await expect(page.locator(".factor small")).toContainText(["t1 q3"]);

  await swapGate(page, { t: 1, qubit: 4 }, "SWAP");
  await expect(words(page)).toContainText("Still mixed");
  await page.getByRole("radio", { name: "X", exact: true }).check();
  await clickAt(page, { t: 1, qubit: 4 });
  await expect(words(page)).toContainText(/Pure since step 1.*along .X/);
  const all = await editsOf(page);

  await button(page, "Undo").click();
  await expect(words(page)).toContainText("Still mixed");
  await page.keyboard.press("Control+z");
  await expect(words(page)).toContainText(/along .Z/);
  await page.keyboard.press("Control+Shift+z");
  await button(page, "Redo").click();
  expect(await editsOf(page)).toBe(all);
  await expect(button(page, "Redo")).toBeDisabled();

  await clickAt(page, { t: 1, qubit: 3 });
  await clickAt(page, { t: 1, qubit: 4 });
  await swapGate(page, { t: 1, qubit: 3 }, "As it was");
  expect(await editsOf(page)).toBe("none");
  await page.mouse.dblclick(...(await pointAt(page, { t: 2, qubit: 0 })));
  expect(await editsOf(page)).toBe("none");
});

test("the keyboard alone makes every kind of edit", async ({ page }) => {
  await open(page, BARE);
  await settled(page);
  await button(page, "Clear edits").focus();
  for (const key of ["Tab", "Delete", "ArrowRight", "y"]) await page.keyboard.press(key);
  await expect(words(page)).toContainText(/Pure since step 1.*along .Y/);
  await expect(page.locator(".edit-bar [role=status]")).toHaveText("Step 1, Y measured on qubit 3");
  for (const key of ["Enter", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("dialog")).toHaveAccessibleName("Step 2: the gate on qubits 2 and 3");
  await expectAccessible(page);
  for (const key of ["ArrowRight", "Enter", "End", "ArrowUp", " "]) await page.keyboard.press(key);
  expect((await editsOf(page)).split(",").sort()).toEqual(["t1_g3.none", "t2_g2.CX", "t4_q2.Z"]);
  await button(page, "Clear edits").press("Enter");
  expect(await editsOf(page)).toBe("none");
});

test("an edited circuit's link, opened elsewhere, and its export, run in Stim, agree with the page", async ({
  page,
  browser,
}) => {
  await open(page, "study=circuit&L=8&T=8&p=0.15&seed=5");
  await settled(page);
  await swapGate(page, { t: 2, qubit: 7 }, "ISWAP");
  await swapGate(page, { t: 1, qubit: 4 }, "CZ");
  await swapGate(page, { t: 3, qubit: 2 }, "No gate");
  // Measuring every qubit at once leaves the reference no partner.
  for (let qubit = 0; qubit < 8; qubit++) {
    await clickAt(page, { t: 7, qubit });
    await page.keyboard.press("xyz"[qubit % 3]);
  }
  await address(page);
  const { tables } = await savedReport(page);
  const [{ purification_time, axis, key_flipped }] = tables.circuit;
  await expect(words(page)).toContainText(`Pure since step ${purification_time}`);

  const elsewhere = await browser.newPage();
  await elsewhere.goto(page.url());
  await expect(words(elsewhere)).toContainText(`Pure since step ${purification_time}`);
  expect((await savedReport(elsewhere)).tables).toEqual(tables);
  await elsewhere.close();

  await button(page, "Stim and QASM").click();
  const { steps, shots } = inStim(await downloadFrom(button(page, `circuit0_${axis}.stim`)));
  const axes = steps.slice(-8).map(({ last_qubit }) => last_qubit);
  expect(axes.join("")).toBe("_".repeat(purification_time - 1).padEnd(8, axis));
  for (const bits of shots) {
    const parity = tables.measurements.reduce((sum, { key }, at) => sum ^ (key ? bits[at] : 0), 0);
    expect([bits.length - 1, bits.at(-1)]).toEqual([tables.measurements.length, parity ^ key_flipped]);
  }

  // The text on show is the same circuit.
  await openText(page);
  await expect(textBox(page)).toHaveValue(/ISWAP/);
  await type(page, `${await textBox(page).inputValue()}# mine\n`);
  expect((await savedReport(page)).tables.circuit).toMatchObject([{ purification_time, axis, key_flipped }]);
});

test("an Ising chain's bonds and a Haar circuit's gates can be edited too", async ({ page }) => {
  await open(page, "study=circuit&gates=ising&L=6&T=4&p=1");
  await expect(words(page)).toContainText("Pure since step 1");
  await clickAt(page, { t: 1, qubit: 3 });
  await expect(words(page)).toContainText("Pure since step 2");
  await clickAt(page, { t: 2, qubit: 5.4, column: "gate" });
  expect(await editsOf(page)).toBe("t1_q3.none,t2_b5.XX");

  await open(page, `${BARE}&gates=haar`);
  await settled(page);
  await swapGate(page, { t: 1, qubit: 3 }, "SWAP");
  await clickAt(page, { t: 1, qubit: 4 });
  await expect(words(page)).toContainText("length 1.00");
  await expect(page.getByLabel("The decoder to train")).toHaveValue("mlp");
});

test("an edit leaves the window where it is, and a lock or another circuit leaves none", async ({ page }) => {
  await open(page, "study=circuit&L=64&T=200&p=0.05&shots=1");
  await settled(page);
  await page.getByRole("slider", { name: "Step shown" }).fill("120");
  await page.getByRole("slider", { name: "First qubit shown" }).fill("2");
  const caption = await page.locator(".circuit-overview p").textContent();
  await swapGate(page, { t: 110, qubit: 8 }, "CZ");
  expect(await editsOf(page)).toMatch(/^t110_g[78].CZ$/);
  await expect(page.locator(".circuit-overview p")).toHaveText(caption);
  await button(page, "New circuit").click();
  expect(await editsOf(page)).toBe("none");

  await open(page, `${BARE}&lock=edits`);
  await settled(page);
  await clickAt(page, { t: 2, qubit: 3 });
  await expect(page.getByRole("slider", { name: "Step shown" })).toHaveValue("2");
  await expect(button(page, "Undo")).toHaveCount(0);
  await openText(page);
  await expect(textBox(page)).not.toBeEditable();
});

test("the small circuits do what their names say", async ({ page }) => {
  await open(page, "screen=entanglement");
  const entropies = async (example) => {
    await button(page, example).click();
    await expect(button(page, example)).toHaveAttribute("aria-pressed", "true");
    await settled(page);
    const { steps } = inStim(`${await textBox(page).inputValue()}\nTICK`);
    const scrubber = page.getByRole("slider", { name: "Step shown" });
    const depth = Number(await scrubber.getAttribute("max"));
    for (let step = 1; step <= depth; step++) {
      await scrubber.fill(String(step));
      const cells = page.getByRole("table", { name: `after step ${step}` }).locator("td:last-child");
      await expect(cells).toHaveText(steps[step - 1].entropies.map(String));
    }
    return steps.map((step) => step.entropies.join(""));
  };
  await button(page.getByRole("region", { name: "One circuit" }), "Table").click();
  expect(await entropies("Bell pair")).toContain("10");
  expect((await entropies("GHZ state")).some((profile) => /^11+0$/.test(profile))).toBe(true);
  for (const example of ["Teleportation", "Entanglement swapping", "Repetition code"])
    await entropies(example);
  await expect(page.locator('[data-setting="L"]')).toBeHidden();
  await expect(page.locator(".notice.error")).toHaveCount(0);
});

test("on the Entanglement screen a click on a qubit cuts its arcs, as in Stim", async ({ page }) => {
  await open(page, "study=entanglement&L=8&T=10&p=0&circuits=2");
  await settled(page);
  const card = page.getByRole("region", { name: "One circuit" });
  await button(card, "Table").click();
  await button(card, "Edit the circuit").click();
  await swapGate(page, { t: 9, qubit: 4 }, "CX");
  for (const qubit of [1, 2, 3]) await clickAt(page, { t: 10, qubit });
  const canvas = card.locator("canvas");
  // The row of qubits under the arcs, at the first of them.
  await canvas.click({ position: { x: 55, y: 105 } });
  expect((await editsOf(page)).match(/t10_q\d/g)).toEqual(["t10_q0", "t10_q1", "t10_q2", "t10_q3"]);
  await expect(card).toContainText("0 arcs cross the middle: 0 bits");

  await openText(page);
  await expect(textBox(page)).toHaveValue(/TICK/);
  const { entropies } = inStim(await downloadFrom(button(page, "Save the text"))).steps.at(-1);
  await expect(card.locator("td:last-child")).toHaveText(entropies.map(String));
  await page.reload();
  await expect(card).toContainText("0 arcs cross the middle: 0 bits");
  await expect(card.locator(".circuit-diagram")).toBeVisible();
});

test("an edited Ising chain shows clusters only while they account for its entropy", async ({ page }) => {
  const caption = page.locator(".entanglement .caption");
  await open(page, "study=entanglement&gates=ising&L=8&T=6&p=1&edits=t3_b2.XX");
  await expect(caption).toContainText("the clusters");
  await clickAt(page, { t: 4, qubit: 2 });
  await page.keyboard.press("y");
  await expect(caption).toContainText("the entropy of the qubits to the left");
});

test("typed text is run, a mistake is named by its line, and nothing typed is lost", async ({ page }) => {
  await open(page, "study=circuit&L=8&T=4&p=0.3");
  await openText(page);
  await type(page, BELL);
  await expect(words(page)).toContainText("Pure since step 3");
  await expect(page.locator('[data-setting="p"]')).toBeHidden();
  await expect(page.locator(".results")).not.toContainText("Not used");

  const faulty = `${BELL}\nT 1 # <b>mine</b>`;
  await type(page, faulty);
  await expect(page.locator(".text-pane [role=alert]")).toContainText(/Line 6.*T/);
  await expect(page.locator(".results")).toHaveClass(/outdated/);
  await page.reload();
  await expect(page.locator(".text-pane [role=alert]")).toContainText("Line 6");
  await expect(textBox(page)).toHaveValue(faulty);

  // A preset is chosen before the last keystroke has been taken up.
  await textBox(page).fill(`${BELL} 1`);
  await button(page, "Mixed phase").click();
  await expect(page.locator('[data-setting="p"]')).toBeVisible();
  await button(page, "Undo").click();
  await expect(textBox(page)).toHaveValue(`${BELL} 1`);

  const long = `${BELL}\n#${" padding".repeat(13_000)}`;
  await textBox(page).fill(long);
  await expect(page.locator(".text-pane [role=alert]")).toContainText("100,000 characters");
  await open(page, "screen=entanglement");
  await openText(page);
  await page.getByLabel("Circuits typed earlier").selectOption({ index: 1 });
  await expect(textBox(page)).toHaveValue(long);
  await page.getByLabel("Circuits typed earlier").selectOption({ index: 2 });
  await expect(textBox(page)).toHaveValue(`${BELL} 1`);
});

test("a dropped file is run and can be edited, and its text comes back as it was", async ({ page }) => {
  await open(page, "screen=circuit");
  await settled(page);
  const text = "# Mine\nREPEAT 2 {\n  H 0\n  CX 0 1\n  TICK\n}\nTICK\nCX 1 2\n";
  await drop(page, "mine.stim", text, "body");
  await expect(textBox(page)).toHaveValue(text);
  await setControl(page, "reference", 0);
  await settled(page);
  await page.getByRole("application").focus();
  for (const key of ["End", "ArrowDown", "z"]) await page.keyboard.press(key);
  expect(await editsOf(page)).toBe("t4_q1.Z");
  await expect(textBox(page)).toHaveValue(/^M 1$/m);
  await button(page, "Clear edits").click();
  await expect(textBox(page)).toHaveValue(text);

  await drop(page, "empty.stim", "", "body");
  await expect(page.locator(".text-pane [role=alert]")).toContainText("empty.stim is empty");
  await expect(textBox(page)).toHaveValue(text);
});

test("a decoder is trained on the circuit on show, and an edit does not wait for a network", async ({
  page,
}) => {
  await open(page, `${BARE}&edits=t1_g3.none,t1_q3.Z&shots=200&device=cpu`);
  const score = page.locator(".circuit-score");
  await button(page, "Train a decoder").click();
  await expect(score).toContainText(/Z: 1\b/);
  await swapGate(page, { t: 1, qubit: 3 }, "SWAP");
  await expect(score).not.toContainText(/Z: 1\b/);
  await button(page, "Undo").click();

  await page.getByLabel("The decoder to train").selectOption("mlp");
  await button(page, "Train a decoder").click();
  await expect(page.locator(".experiment")).toHaveAttribute("data-link", /decoder=mlp/);
  await settled(page);
  await expect(score).toContainText(/Z: 1\b/);
  await clickAt(page, { t: 1, qubit: 3 });
  await expect(words(page)).toContainText("Still mixed");
  await expect(score).toBeHidden();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("a tap on a fine diagram zooms in, and the next one edits", async ({ page }) => {
    await open(page, "study=circuit&L=12&T=24&p=0");
    await settled(page);
    const tap = async (place) => page.touchscreen.tap(...(await pointAt(page, place)));
    await tap({ t: 12, qubit: 6 });
    await expect(button(page, "Zoom")).toHaveAttribute("aria-pressed", "true");
    expect(await editsOf(page)).toBe("none");
    await tap({ t: 12, qubit: 6 });
    await tap({ t: 11, qubit: 6, column: "gate" });
    await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
    await button(page, "CZ").tap();
    expect(await editsOf(page)).toBe("t11_g6.CZ,t12_q6.Z");
    await button(page, "Teleportation").tap();
    await settled(page);
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
