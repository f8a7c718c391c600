import { LONG_TRAINING, holdings, moveSliders, startAndStop, watchWorkers } from "./gestures.js";
import { address, expect, open, setControl, settled, test } from "./helpers.js";

test.beforeEach(({ page }) => watchWorkers(page));

/** Expects no more workers than the pool and the planner, and no more nodes or listeners than before. */
async function expectNothingLeaked(page, before) {
  const most = await page.evaluate(async () => (await import("/www/lab.js")).defaultWorkers + 1);
  expect(await page.evaluate(() => window.watch.workers.size)).toBeLessThanOrEqual(most);
  // Timers and workers' replies that are still on their way hold what was just left. A leak never lets go.
  await expect(async () => {
    const after = await holdings(page);
    expect(after.nodes).toBeLessThan(before.nodes + 300);
    expect(after.listeners).toBeLessThan(before.listeners + 15);
  }).toPass({ timeout: 10_000 });
}

test("500 slider moves never leave a stale result, and leak nothing", async ({ page }) => {
  await open(page);
  await settled(page);
  // 33 moves bring the sliders round to where they were.
  await moveSliders(page, 500 % 33);
  await settled(page);
  const before = await holdings(page);
  const values = await moveSliders(page, 500);
  expect(await address(page)).toMatchObject(values);
  await expectNothingLeaked(page, before);

  const pictures = () =>
    Promise.all([".circuit-diagram", ".picture"].map((name) => page.locator(name).innerHTML()));
  const afterMoves = await pictures();
  await page.reload();
  await settled(page);
  expect(afterMoves).toEqual(await pictures());
});

test("20 trainings, started and stopped, leak nothing and leave no trace on the next result", async ({
  page,
}) => {
  await open(page, LONG_TRAINING);
  await settled(page);
  await startAndStop(page);
  const before = await holdings(page);
  for (let round = 0; round < 20; round++) await startAndStop(page);
  await expectNothingLeaked(page, before);
  await setControl(page, "decoder", "none");
  expect((await address(page)).decoder).toBe("none");
  await expect(page.locator(".output")).not.toContainText("CPU");
});

test("leaving a screen frees it", async ({ page }) => {
  const tour = async () => {
    for (const name of ["Circuit", "Entropy", "Entanglement", "Home"]) {
      await page.evaluate((name) => (location.hash = `screen=${name.toLowerCase()}`), name);
      await page.waitForFunction(
        (name) => document.querySelector("[aria-current]").textContent === name,
        name,
      );
      await settled(page);
    }
  };
  await open(page);
  await tour();
  const before = await holdings(page);
  await tour();
  await tour();
  await expectNothingLeaked(page, before);
});
