import { moveSliders } from "./gestures.js";
import {
  address,
  button,
  downloadFrom,
  expect,
  open,
  pairsOf,
  setControl,
  settled,
  test,
} from "./helpers.js";
import { finished, handedIn, part, picturesIn, predict } from "./student.js";

const SMALL = "study=entanglement&L=8,16&circuits=10";

const card = (page) => page.getByRole("region", { name: "One circuit" });
const words = (page) => card(page).locator(".entanglement-words");
const scrubber = (page) => page.getByRole("slider", { name: "Step shown" });

async function pixels(page) {
  await settled(page);
  return card(page)
    .locator("canvas")
    .evaluate((canvas) => canvas.toDataURL());
}

test("the opening figure tells the three laws apart, and each rate has its circuit", async ({ page }) => {
  await open(page, "screen=entanglement");
  await settled(page);
  await expect(page.locator('.presets [aria-pressed="true"]')).toContainText("Volume law");
  const said = [...(await words(page).textContent()).matchAll(/p = ([\d.]+), (\d+) arcs[^:]*: (\d+)/g)];
  expect(said.map(([, p]) => p)).toEqual(["0.08", "0.16", "0.3"]);
  for (const [, , arcs, bits] of said) expect(Number(arcs)).toBe(2 * bits);

  const figure = page.locator(".figure").first();
  await button(figure, "Table").click();
  await figure.locator("table").waitFor();
  const rows = (await figure.locator("tbody tr").allInnerTexts()).map((row) => row.split("\t"));
  const half = (p, L) => parseFloat(rows.find(([label, x]) => label === `p = ${p}` && Number(x) === L)[2]);
  const [volume, critical, area] = [0.08, 0.16, 0.3].map((p) => half(p, 64) / half(p, 16));
  expect([volume > 2.8, critical > 1.4 && critical < 2.4, area < 1.4]).toEqual([true, true, true]);
});

test("without measurements entropy grows no faster than gates allow, and with all there is none", async ({
  page,
}) => {
  await open(page, "study=entanglement&layout=line&L=16&T=100&p=0,1&circuits=2");
  await button(card(page), "Table").click();
  const profile = async (step) => {
    await scrubber(page).fill(String(step));
    const table = page.getByRole("table", { name: `after step ${step}` });
    await table.waitFor();
    return (await table.locator("tbody tr").allInnerTexts()).map((row) => row.split("\t").map(Number));
  };
  for (const step of [1, 2, 100]) {
    const rows = await profile(step);
    expect(rows.length).toBe(16);
    for (const [size, free, watched] of rows) {
      expect(free).toBeLessThanOrEqual(Math.min(step, size, 16 - size));
      if (step === 100) expect(free).toBeGreaterThanOrEqual(Math.min(size, 16 - size) - 2);
      expect(watched).toBe(0);
    }
  }
});

test("the step is in the link, plays to the end, and stays the last when T grows", async ({ page }) => {
  await open(page, `${SMALL}&T=20`);
  const atEnd = await pixels(page);
  await scrubber(page).fill("5");
  await expect(words(page)).toContainText("After step 5 of 20");
  await expect.poll(() => pairsOf(page.url())["page.t"]).toBe("5");
  const early = await pixels(page);
  expect(early === atEnd).toBe(false);
  await page.reload();
  await expect(words(page)).toContainText("After step 5 of 20");
  expect((await pixels(page)) === early).toBe(true);

  await scrubber(page).fill("17");
  await button(page, "Step").press("Enter");
  await expect(words(page)).toContainText("After step 18");
  await button(page, "Play").press("Enter");
  await expect(words(page)).toContainText("After step 20");
  await setControl(page, "T", 30);
  await expect(words(page)).toContainText("After step 30 of 30");
  await expect.poll(() => pairsOf(page.url())).toMatchObject({ T: "30" });
  expect(pairsOf(page.url())["page.t"]).toBeUndefined();
});

test("one slider sets the longest chain, and T follows it until it is set", async ({ page }) => {
  await open(page, SMALL);
  const [length, depth] = ["Qubits", "Steps"].map((name) => page.getByRole("slider", { name }));
  await length.fill("40");
  expect(await address(page)).toMatchObject({ L: "8,16,32,40", T: "auto" });
  await expect(card(page).getByRole("heading")).toContainText("40 qubits");
  await expect(depth).toHaveValue("160");
  await depth.press("ArrowLeft");
  await length.fill("16");
  expect(await address(page)).toMatchObject({ L: "8,16", T: "158" });
  await page.goBack();
  await expect(card(page).getByRole("heading")).toContainText("40 qubits");
});

test("after many slider moves the picture is that of the link", async ({ page }) => {
  await open(page, "study=entanglement&L=16&T=8&p=0.1&circuits=10");
  await settled(page);
  const values = await moveSliders(page, 100);
  expect(await address(page)).toMatchObject(values);
  expect(pairsOf(await card(page).getAttribute("data-link"))).toEqual(pairsOf(page.url()));
  const afterMoves = await pixels(page);
  await page.reload();
  await card(page).locator("canvas").waitFor();
  expect((await pixels(page)) === afterMoves).toBe(true);
  await button(page, "New circuit").click();
  expect((await pixels(page)) === afterMoves).toBe(false);
});

test("one Ising cluster takes over below p = ½, and Haar gates have no arcs", async ({ page }) => {
  await open(page, "study=entanglement&gates=ising&L=64&T=64&p=0.3,0.7&circuits=2");
  await settled(page);
  const [below, above] = [...(await words(page).textContent()).matchAll(/fills (\d+)%/g)];
  expect([below[1] > 90, above[1] < 10]).toEqual([true, true]);

  await open(page, "screen=entanglement");
  await setControl(page, "gates", "haar");
  expect((await address(page)).L).toBe("4,8,12");
  await expect(words(page)).toContainText(/\d\.\d+ bits in the left half/);
  await expect(card(page)).not.toContainText("arc");
});

test("the circuit is drawn while the ensemble waits, and gives way to a reason", async ({ page }) => {
  await open(page, "study=entanglement&L=32,4096&p=0.2");
  await settled(page);
  await expect(page.locator(".experiment")).toHaveAttribute("data-state", "ready");
  await expect(card(page).getByRole("heading")).toHaveText("One circuit of 32 qubits");
  const png = await downloadFrom(button(card(page), "Download PNG"));
  expect([String(png.subarray(1, 4)), png.readUInt32BE(16)]).toEqual(["PNG", 2200]);

  await setControl(page, "L", 4096);
  await expect(card(page)).toContainText("One circuit is drawn only while");
  await expect(card(page).locator("canvas")).toBeHidden();
  await setControl(page, "L", 7);
  await expect(page.locator(".control-error:visible")).toContainText("even number");
  await expect(card(page)).toBeHidden();
  await setControl(page, "L", 8);
  await expect(card(page).locator("canvas")).toBeVisible();
});

test("an exercise's circuit goes into the hand-in", async ({ page }) => {
  await open(page, "exercise=volume-and-area");
  await predict(page);
  await finished(part(page, "Run 1"));
  expect(await picturesIn(await handedIn(page), "Run 1")).toEqual([
    "One circuit of 32 qubits, at two measurement rates",
  ]);
});

test("the home screen fetches none of this screen's files", async ({ page }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await open(page);
  await settled(page);
  expect(fetched.length).toBeGreaterThan(10);
  expect(fetched.filter((url) => /entanglement|editing|listing|symbols/.test(url))).toEqual([]);
});
