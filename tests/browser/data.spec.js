import { cpSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import {
  downloadFrom,
  drop,
  expect,
  expectAccessible,
  open,
  runInPage,
  savedReport,
  setControl,
  settled,
  test,
} from "./helpers.js";

const file = (name, content) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(content),
});
const button = (page, name) => page.getByRole("button", { name, exact: true });
const headline = (page) => page.locator(".results .stats dd");

async function choose(page, files, label = /^Choose/) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, label).click()]);
  await chooser.setFiles(files);
  await settled(page);
}

const casePath = (name) => new URL(`../cases/${name}`, import.meta.url).pathname;

async function setRole(page, column, role) {
  await page.getByLabel(`Role of ${column}`, { exact: true }).selectOption(role);
  await settled(page);
}

async function tryExample(page, name) {
  await button(page, `Example: ${name}`).click();
  await settled(page);
}

test("shots are understood, decoded and saved, and a damaged file leaves the result on screen", async ({
  page,
}) => {
  await open(page, "screen=data");
  await tryExample(page, "one noisy circuit");
  await expect(page.locator(".understood summary")).toHaveText(
    /3000 shots of 1 circuit along X, Y, Z, as CSV/,
  );
  await expect(headline(page)).toHaveText(/^≤ 0\.[0-4]/);
  await expectAccessible(page);
  const bound = await headline(page).textContent();
  const report = await downloadFrom(button(page, "Save report"));

  await drop(page, "<b>cut.csv", "axis,label,t1_q0\nX,0,1\nX,1");
  await expect(page.locator(".notice.error")).toHaveText(/^<b>cut\.csv, line 3: this row has 2 values/);
  await expect(headline(page)).toHaveText(bound);
  await expect(page.locator('[data-figure="entropy"] .picture > svg')).toBeVisible();

  await open(page, "study=state");
  await choose(page, file("report.json", report));
  await expect(headline(page)).toHaveText(bound);
});

test("the page asks what b8 does not say, and forgets the answers with the file", async ({ page }) => {
  // Ten bits of record; the label repeats bit 3.
  const shots = Uint16Array.from({ length: 1024 }, (_, record) => record | (((record >> 3) & 1) << 10));
  await open(page, "study=decode");
  await choose(page, file("run.b8", shots.buffer));
  await expect(page.locator(".question h2")).toHaveText("How long is a record?");
  await expectAccessible(page);
  for (const keys of ["10\n", "\n", "\n"]) {
    await page.keyboard.type(keys);
    await settled(page);
  }
  await expect(page.locator(".understood tbody td")).toContainText(["run.b8", "Stim b8", "X", "1024", "10"]);
  await expect(page.locator(".scores tbody td").last()).toHaveText("bit3");

  await choose(page, file("other.01", "01\n10\n"));
  await expect(page.locator(".question h2")).toHaveText("Which bit is the reference's outcome?");
});

test("an exported ensemble tells returning shots their axis, label and places", async ({ page }) => {
  await open(page, "study=decode");
  await page.getByText("Export circuits").click();
  const form = page.locator(".export");
  await setControl(form, "L", 3);
  await button(page, "Download ensemble.zip").click();
  await expect(form.locator('[data-setting="L"]')).toContainText("L must be an even number");
  for (const [name, value] of Object.entries({ L: 2, T: 1, p: 1, circuits: 2 }))
    await setControl(form, name, value);
  // The shots below are made up, and a Clifford circuit's determined measurements would give them away.
  await setControl(form, "gates", "haar");
  const archive = await downloadFrom(button(page, "Download ensemble.zip"));

  const shots = [
    file("L2_T1_p1_c0_Z.01", "000\n011\n100\n111\n".repeat(100)),
    file("L2_T1_p1_c1_X.01", "001\n011\n100\n110\n".repeat(100)),
  ];
  await choose(page, shots);
  await expect(page.locator(".question")).toBeVisible();
  await choose(page, file("ensemble.zip", archive), "Add more");
  await expect(page.locator(".scores tbody td:last-child")).toHaveText(["t1_q1", "t1_q0 ⊕ 1"]);
  const table = await downloadFrom(page.getByRole("button", { name: "as a scaling table" }));
  expect(String(table)).toMatch(/^L,p,y,error.*\n2,1,0\.00/);
});

