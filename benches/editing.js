// Times an edit on each screen, from the click until the changed circuit and all that follows from it are painted.

import { pointAt } from "../tests/browser/diagram.js";
import { median, settle } from "./page.js";

const SIZE = "L=32&T=64&p=0.16";
const EDITS = 21;

/** @type {Record<string, string>} The element of each screen that is given the link of what it has drawn. */
const DRAWN = { circuit: ".experiment", entanglement: ".entanglement" };

/** @param {import("./lab.js").Page} page @param {string} selector @param {number[]} point */
function timeClick(page, selector, [clientX, clientY]) {
  return page.evaluate(
    async ({ selector, clientX, clientY }) => {
      const drawn = new Promise((resolve) =>
        new MutationObserver(resolve).observe(document.querySelector(selector), {
          attributeFilter: ["data-link"],
        }),
      );
      const started = performance.now();
      document.querySelector(".circuit-diagram").dispatchEvent(new MouseEvent("click", { clientX, clientY }));
      await drawn;
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      return performance.now() - started;
    },
    { selector, clientX, clientY },
  );
}

/** @param {import("@playwright/test").Browser} browser @param {string} baseURL @returns {Promise<import("./lab.js").Row[]>} */
export async function benchEditing(browser, baseURL) {
  const rows = [];
  for (const [study, selector] of Object.entries(DRAWN)) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(`${baseURL}index.html#study=${study}&${SIZE}`);
    await page.waitForLoadState("networkidle");
    await settle(page);
    if (study === "entanglement") await page.getByRole("button", { name: "Edit the circuit" }).click();
    const times = [];
    for (let edit = 0; edit < EDITS; edit++) {
      const point = await pointAt(page, { t: 64 - edit, qubit: 10 + (edit % 12) });
      times.push(await timeClick(page, selector, point));
      await settle(page);
    }
    await page.close();
    const work = `Edit to redraw on ${study}, L = 32 and T = 64`;
    rows.push(
      { work: `${work}, median of ${EDITS}`, lab: median(times), unit: "ms", limit: 50 },
      { work: `${work}, slowest`, lab: Math.max(...times), unit: "ms", limit: 50 },
    );
  }
  return rows;
}
