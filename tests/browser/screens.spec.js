import { expect, expectAccessible, expectOwnStylesAlone, open, settled, test } from "./helpers.js";

const SCREENS = [
  "Home",
  "Circuit",
  "Entropy",
  "Entanglement",
  "Learning",
  "Critical point",
  "Observables",
  "Your data",
  "Exercises",
];

/** Tabs once round the page. Returns the controls that it missed, and those that showed no focus. */
async function tabThrough(page) {
  const count = await page.evaluate(() => {
    const isUsable = (control) =>
      control.checkVisibility() &&
      !control.matches(':disabled, [type="radio"]:not(:checked), [tabindex="-1"]');
    window.unreached = new Set(
      [...document.querySelectorAll("a[href], button, input, select, textarea, summary")].filter(isUsable),
    );
    window.unmarked = [];
    addEventListener("focusin", ({ target }) => {
      window.unreached.delete(target);
      if (getComputedStyle(target).outlineStyle === "none") window.unmarked.push(target);
    });
    document.querySelector("#skip").focus({ focusVisible: true });
    return window.unreached.size + document.querySelectorAll('[tabindex="0"]').length;
  });
  for (let stop = 0; stop < count; stop++) await page.keyboard.press("Tab");
  return page.evaluate(() => [...window.unreached, ...window.unmarked].map((control) => control.outerHTML));
}

for (const name of SCREENS) {
  test(`${name} works by keyboard and at 360 px, and is accessible in both themes`, async ({ page }) => {
    await open(page, "screen=exercises");
    await page.getByRole("link", { name, exact: true }).first().press("Enter");
    await expect(page.locator(".masthead [aria-current]")).toHaveText(name);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    await settled(page);
    await expect(page.locator("#screen")).not.toContainText(/NaN|undefined|\[object/);
    await expect(page.locator(".notice.error")).toHaveCount(0);
    await expectOwnStylesAlone(page);
    expect(await tabThrough(page)).toEqual([]);
    await expectAccessible(page);
    for (const figure of await page.locator("figure:visible:has(.picture > svg)").all()) {
      await figure.getByRole("button", { name: "Table" }).press("Enter");
      await expect(figure.getByRole("row").nth(1)).toBeVisible();
    }

    await page.emulateMedia({ colorScheme: "dark" });
    await page.setViewportSize({ width: 360, height: 740 });
    await page.evaluate(() => document.querySelectorAll(".more").forEach((more) => (more.open = true)));
    await settled(page);
    await expect
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth))
      .toBeLessThanOrEqual(360);
    await expectAccessible(page);
  });
}
