// Chromium's software adapter runs the same shaders as a real GPU, far more slowly.

import { readFile } from "node:fs/promises";
import config from "../../playwright.config.js";
import { expect, open, runInPage, test } from "./helpers.js";

test.use({
  launchOptions: { ...config.use.launchOptions, args: ["--enable-unsafe-webgpu"] },
  serviceWorkers: "block",
});

const EASY = "study=entropy&L=4&T=1&p=1&circuits=1&shots=100&axis=known&decoder=cnn";

test("the cnn learns a circuit on WebGPU, which auto passes over", async ({ page }) => {
  await open(page, "study=entropy&circuits=10");
  const report = await runInPage(page, `${EASY}&device=gpu`);
  expect(report.notes).toEqual(["Networks were trained on the software WebGPU adapter."]);
  expect(report.tables.entropy[0].learned).toBe(0);
  expect((await runInPage(page, EASY)).notes).toEqual(["Networks were trained on the CPU."]);
});

const FAULTS = {
  "the GPU is lost": `
    const { createCommandEncoder } = GPUDevice.prototype;
    let encoders = 0;
    GPUDevice.prototype.createCommandEncoder = function (...args) {
      if (++encoders === 5) this.destroy();
      return createCommandEncoder.apply(this, args);
    };`,
  "work is refused in a browser without onuncapturederror": `
    delete GPUDevice.prototype.onuncapturederror;
    const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
    GPUComputePassEncoder.prototype.dispatchWorkgroups = function () {
      dispatchWorkgroups.call(this, 2 ** 31);
    };`,
};

for (const [fault, script] of Object.entries(FAULTS)) {
  test(`when ${fault} the run goes on with the CPU, and says so`, async ({ page, context }) => {
    const body = script + (await readFile("www/engine/worker.js", "utf8"));
    await context.route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
    await open(page, "study=entropy&circuits=10");
    const report = await runInPage(page, `${EASY}&device=gpu`);
    expect(report.notes).toEqual([
      "Networks were trained on the CPU.",
      expect.stringContaining("the GPU was lost"),
    ]);
    expect(report.tables.entropy[0].learned).toBe(0);
  });
}
