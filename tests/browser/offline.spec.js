import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, settled } from "./helpers.js";
import { StaticHost } from "./static-host.js";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const folder = await mkdtemp(join(tmpdir(), "entlab-"));
    const host = new StaticHost(folder);
    await host.start();
    await use(host);
    host.stop();
    await rm(folder, { recursive: true });
  },
});

async function visit(page, host, link = "") {
  await page.goto("about:blank");
  await page.goto(`${host.address}#${link}`);
  await expect(page.locator("#screen")).toHaveAttribute("aria-busy", "false");
}

const expectStatus = (page, text) =>
  expect(page.locator("#offline")).toContainText(text, { timeout: 90_000 });

/** The releases that the page's files came from. */
function releasesLoaded(page) {
  return page.evaluate(() => {
    const addresses = performance.getEntriesByType("resource").map(({ name }) => name);
    return [...new Set(addresses.map((address) => /\/www\/(\w+)\//.exec(address)?.[1] ?? address))];
  });
}

const releasesKept = async (page) =>
  (await page.evaluate(() => caches.keys())).map((name) => name.split(" ").at(-1));

test("after one visit to a sub-path, every screen works offline, and so does training", async ({
  page,
  host,
}) => {
  await host.publish("First");
  await visit(page, host);
  await expectStatus(page, "Ready to work offline");
  host.goOffline();

  await visit(page, host, "study=circuit&L=4&T=1&p=1&decoder=cnn&shots=200&axis=known&device=cpu");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.locator(".circuit-score")).toContainText(/[XYZ]: [01]\.\d/);
  await expectStatus(page, "Ready to work offline");

  for (const link of await page.locator(".masthead nav a").all()) {
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
    await expect(page.locator("#screen")).toHaveAttribute("aria-busy", "false");
    await expect(page.locator(".notice.error")).toHaveCount(0);
  }
  await page.getByRole("link", { name: "First" }).click();
  await expect(page.getByRole("heading", { name: "Predict" })).toBeVisible();

  const entropy = await page.evaluate(async () => {
    const { run } = await import(new URL("www/lab.js", location.href));
    return (await run("study=entropy&L=4&T=1&p=1&circuits=10")).tables.entropy[0].exact;
  });
  expect(entropy).toBe(0);
});

test("an update shows at the next visit, and no tab mixes two releases", async ({ page, context, host }) => {
  const first = await host.publish("First");
  await visit(page, host);
  await expectStatus(page, "Ready to work offline");

  const second = await host.publish("Second");
  const newTab = await context.newPage();
  await visit(newTab, host, "exercise=purification");
  await expect(newTab.getByRole("heading", { level: 1 })).toHaveText("Second");
  await expectStatus(newTab, "Ready to work offline");
  expect(await releasesLoaded(newTab)).toEqual([second]);

  // The host no longer has the files that the old tab now asks for.
  await page.getByRole("link", { name: "Exercises", exact: true }).first().click();
  await expect(page.getByRole("link", { name: "First" })).toBeVisible();
  expect(await releasesLoaded(page)).toEqual([first]);

  await newTab.close();
  host.goOffline();
  await visit(page, host, "exercise=purification");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Second");
  await expect.poll(() => releasesKept(page)).toEqual([second]);
});

test("an update is ready offline while a slow request keeps the earlier worker in charge", async ({
  page,
  context,
  host,
}) => {
  await host.publish("First");
  await visit(page, host);
  await expectStatus(page, "Ready to work offline");
  host.isStalled = (path) => path.endsWith("slow");
  await page.evaluate(() => void fetch("slow").catch(() => {}));

  await host.publish("Second");
  const newTab = await context.newPage();
  await visit(newTab, host);
  await expectStatus(newTab, "Ready to work offline");
  expect(await newTab.evaluate(async () => (await navigator.serviceWorker.ready).waiting?.state)).toBe(
    "installed",
  );
  host.goOffline();
  await visit(newTab, host, "exercise=purification");
  await expect(newTab.getByRole("heading", { level: 1 })).toHaveText("Second");
});

test("the GPU code is kept once there is a real adapter, and not before", async ({ page, host }) => {
  const release = await host.publish("First");
  const hasGpuCode = () =>
    page.evaluate(
      async (address) => Boolean(await caches.match(address)),
      `www/${release}/pkg/gpu/entlab_bg.wasm`,
    );
  await visit(page, host);
  await expectStatus(page, "Ready to work offline");
  expect(await hasGpuCode()).toBe(false);

  await page.addInitScript(() => {
    const gpu = { requestAdapter: async () => ({ info: { isFallbackAdapter: false } }) };
    Object.defineProperty(navigator, "gpu", { value: gpu });
  });
  await visit(page, host);
  await expectStatus(page, "Ready to work offline");
  expect(await hasGpuCode()).toBe(true);
});

test("an update that arrives in part leaves the earlier release whole, and is finished later", async ({
  page,
  host,
}) => {
  const first = await host.publish("First");
  await visit(page, host);
  await expectStatus(page, "Ready to work offline");

  await host.publish("Second");
  host.isDropped = (path) => path.endsWith("neural/entlab_bg.wasm");
  await visit(page, host);
  await expectStatus(page, "Not saved for use offline");

  host.goOffline();
  await visit(page, host, "exercise=purification");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("First");
  expect(await releasesLoaded(page)).toEqual([first]);

  host.goOnline();
  await visit(page, host);
  await expectStatus(page, "Ready to work offline");
  host.goOffline();
  await visit(page, host, "exercise=purification");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Second");
});

test("a file that the network has changed is not kept, and the page tries again when it is back online", async ({
  page,
  host,
}) => {
  await host.publish("First");
  host.alter = (path, content) => (path.endsWith("werner.txt") ? "Please sign in to the Wi-Fi." : content);
  await visit(page, host);
  await expectStatus(page, "Not saved for use offline");
  await settled(page);
  await expect(page.locator(".figure svg").first()).toBeVisible();

  host.alter = (path, content) => content;
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await expectStatus(page, "Ready to work offline");
  host.goOffline();
  await visit(page, host, "exercise=werner");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Werner");
});
