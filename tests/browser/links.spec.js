import { execFileSync } from "node:child_process";
import {
  address,
  expect,
  open,
  openReport,
  savedReport,
  runInPage,
  setControl,
  settled,
  test,
} from "./helpers.js";

const SMALL = "study=entropy&L=8&T=6&p=0.1,0.3&circuits=300";

test("the address holds the experiment through Back, Forward, reload and Copy link", async ({ page }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, SMALL);
  const first = await address(page);
  expect(first).toMatchObject({ v: "1", L: "8", seed: "1", decoder: "parity" });
  await setControl(page, "L", 10);
  const second = await address(page);
  expect(second.L).toBe("10");

  await page.goBack();
  await expect(page.locator('[name="L"]')).toHaveValue("8");
  expect(await address(page)).toEqual(first);
  await page.goForward();
  await page.reload();
  expect(await address(page)).toEqual(second);

  await page.getByRole("button", { name: "Copy link" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(page.url());
});

test("Copy link has what was just typed, also where a tap leaves the caret in its box", async ({ page }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, SMALL);
  const copy = page.getByRole("button", { name: /^Cop(y link|ied)$/ });
  for (const [T, tap] of [
    ["30", () => copy.click()],
    ["31", () => copy.dispatchEvent("click")],
  ]) {
    await page.locator('[name="T"]').fill(T);
    await tap();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(`&T=${T}&`);
  }
});

test("one Back undoes a whole drag, and another leaves the screen", async ({ page }) => {
  await open(page);
  await address(page);
  await page.getByRole("link", { name: "Entropy", exact: true }).click();
  await expect(page).toHaveTitle(/Entropy/);
  const before = await address(page);
  const { x, y, width, height } = await page.getByRole("slider", { name: "Steps" }).boundingBox();
  await page.mouse.move(x + 0.4 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.1 * width, y + height / 2, { steps: 12 });
  await page.mouse.up();
  expect(Number((await address(page)).T)).toBeLessThan(10);
  await page.goBack();
  await expect(page.locator('[name="T"]')).toHaveValue(before.T);
  await page.goBack();
  await expect(page.getByRole("link", { name: "Home" })).toHaveAttribute("aria-current", "page");
});

test("one link gives the same tables in the page, with 1 and 4 workers, and on the command line", async ({
  page,
}) => {
  await open(page, "L=12&T=12&p=0.2&circuits=3000&seed=5");
  expect((await address(page)).screen).toBe("home");
  const { tables } = await savedReport(page);
  expect(tables.entropy).toHaveLength(12);
  for (const workers of [1, 4])
    expect((await runInPage(page, page.url(), { workers })).tables).toEqual(tables);
  expect(JSON.parse(execFileSync("target/release/entlab", ["run", page.url()])).tables).toEqual(tables);
});

test("an escaped link is the same experiment, and a cut one says so", async ({ page }) => {
  await open(page, SMALL);
  const whole = await address(page);
  const link = new URL(page.url()).hash.slice(1);
  for (const escaped of [encodeURIComponent(link), link.replaceAll("&", "&amp;")]) {
    await open(page, escaped);
    expect(await address(page)).toEqual(whole);
  }

  await open(page, link.slice(0, link.indexOf("circuits=300") + "circuits=30".length));
  await expect(page.getByRole("alert")).toContainText("cut short");
  await expect(page.locator(".figure")).toHaveCount(0);
  await page.getByRole("button", { name: "Run it as it stands" }).click();
  expect((await address(page)).circuits).toBe("30");
});

test("a bad link names its fault, and the page stays usable", async ({ page }) => {
  await open(page, "study=entropy&L=7");
  await expect(page.locator('[data-setting="L"]')).toContainText("L must be an even number on a ring");
  await setControl(page, "L", 6);
  expect((await address(page)).L).toBe("6");

  await open(page, `${SMALL}&<b>colour=red`);
  await expect(page.locator(".notice.error")).toContainText("no setting “<b>colour”");
  await setControl(page, "T", 4);
  expect((await address(page)).T).toBe("4");

  for (const [link, message] of [
    ["study=magic", "study must be one of circuit"],
    ["screen=constructor", "screen must be one of circuit"],
    ["study=entropy&v=9", "newer entlab"],
    ["study=entropy&L=4096&T=16384", "the limit is"],
  ]) {
    await page.goto(`index.html#${link}`);
    await expect(page.locator(".notice.error")).toContainText(message);
  }
});

test("a link can lock settings and hide the frame", async ({ page }) => {
  await open(page, `${SMALL}&lock=L,seed&embed=1`);
  await expect(page.locator('[name="L"]')).toBeDisabled();
  await expect(page.getByRole("navigation", { name: "Screens" })).toBeHidden();
  await page.getByRole("button", { name: "Learned entropy (Fig. 3a)" }).click();
  await settled(page);
  expect(await address(page)).toMatchObject({ L: "8", T: "10", lock: "L,seed", embed: "1" });
});

test("a lecturer can lock settings and embed the experiment in a course page", async ({ page }) => {
  await open(page, SMALL);
  await settled(page);
  await page.getByText("Lock settings, or embed").click();
  await page.getByRole("checkbox", { name: "Qubits" }).check();
  const html = page.getByRole("textbox", { name: "HTML for a course page" });
  await expect(html).toHaveValue(/lock=L&amp;embed=1/);
  const course = new URL("course.html", page.url()).href;
  const body = await html.inputValue();
  await page.route(course, (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(course);

  const frame = page.frameLocator("iframe");
  await expect(frame.locator(".picture > svg")).toHaveCount(2);
  await expect(frame.locator('[name="L"]')).toBeDisabled();
  await expect(frame.locator('[name="T"]')).toBeEnabled();
  await expect(frame.getByRole("banner")).toBeHidden();
});

test("a saved report opens again without a run, and any other file is refused", async ({ page }) => {
  await open(page, SMALL);
  const settings = await address(page);
  const report = await savedReport(page);
  // No run could give this value.
  report.tables.entropy[0].exact = 0.123456;

  await open(page, "study=circuit");
  await openReport(page, "half.json", JSON.stringify(report).slice(0, 200));
  await expect(page.locator(".notice.error")).toContainText(/half.json.*cut short/);
  await openReport(page, "report.json", JSON.stringify(report));
  await expect(page.locator(".run-bar")).toContainText("A saved result.");
  expect(await address(page)).toEqual(settings);
  await page.reload();
  expect(await savedReport(page)).toEqual(report);
  await expect(page.locator(".picture > svg")).toHaveCount(2);
});
