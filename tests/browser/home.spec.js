import { address, button, expect, open, setControl, settled, test } from "./helpers.js";

const PHONE = { width: 390, height: 664 };

test("on a phone, the curve is on screen together with its sliders", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await open(page);
  await settled(page);
  const top = (await page.locator(".settings").boundingBox()).y;
  const { y, height } = await page.locator(".picture").boundingBox();
  expect(y + height - top).toBeLessThan(PHONE.height);
});

test("Run is in view when settings are too large to follow the sliders", async ({ page }) => {
  for (const size of [{ width: 1280, height: 640 }, PHONE]) {
    await page.setViewportSize(size);
    await open(page);
    await settled(page);
    await setControl(page, "L", 256);
    await setControl(page, "T", 512);
    await expect(button(page, "Run")).toBeInViewport({ ratio: 1 });
  }
});

test("a decimal comma makes one rate, and a comma and a space make two", async ({ page }) => {
  await open(page);
  for (const [typed, p] of [
    ["0,1", "0.1"],
    ["0,15, 0,3", "0.15,0.3"],
    ["0, 1", "0,1"],
    ["0,0.2", "0,0.2"],
  ]) {
    await setControl(page, "p", typed);
    expect((await address(page)).p).toBe(p);
  }
});

test("Circuit opens on the circuit that Home shows", async ({ page }) => {
  await open(page, "p=0.3&L=8&T=10");
  for (const from of [".tour", ".masthead"]) {
    await address(page);
    const words = await page.locator(".circuit-words strong").textContent();
    await page
      .locator(from)
      .getByRole("link", { name: /^Circuit/ })
      .click();
    await expect(page).toHaveTitle(/Circuit/);
    expect(await address(page)).toMatchObject({ study: "circuit", p: "0.3", L: "8", T: "10" });
    await expect(page.locator(".circuit-words strong")).toHaveText(words);
    await expect(page.locator(".masthead [aria-current]")).toHaveAttribute("href", "#screen=circuit");
    await page.goBack();
    await expect(page).toHaveTitle(/^entlab/);
  }
});
