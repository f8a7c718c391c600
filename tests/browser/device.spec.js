import {
  button,
  downloadFrom,
  expect,
  expectAccessible,
  open,
  savedReport,
  setControl,
  settled,
  test,
} from "./helpers.js";

const figure = (page, id) => page.locator(`.figures [data-figure="${id}"]`);

/** A costly run waits for its button. */
async function finish(page) {
  await settled(page);
  if (await page.locator('.experiment[data-state="ready"]').count()) await button(page, "Run").click();
  await settled(page);
}

test("the circuit known stands beside a learner, under the exact noisy curve", async ({ page }) => {
  await open(page, "study=entropy&L=6&T=6&p=0.3&circuits=20&readout=0.02&shots=200");
  await setControl(page, "beside", "model");
  await finish(page);
  for (const label of ["exact", "without noise", "learned", "with the circuit known"])
    await expect(figure(page, "entropy").locator(".picture")).toContainText(label);
  await setControl(page, "decoder", "model");
  await finish(page);
  await expect(figure(page, "entropy")).not.toContainText("learned");
});

test("a rehearsal gives its crossing, or says that keys were missed, and exports its design", async ({
  page,
}) => {
  await open(page, "screen=critical");
  await button(page, "Rehearse a trapped-ion ring").click();
  await finish(page);
  await expect(page.locator('[data-parameter="p_c"]')).toHaveText(/^0\.1[3-8]/);
  await expect(page.locator(".fit-headline")).toContainText("with the circuit known");
  await expect(page.locator(".comparison")).toContainText("The same circuits without noise");
  await expectAccessible(page);

  await setControl(page, "circuits", 20);
  await setControl(page, "total_shots", 2000);
  await finish(page);
  await expect(page.locator('[data-parameter="p_c"]')).toHaveText("–");
  await expect(page.locator(".fit-reason")).toContainText("would move the crossing");
  expect(String(await downloadFrom(button(page, "Download design.zip")))).toContain("manifest.json");
});

test("a design's shots give the keys confirmed, and the device's errors beside the plan", async ({
  page,
}) => {
  await open(page, "study=decode");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, /^Choose/).click()]);
  // Planned with readout=0.005, and sampled in Stim with 0.02.
  await chooser.setFiles("tests/cases/design_shots.zip");
  await finish(page);
  const card = page.getByRole("region", { name: "The device and its plan" });
  await expect(card.locator("tbody tr")).toHaveText([
    /^readout.*worse than planned$/,
    /^depolarize.*as planned$/,
  ]);
  await expect(figure(page, "curves")).toContainText("with the circuit known");
  expect((await savedReport(page)).tables.keys.every((row) => row.keys > 0 && row.missed === 0)).toBe(true);
  await expectAccessible(page);
});
