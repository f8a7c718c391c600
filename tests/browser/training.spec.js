import { expect, expectAccessible, open, runInPage, settled, test } from "./helpers.js";

test("the cnn learns every circuit that purifies within three steps, and shows its training", async ({
  page,
}) => {
  const settings = "L=8&T=3&p=0.3&circuits=12&decoder=cnn&shots=1000&axis=known";
  await open(page, `study=entropy&${settings}`);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  const panel = page.getByRole("region", { name: "Training" });
  await expect(panel.getByRole("heading")).toHaveText(/^Train(ing|ed) on the CPU$/);
  await expect(panel).toContainText(/loss\d\.\d{3}Validation accuracy\d+\.\d%/);
  await expect(panel.locator(".picture")).toContainText("loss (bits)");
  await settled(page);
  await expect(panel.getByRole("heading")).toHaveText("Trained on the CPU");
  await expect(page.getByText("Networks were trained on the CPU.")).toBeVisible();
  await expectAccessible(page);

  const rows = (await runInPage(page, `study=entropy&${settings}`)).tables.entropy;
  expect(rows[2].exact).toBeLessThan(rows[1].exact);
  expect(rows.map((row) => row.learned)).toEqual(rows.map((row) => row.exact));
});

test("without WebGPU, device=gpu is refused and the benchmark measures the CPU", async ({
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "study=entropy&circuits=10");
  await expect(runInPage(page, "study=entropy&decoder=mlp&device=gpu&circuits=1")).rejects.toThrow(
    "no WebGPU adapter",
  );

  await page.getByText("How fast does this machine train?").click();
  await page.getByRole("button", { name: "Measure" }).click();
  await expect(page.getByText("This browser offers no WebGPU")).toBeVisible();
  await page.getByRole("button", { name: "Copy result" }).click();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByText("Stopped.")).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toMatch(/^\| cnn on the light-cone box at T = 6 \| [\d.]+ \| – \| – \|$/m);
  await expectAccessible(page);
});