test("a scaling table collapses, on the sizes chosen", async ({ page }) => {
  await open(page, "study=collapse");
  await tryExample(page, "a monitored circuit");
  await expect(headline(page).first()).toHaveText(/^0\.1(59|60)/);
  await expect(page.locator(".by-hand")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("checkbox", { name: "L = 16" }).uncheck();
  await settled(page);
  await expect(page.locator('.figures [data-figure="collapse"] .picture')).toContainText("24");
  await expect(page.locator('.figures [data-figure="collapse"] .picture')).not.toContainText("16");
});

test("states get their verdicts, and a matrix that is no state gets none", async ({ page }) => {
  await open(page, "study=state");
  const verdict = page.locator("[data-verdict]");
  for (const [example, expected] of [
    ["a matrix", "entangled"],
    ["a product state", "undecided"],
    ["photon pairs", "entangled"],
  ]) {
    await tryExample(page, example);
    await expect(verdict).toHaveText(expected);
  }
  await expectAccessible(page);
  const type = async (corner) => {
    await page
      .getByLabel("Or paste it")
      .fill(`0.30 0 0 ${corner}\n0 0.20 0 0\n0 0 0.20 0\n${corner} 0 0 0.30`);
    await button(page, "Use this text").click();
    await settled(page);
  };
  await type("0.10");
  await expect(verdict).toHaveText("separable");
  await type("0.40");
  await expect(page.locator(".notice.error")).toContainText("negative eigenvalue");
  await expect(page.locator(".results")).toHaveClass(/outdated/);
  await expect(page.locator(".results > .slot > :has([data-verdict])")).toHaveCSS("opacity", "0.35");
});

test("the network last trained gives its estimate too, and no answer outside its family", async ({
  page,
}) => {
  await open(page, "study=state");
  const { tables } = await runInPage(page, "study=observables&family=werner&device=cpu");
  const keep = async (model) => (await import("/www/screens/observables/kept.js")).keepNetwork(model);
  await page.evaluate(keep, tables.models[0]);
  await open(page, "study=state");
  await drop(page, "bell.txt", "1/2 0 0 1/2\n0 0 0 0\n0 0 0 0\n1/2 0 0 1/2");
  await expect(page.locator(".network-estimate")).toHaveText(
    /^If this is a werner state.*it is entangled.*no proof/,
  );
  await tryExample(page, "a product state");
  await expect(page.locator(".network-estimate")).toContainText("gives no answer");
});

test("a doubtful column is asked about in the preview, and the report records the answer", async ({
  page,
}) => {
  await open(page, "study=state");
  await choose(page, casePath("states/wide_rates.csv"));
  await expect(page.locator(".question h2")).toHaveText("What do these columns hold?");
  await expect(page.locator("[data-verdict]")).toHaveCount(0);
  await expect(page.getByLabel("Role of note")).toHaveValue("setting");
  await expectAccessible(page);
  await setRole(page, "C4", "rate");
  await setRole(page, "samp_period", "time");
  await setRole(page, "num_samp", "repeats");
  await expect(page.locator("[data-verdict]")).toHaveText("entangled");
  const { tables } = await savedReport(page);
  expect(tables.counts[0].count).toBeCloseTo(6802, 1);
  expect(tables.read).toContainEqual({
    file: "wide_rates.csv",
    column: "C4",
    role: "rate",
    by: "your setting",
  });

  // The next file has none of those columns.
  await choose(page, casePath("states/time_s.xlsx"));
  await expect(page.getByLabel("Role of time (s)")).toHaveValue("time");
  await expect(page.locator("[data-verdict]")).not.toHaveText("entangled");
});

test("a second parameter is offered value by value, and names stay text", async ({ page }) => {
  await open(page, "study=collapse");
  const table = readFileSync(casePath("scaling/two_parameters.csv"), "utf8");
  await drop(page, "two.csv", table.replace(",r,", ",<i>r,"));
  await button(page, "<i>r = 0.2").click();
  await settled(page);
  // The table was made with 0.27 there, and 0.25 at the other value.
  const [value, error] = (await page.locator('[data-parameter="p_c"]').innerText()).split("±").map(Number);
  expect(Math.abs(value - 0.27)).toBeLessThan(2 * error);
  expect(error).toBeLessThan(0.003);
  await expect(page.locator(".preview i")).toHaveCount(0);
  await button(page, "Read all rows").click();
  await expect(page.locator(".question h2")).toHaveText("Which rows are wanted?");
});

test("a folder is read with its subfolders, a stray file is set aside, and a second drop adds", async ({
  page,
}, { outputDir }) => {
  const folder = `${outputDir}/runs`;
  for (const index of [0, 1])
    cpSync(casePath(`scaling/sample_size/run${index}.dat`), `${folder}/day${index}/run.dat`);
  writeFileSync(`${folder}/notes.txt`, "Cooled down at noon.");
  await open(page, "study=collapse");
  await tryExample(page, "a monitored circuit");
  // Only the browser itself can make a drop that holds a folder.
  const [session, { x, y }] = await Promise.all([
    page.context().newCDPSession(page),
    page.locator(".drop-zone").boundingBox(),
  ]);
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", {
      type,
      x: x + 5,
      y: y + 5,
      data: { items: [], files: [folder], dragOperationsMask: 1 },
    });
  await expect(page.locator(".file-list li")).toContainText([
    "runs/day0/run.dat",
    "runs/day1/run.dat",
    "runs/notes.txt",
  ]);
  await expect(page.locator(".set-aside summary")).toHaveText("Set aside: runs/notes.txt");
  await drop(page, "run2.dat", readFileSync(casePath("scaling/sample_size/run2.dat"), "utf8"));
  await expect(page.locator(".sizes label")).toContainText(["L = 8", "L = 16", "L = 32"]);
  await expect(headline(page).first()).toHaveText(/^0\.(299|30)/);

  await button(page, "Remove all").click();
  await choose(page, folder, "Add a folder");
  await expect(page.locator(".sizes label")).toHaveCount(2);
});

test("a file past the limit is refused without being read", async ({ page }, { outputDir }) => {
  const path = `${outputDir}/vast.b8`;
  mkdirSync(outputDir, { recursive: true });
  writeFileSync(path, "");
  truncateSync(path, 1e9);
  await open(page, "study=decode");
  await choose(page, path);
  await expect(page.locator(".notice.error")).toContainText("the limit is 500 MB");
  truncateSync(path, 0);
});
