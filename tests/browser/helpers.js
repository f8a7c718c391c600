import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { readFile, readdir } from "node:fs/promises";

export { expect };

/** Fails any test in which a tab throws, breaks its security policy or calls another origin. */
export const test = base.extend({
  context: async ({ context, baseURL }, use) => {
    const faults = [];
    context.on("weberror", (fault) => faults.push(`uncaught: ${fault.error().stack ?? fault.error()}`));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    context.on("request", (request) => {
      const { protocol, hostname } = new URL(request.url());
      const ours = [baseURL, ...context.pages().map((page) => page.url())].filter(Boolean);
      const isOurs = ours.some((address) => new URL(address).hostname === hostname);
      if (protocol.startsWith("http") && !isOurs && !request.isNavigationRequest())
        faults.push(request.url());
    });
    await use(context);
    expect(faults).toEqual([]);
  },
});

/** `scope` is a page, a frame or a locator. */
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

export const pairsOf = (link) => Object.fromEntries(new URLSearchParams(link.replace(/^.*#/, "")));

/** Loads the page afresh, and waits for its screen. */
export async function open(page, link = "") {
  await page.goto("about:blank");
  await page.goto(`index.html${link && "#"}${link}`);
  await expect(page.locator("#screen")).toHaveAttribute("aria-busy", "false");
}

/** Waits until nothing on the page is being planned, run or drawn. */
export async function settled(page) {
  const busy = '[aria-busy="true"], .experiment:is([data-state="planning"], [data-state="running"])';
  await page.waitForFunction((busy) => !document.querySelector(busy), busy, { timeout: 150_000 });
}

/** Sets a control as a user would. `scope` is the page, or a locator of one experiment. */
export async function setControl(scope, name, value) {
  const control = scope.locator(`[data-setting="${name}"]`).first();
  await control.waitFor({ state: "attached" });
  if (!(await control.isVisible())) await control.locator("xpath=ancestor::details[1]/summary").click();
  if (await control.locator("select").count()) {
    await control.locator("select").selectOption(String(value));
  } else if (await control.locator(".segments").count()) {
    await control.locator(`[value="${value}"]`).check();
  } else {
    await control.getByRole("textbox").fill(String(value));
    await control.getByRole("textbox").press("Enter");
  }
}

export async function expectAccessible(page) {
  // The legacy mode differs only for frames of other origins, and needs no second page.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await axe.analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join("\n")}`)).toEqual([]);
}

/** A screen's styles stay loaded once it has been visited, and must change nothing on any other. */
export async function expectOwnStylesAlone(page) {
  const sheets = (await readdir("www/styles")).map((file) => file.replace(".css", ""));
  const changed = await page.evaluate(async (sheets) => {
    const { useStyles } = await import("/www/ui/dom.js");
    const elements = [...document.querySelectorAll("#screen :not(svg *, math *)")].filter((element) =>
      element.checkVisibility(),
    );
    const names = ["display", "color", "background", "border", "padding", "margin", "font", "width"];
    const look = (element, style = getComputedStyle(element)) => names.map((name) => style[name]).join();
    const before = elements.map((element) => look(element));
    // Those that the page starts with are not loaded again, which would change their order.
    const isNew = (name) => !document.querySelector(`link[href$="/${name}.css"]`);
    await Promise.all(sheets.filter(isNew).map(useStyles));
    const isChanged = (element, at) => element.isConnected && look(element) !== before[at];
    return elements.filter(isChanged).map((element) => `${element.localName}.${element.className}`);
  }, sheets);
  expect(changed).toEqual([]);
}

/** The settings in the address, once it holds those of the report on show. */
export async function address(page) {
  await settled(page);
  const link = await page.locator(".experiment").first().getAttribute("data-link");
  const { len, ...shown } = pairsOf(link);
  const inAddress = () => pairsOf(page.url());
  await expect.poll(inAddress, `the address of a report whose link is ${len} long`).toMatchObject(shown);
  return inAddress();
}

/** Clicks a button that downloads a file, and returns the file's bytes. */
export async function downloadFrom(button) {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return readFile(await download.path());
}

export async function savedReport(scope) {
  return JSON.parse(await downloadFrom(button(scope, "Save report")));
}

/** Opens a file as a saved report. */
export async function openReport(page, name, content) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, "Open report").click(),
  ]);
  await chooser.setFiles({ name, mimeType: "application/json", buffer: Buffer.from(content) });
}

/** Drops a file of text on a page or a frame. */
export async function drop(page, name, text, where = ".drop-zone") {
  await page.locator(where).evaluate(
    (zone, [name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, text],
  );
  await settled(page);
}

/** Runs settings through www/lab.js. */
export function runInPage(page, settings, options = {}) {
  const run = async ([settings, options]) => (await import("/www/lab.js")).run(settings, options);
  return page.evaluate(run, [settings, options]);
}

/** Gives a function that names the bundles that the page has asked for from now on, in order. */
export function watchBundles(page) {
  const names = new Set();
  page.on("request", (request) => names.add(/pkg\/(.+)\/entlab_bg/.exec(request.url())?.[1]));
  return () => [...names].filter(Boolean);
}
