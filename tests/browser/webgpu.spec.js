// Chromium's software adapter runs the same shaders as a real GPU, far more slowly.

import { readFile } from "node:fs/promises";
import config from "../../playwright.config.js";
import { expect, open, runInPage, test, watchBundles } from "./helpers.js";

test.use({
  launchOptions: { ...config.use.launchOptions, args: ["--enable-unsafe-webgpu"] },
  serviceWorkers: "block",
});

const EASY = "study=entropy&L=4&T=1&p=1&circuits=1&shots=100&axis=known";

const ON_CPU = "Networks were trained on the CPU.";

/** Runs a script before the page's own and before each worker's, and gives the notes of a run that must be right. */
async function notesWith(page, script, device) {
  const body = script + (await readFile("www/engine/worker.js", "utf8"));
  await page
    .context()
    .route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
  await page.addInitScript(`if (self.GPUDevice) { ${script} }`);
  await open(page, "study=entropy&circuits=10");
  const report = await runInPage(page, `${EASY}&decoder=mlp&device=${device}`);
  expect(report.tables.entropy[0].learned).toBe(0);
  return report.notes;
}

/** Makes the software adapter pass for a real one with subgroups of this size, and with these limits. */
function profile(subgroup, invocations, bytes) {
  return `
    const pretend = (type, values) => Object.entries(values).forEach(([name, value]) =>
      Object.defineProperty(type.prototype, name, { get: () => value }));
    pretend(GPUAdapterInfo, { isFallbackAdapter: false, subgroupMinSize: ${subgroup}, subgroupMaxSize: ${subgroup} });
    pretend(GPUSupportedLimits, { maxComputeInvocationsPerWorkgroup: ${invocations}, maxComputeWorkgroupStorageSize: ${bytes} });`;
}

test("a software adapter trains only if it is asked to, and only then is the GPU code fetched", async ({
  page,
}) => {
  const fetched = watchBundles(page);
  expect(await notesWith(page, "", "auto")).toEqual([ON_CPU]);
  expect(fetched()).toEqual(["core", "neural"]);
  const report = await runInPage(page, `${EASY}&decoder=cnn&device=gpu`);
  expect(report.notes).toEqual(["Networks were trained on the software WebGPU adapter."]);
  expect(report.tables.entropy[0].learned).toBe(0);
});

for (const [name, script] of Object.entries({
  "subgroups of 32 and 32 KB of workgroup memory": profile(32, 256, 32_768),
  "no stated subgroups and the least limits": profile(undefined, 256, 16_384),
})) {
  test(`a GPU with ${name} trains`, async ({ page }) => {
    expect(await notesWith(page, script, "gpu")).toEqual(["Networks were trained on the GPU (WebGPU)."]);
  });
}

for (const [name, script, device] of [
  ["subgroups of 64", profile(64, 256, 32_768), "auto"],
  ["subgroups of 32 and 16 KB of workgroup memory", profile(32, 256, 16_384), "gpu"],
]) {
  test(`a GPU with ${name} is passed over under device=${device}, with the reason`, async ({ page }) => {
    expect(await notesWith(page, script, device)).toEqual([
      expect.stringMatching(/CPU, because .* too small/),
    ]);
  });
}

const SILENT_FAULTS = {
  "does nothing": "GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};",
  "gets square roots wrong by a hundredth": `
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function ({ code, ...rest }) {
      return createShaderModule.call(this, { ...rest, code: code.replaceAll(" sqrt(", " 1.01 * sqrt(") });
    };`,
};

for (const [fault, script] of Object.entries(SILENT_FAULTS)) {
  test(`a GPU that ${fault} and reports no error is not trusted`, async ({ page }) => {
    expect(await notesWith(page, script, "gpu")).toEqual([
      "Networks were trained on the CPU, because this GPU got a known training step wrong.",
    ]);
  });
}

const FAULTS = {
  "the GPU is lost": `
    const { mapAsync } = GPUBuffer.prototype;
    const { createCommandEncoder } = GPUDevice.prototype;
    let reads = 0;
    GPUBuffer.prototype.mapAsync = function (...args) {
      reads++;
      return mapAsync.apply(this, args);
    };
    GPUDevice.prototype.createCommandEncoder = function (...args) {
      // The known steps take three reads, so this is in the real training.
      if (reads > 3) this.destroy();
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
  test(`when ${fault} the run goes on with the CPU, and says so`, async ({ page }) => {
    expect(await notesWith(page, script, "gpu")).toEqual([
      ON_CPU,
      expect.stringContaining("the GPU was lost"),
    ]);
  });
}

test("while the GPU code is being built, the CPU trains", async ({ page }) => {
  await page.route("**/gpu/*.wasm", (route) => route.fulfill({ status: 202 }));
  const notes = await notesWith(page, profile(32, 256, 32_768), "auto");
  expect(notes).toEqual([ON_CPU, expect.stringContaining("GPU code: it is still being built.")]);
});
