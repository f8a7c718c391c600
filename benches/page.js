// Times the page as a user meets it.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import {
  LONG_TRAINING,
  holdings,
  moveSliders,
  startAndStop,
  watchWorkers,
} from "../tests/browser/gestures.js";

const BUSY = '[aria-busy="true"], .experiment:is([data-state="planning"], [data-state="running"])';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Opens a link with an empty cache, and notes when the first curve is painted and how long tasks take. */
async function visit(browser, baseURL, link, measure) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await watchWorkers(page);
  await page.addInitScript(() => {
    window.painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    /** Resolves to the time at which a curve has next been painted. */
    window.nextCurve = () =>
      new Promise((resolve) => {
        const observer = new MutationObserver(async (changes) => {
          if (!changes.some(({ target }) => target.className === "picture")) return;
          observer.disconnect();
          window.fetched ??= performance.getEntriesByType("resource").map(({ name }) => name);
          await window.painted();
          resolve(performance.now());
        });
        observer.observe(document, { childList: true, subtree: true });
      });
    window.firstCurve = window.nextCurve();
    // Browsers report only tasks over 50 ms. The gaps in a quick timer show shorter ones too.
    let last = performance.now();
    window.longestGap = 0;
    setInterval(() => {
      window.longestGap = Math.max(window.longestGap, performance.now() - last);
      last = performance.now();
    }, 4);
  });
  await page.goto(`${baseURL}index.html#${link}`);
  await settle(page);
  return measure(page).finally(() => page.close());
}

export function settle(page) {
  return page.waitForFunction((busy) => !document.querySelector(busy), BUSY, { polling: 100 });
}

async function opening(page) {
  const [time, fetched] = await page.evaluate(async () => [await window.firstCurve, window.fetched]);
  // The workers' own requests are not in the page's list.
  const paths = [
    ...fetched.map((url) => new URL(url).pathname),
    "/index.html",
    "/www/engine/worker.js",
    "/www/pkg/core/entlab.js",
  ];
  const sizes = [...new Set(paths)].map((path) => gzipSync(readFileSync(`.${path}`)).length);
  return { time, kilobytes: sizes.reduce((sum, size) => sum + size) / 1000 };
}

/** Moves each slider a few times from rest, and times each move until its curve is painted. */
async function redraws(page) {
  await page.waitForLoadState("networkidle");
  await page.evaluate(() => (window.longestGap = 0));
  const times = [];
  for (const name of "pLTpLTpLTpLTpLT") {
    const move = async (name) => {
      const slider = document.querySelector(`[data-setting="${name}"] [type="range"]`);
      const [started, curve] = [performance.now(), window.nextCurve()];
      slider.stepUp();
      slider.dispatchEvent(new Event("input"));
      return (await curve) - started;
    };
    times.push(await page.evaluate(move, name));
    await settle(page);
  }
  await moveSliders(page, 100);
  return { times, block: await page.evaluate(() => window.longestGap) };
}

/** Moves each slider of the Entanglement screen there and back, and times each move until its circuits are painted. */
async function circuitRedraws(page) {
  await page.waitForLoadState("networkidle");
  const times = [];
  for (const [index, name] of [..."pLTpLTpLTpLTpLTpLT"].entries()) {
    const move = async ([name, notches]) => {
      const slider = document.querySelector(`[data-setting="${name}"] [type="range"]`);
      const started = performance.now();
      const drawn = new Promise((resolve) =>
        new MutationObserver(resolve).observe(document.querySelector(".entanglement"), {
          attributeFilter: ["data-link"],
        }),
      );
      slider.stepUp(notches);
      slider.dispatchEvent(new Event("input"));
      await drawn;
      await window.painted();
      return performance.now() - started;
    };
    times.push(await page.evaluate(move, [name, index % 6 < 3 ? -1 : 1]));
    await settle(page);
  }
  return times;
}

/** The megabytes of the page's heap and of every worker's WASM memory. */
async function megabytes(page) {
  const memory = async (bundle) =>
    (await (await import(`/www/pkg/${bundle}/entlab.js`)).default()).memory.buffer.byteLength;
  let bytes = (await holdings(page)).bytes;
  for (const worker of page.workers()) {
    const loaded = await worker.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .map(({ name }) => name)
        .join(),
    );
    for (const bundle of ["core", "studies", "neural"])
      if (loaded.includes(`/${bundle}/`)) bytes += await worker.evaluate(memory, bundle);
  }
  return bytes / 1e6;
}

async function growth(page, warmUp, work) {
  await warmUp();
  await settle(page);
  const before = await megabytes(page);
  await work();
  await settle(page);
  return (await megabytes(page)) - before;
}

/** @returns {Promise<import("./lab.js").Row[]>} */
export async function benchPage(browser, baseURL) {
  const openings = [];
  for (let round = 0; round < 5; round++) openings.push(await visit(browser, baseURL, "", opening));
  const rows = [
    {
      work: "First curve, median of 5",
      lab: median(openings.map(({ time }) => time)),
      unit: "ms",
      limit: 1000,
    },
    { work: "Fetched before it, gzipped", lab: openings[0].kilobytes, unit: "KB", limit: 500 },
  ];
  for (const screen of ["home", "entropy"]) {
    const { times, block } = await visit(browser, baseURL, `screen=${screen}`, redraws);
    rows.push(
      { work: `Slider to redraw on ${screen}, median of 15`, lab: median(times), unit: "ms", limit: 100 },
      { work: `Slider to redraw on ${screen}, slowest`, lab: Math.max(...times), unit: "ms", limit: 100 },
      { work: `Longest block of the page's thread on ${screen}`, lab: block, unit: "ms", limit: 50 },
    );
  }
  for (const [rates, what] of [
    ["0.16", "one circuit"],
    ["0.08,0.16,0.3", "it at three rates"],
  ]) {
    const times = await visit(browser, baseURL, `study=entanglement&L=128&p=${rates}`, circuitRedraws);
    const work = `Slider to redraw ${what}, L = 128 and T = 512`;
    rows.push(
      { work: `${work}, median of 18`, lab: median(times), unit: "ms", limit: 100 },
      { work: `${work}, slowest`, lab: Math.max(...times), unit: "ms", limit: 100 },
    );
  }
  const afterMoves = await visit(browser, baseURL, "", (page) =>
    growth(
      page,
      () => moveSliders(page, 100),
      () => moveSliders(page, 500),
    ),
  );
  const stops = [];
  const afterTrainings = await visit(browser, baseURL, LONG_TRAINING, (page) => {
    const train = async (rounds) => {
      for (let round = 0; round < rounds; round++) stops.push(await startAndStop(page));
    };
    return growth(
      page,
      () => train(4),
      () => train(20),
    );
  });
  return [
    ...rows,
    {
      work: "Stop a training, until workers idle, slowest of 24",
      lab: Math.max(...stops),
      unit: "ms",
      limit: 200,
    },
    { work: "Memory growth over 500 slider moves", lab: afterMoves, unit: "MB", limit: 5 },
    { work: "Memory growth over 20 stopped trainings", lab: afterTrainings, unit: "MB", limit: 5 },
  ];
}
