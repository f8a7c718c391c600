import { readFile } from "node:fs/promises";
import { button, expect, open, runInPage, settled, test, watchBundles } from "./helpers.js";

for (const settings of [
  "study=entropy&L=4&T=1&p=1&circuits=1&shots=100&axis=known&decoder=cnn",
  "study=learnability&L=4&T=1&p=1&circuits=1&shots=30&axis=known&decoder=mlp",
  "study=observables&family=g1",
]) {
  test(`without WebGPU, ${settings} fetches just the core and the networks`, async ({ page }) => {
    const fetched = watchBundles(page);
    await open(page, settings);
    await button(page, "Run").click();
    await expect(page.getByText("Networks were trained on the CPU.")).toBeVisible();
    await settled(page);
    expect(fetched()).toEqual(["core", "neural"]);
  });
}

test("a file fetches the readers, and the networks only to train on it", async ({ page }) => {
  const fetched = watchBundles(page);
  await open(page, "study=entropy&circuits=10");
  await runInPage(page, "study=state", { data: await readFile("www/files/examples/pairs.csv", "utf8") });
  const data = `m0,m1,label\n${"0,0,0\n0,1,1\n1,0,0\n1,1,1\n1,1,1\n".repeat(100)}`;
  await runInPage(page, "study=decode&label_axis=Z&decoder=parity", { data });
  expect(fetched()).toEqual(["core", "files"]);
  await runInPage(page, "study=decode&label_axis=Z&decoder=mlp", { data });
  expect(fetched()).toEqual(["core", "files", "neural-files"]);
});

test("a run waits for a bundle that is being built, and keeps no worker from other runs", async ({
  page,
}) => {
  await page.route("**/neural/*.wasm", (route) => route.fulfill({ status: 202 }));
  await open(page, "study=entropy&circuits=10");
  const waiting = runInPage(page, "study=entropy&L=4&T=1&p=0.8,0.9,1&circuits=1&shots=100&decoder=mlp", {
    workers: 8,
  });
  await page.waitForRequest("**/neural/*.wasm");
  expect((await runInPage(page, "study=entropy&circuits=10")).complete).toBe(true);
  await page.unrouteAll();
  expect((await waiting).notes).toEqual(["Networks were trained on the CPU."]);
});
