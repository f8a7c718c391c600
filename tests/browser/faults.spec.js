import { pathToFileURL } from "node:url";
import {
  address,
  button,
  savedReport,
  expect,
  open,
  runInPage,
  setControl,
  settled,
  test,
} from "./helpers.js";

/** Costly enough to wait for Run on any machine. */
const LONG = "study=entropy&L=8&T=4&p=0.2&decoder=none&circuits=1000000000";

/** Kills the worker that is handed the given unit, the first time. */
function crashOnUnit(page, unit) {
  return page.addInitScript((unit) => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      if (request.name !== "runUnit" || request.args[0] !== unit) return post.call(this, request);
      unit = undefined;
      setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })));
    };
  }, unit);
}

test("a crashed worker loses nothing, and the page says so", async ({ page }) => {
  const settings = "study=entropy&circuits=500";
  await crashOnUnit(page, 3);
  await open(page, settings);
  await settled(page);
  await expect(page.locator(".notes")).toContainText("A worker crashed");
  const { tables } = await savedReport(page);
  expect(tables).toEqual((await runInPage(page, settings)).tables);
});

test("a training that crashes is done again, and the page says so", async ({ page }) => {
  await crashOnUnit(page, 0);
  await open(page, "study=entropy&L=4&T=2&p=0.5&circuits=2&decoder=mlp&shots=100&device=auto");
  await button(page, "Run").click();
  await settled(page);
  await expect(page.locator(".experiment")).toHaveAttribute("data-state", "done");
  await expect(page.locator(".notes")).toContainText("A worker crashed");
  await expect(page.locator('[data-figure="entropy"] .picture > svg')).toBeVisible();
});

const STORAGE_FAULTS = {
  blocked: () => {
    for (const name of ["localStorage", "indexedDB", "BroadcastChannel"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  },
  full: () => {
    IDBObjectStore.prototype.put = Storage.prototype.setItem = () => {
      throw new DOMException("The quota is exceeded.", "QuotaExceededError");
    };
  },
};

for (const [name, inject] of Object.entries(STORAGE_FAULTS)) {
  test(`${name} storage costs only persistence`, async ({ page }) => {
    await page.addInitScript(inject);
    await open(page, LONG);
    await button(page, "Dark theme").click();
    await button(page, "Run").click();
    await expect(page.getByText("storage is full or blocked, so a reload")).toBeVisible();
    await button(page, "Stop").click();
    await expect(button(page, "Resume")).toBeVisible();
    await setControl(page, "circuits", 100);
    expect((await address(page)).circuits).toBe("100");
    await page.goBack();
    await expect(button(page, "Resume")).toBeVisible();
  });
}

const MISSING = {
  "no WebAssembly,": () => delete window.WebAssembly,
  "no WebAssembly SIMD": () => (WebAssembly.validate = () => false),
  "no JavaScript of 2023": () => delete Array.prototype.toSpliced,
  "no web workers": () => delete window.Worker,
};

for (const [sentence, inject] of Object.entries(MISSING)) {
  test(`a browser with ${sentence} is told so`, async ({ page }) => {
    await page.addInitScript(inject);
    await page.goto("index.html");
    await expect(page.getByRole("alert")).toContainText(`This browser has ${sentence}`);
  });
}

test("a page opened as a file says what it needs", async ({ page }) => {
  await page.goto(pathToFileURL("index.html").href);
  await expect(page.getByRole("alert")).toContainText("opened as a file");
});

test("over plain HTTP and from a sub-path, the page works and says what it lacks", async ({ page }) => {
  const site = "http://school.test/physics/lab/";
  await page
    .context()
    .route(`${site}**`, (route) => route.fulfill({ path: route.request().url().slice(site.length) }));
  await page.goto(`${site}index.html`);
  await expect(page.locator("#missing")).toContainText("plain HTTP");
  await expect(page.locator(".picture > svg")).toBeVisible();
});

test("an engine that does not arrive gets a message, and Reload recovers", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await open(page, "study=entropy");
  await expect(page.getByRole("alert")).toContainText("could not load its simulator");
  await page.unrouteAll();
  await button(page, "Reload").click();
  await expect(page.locator(".picture > svg").first()).toBeVisible();
});

test("after a first load that failed, Run again and other screens work without a reload", async ({
  page,
}) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await open(page);
  await expect(page.getByRole("alert")).toContainText("could not load its simulator");
  await page.unrouteAll();
  await button(page, "Run again").click();
  await expect(page.locator(".picture > svg")).toBeVisible();
  await expect(page.locator(".notice.error")).toHaveCount(0);
  await page.getByRole("link", { name: "Entropy", exact: true }).click();
  await expect(page.locator(".picture > svg")).toHaveCount(2);
});

test("the error of networks that did not load goes when they do", async ({ page }) => {
  await page.route("**/neural/*.wasm", (route) => route.fulfill({ status: 503 }));
  await open(page, "study=entropy&L=4&T=2&p=0.5&circuits=2&decoder=mlp&shots=100&device=cpu");
  await button(page, "Run").click();
  await expect(page.locator(".notice.error")).toContainText("status 503");
  await page.unrouteAll();
  await button(page, "Run again").click();
  await expect(page.locator(".experiment")).toHaveAttribute("data-state", "done");
  await expect(page.locator(".notice.error")).toHaveCount(0);
});

test("a host that does not know WASM's type serves the lab all the same", async ({ page }) => {
  await page.route("**/*.wasm", async (route) =>
    route.fulfill({ response: await route.fetch(), contentType: "application/octet-stream" }),
  );
  await open(page);
  await expect(page.locator(".picture > svg")).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
