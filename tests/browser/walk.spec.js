// A seeded random walk over two tabs. WALK_SEED and WALK_STEPS choose another, or a longer one.

import { drop, expect, open, pairsOf, runInPage, savedReport, setControl, settled, test } from "./helpers.js";
import { pretendCostly, runPartWay, runToTheEnd, stop } from "./long-runs.js";

const SEED = Number(process.env.WALK_SEED ?? 1);
const STEPS = Number(process.env.WALK_STEPS ?? 50);

/** Two rates make two units at least, between which a run can stop. */
const START = "study=entropy&L=8&T=4&p=0.2,0.3&circuits=3000";
/** Few values, so that the walk comes back to what it has run. 3000 circuits are costly, and L = 0 is refused. */
const VALUES = { L: [8, 8, 10, 0], T: [4, 5], circuits: [100, 3000, 3000] };
const MATRICES = {
  "entangled.txt": "1/2 0 0 1/2\n0 0 0 0\n0 0 0 0\n1/2 0 0 1/2",
  "separable.txt": "1/4 0 0 0\n0 1/4 0 0\n0 0 1/4 0\n0 0 0 1/4",
  "refused.txt": "1 2 3",
};

/** What a tab has on show, read at one instant. */
function look(page) {
  return page.evaluate(() => {
    const experiment = document.querySelector(".experiment");
    const controls = [...document.querySelectorAll('.settings :is([type="text"], select, :checked)[name]')];
    const isUndimmed = experiment.dataset.link && !document.querySelector(".results.outdated");
    return {
      address: location.hash,
      study: experiment.dataset.study,
      phase: experiment.dataset.state,
      controls: Object.fromEntries(controls.map(({ name, value }) => [name, value.replaceAll(" ", "")])),
      result: isUndimmed ? experiment.dataset.link : undefined,
      file: document.querySelector(".file-list li")?.firstChild.textContent,
      verdict: isUndimmed ? document.querySelector("[data-verdict]")?.textContent : undefined,
    };
  });
}

test("the link, the controls and any undimmed result agree, and nothing finished is lost", async ({
  page,
  context,
}) => {
  test.setTimeout(60_000 + 5000 * STEPS);
  await pretendCostly(context);
  let state = SEED;
  const pick = (items) =>
    items[Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * items.length)];
  const tabs = [page, await context.newPage()];
  /** The tables of each link whose run has finished. */
  const finished = new Map();
  /** Links with a stopped run to go on from. */
  const stopped = new Set();
  let tab = page;
  let seen;

  async function check() {
    await settled(tab);
    await expect(async () => {
      seen = await look(tab);
      const [inAddress, { len, ...ofResult }] = [pairsOf(seen.address), pairsOf(seen.result ?? "")];
      expect(inAddress.study).toBe(seen.study);
      const named = Object.entries(seen.controls).filter(
        ([name]) => seen.phase !== "error" || name in VALUES,
      );
      for (const [name, value] of named)
        if (name in inAddress || seen.phase !== "error") expect(inAddress[name], name).toBe(value);
      expect(inAddress, `a result whose link is ${len} long`).toMatchObject(ofResult);
    }).toPass({ timeout: 10_000, intervals: [50] });
    expect(Boolean(seen.result)).toBe(["done", "stopped"].includes(seen.phase));
    if (seen.study === "state")
      return expect(seen.verdict).toBe(seen.file?.match(/entangled|separable/)?.[0]);

    const link = seen.address.slice(1);
    if (seen.phase === "done") {
      if (!finished.has(link)) finished.set(link, (await runInPage(tab, link)).tables);
      expect((await savedReport(tab)).tables).toEqual(finished.get(link));
    } else if (finished.has(link)) {
      expect(seen.phase, "only a second try may be unfinished").toBe("stopped");
    } else if (stopped.has(seen.address) && seen.phase !== "ready") {
      expect((await savedReport(tab)).complete).toBe(false);
    }
  }

  const edit = (name = pick(Object.keys(VALUES))) => setControl(tab, name, pick(VALUES[name]));
  const isCostly = () => seen.controls.circuits === "3000" && seen.phase !== "error";
  const visit = (link) => tab.evaluate((link) => (location.hash = link), link);
  const anywhere = {
    async reload() {
      const { address, controls, file, verdict } = seen;
      await tab.reload();
      await check();
      expect(seen).toMatchObject({ address, controls, file, verdict });
    },
    async back() {
      if (await tab.evaluate(() => navigation.canGoBack)) await tab.goBack();
    },
    async forward() {
      if (await tab.evaluate(() => navigation.canGoForward)) await tab.goForward();
    },
    "other tab": () => (tab = tabs.find((other) => other !== tab)).bringToFront(),
    "link in the other tab": () => open((tab = tabs.find((other) => other !== tab)), seen.address.slice(1)),
    "other study": () => visit(seen.study === "state" ? pick([START, ...finished.keys()]) : "study=state"),
  };
  const actions = {
    state: { ...anywhere, drop: (name = pick(Object.keys(MATRICES))) => drop(tab, name, MATRICES[name]) },
    entropy: {
      ...anywhere,
      edit,
      async "edit twice"() {
        await edit();
        await edit();
      },
      run: () => isCostly() && runToTheEnd(tab),
      async "run and stop"() {
        if (!isCostly() || stopped.has(seen.address)) return;
        stopped.add(seen.address);
        await runPartWay(tab);
        await stop(tab);
      },
      async "edit while running"() {
        if (!isCostly()) return;
        await tab.evaluate(() => (window.heldFrom = 0));
        await tab.locator(".run-bar button").click();
        await setControl(tab, "T", 9 - seen.controls.T);
        await tab.evaluate(() => (window.heldFrom = undefined));
      },
    },
  };

  for (const each of tabs) await open(each, START);
  await check();
  for (let step = 1; step <= STEPS; step++) {
    const [name, act] = pick(Object.entries(actions[seen.study]));
    await test.step(`${step}: ${name}`, async () => {
      await act();
      await check();
    });
  }

  expect([...finished.keys()].filter((link) => link.includes("circuits=3000")).length).toBeGreaterThan(0);
  for (const link of finished.keys()) {
    await open(tab, link);
    await check();
    expect(seen.phase).toBe("done");
  }
});
