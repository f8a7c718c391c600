// Long runs that take no time, and end where a test wants on any machine.

import { button, expect, settled } from "./helpers.js";

/**
 * In every tab, makes runs of 1000 circuits or more look costly. `window.units` lists the units handed out. Those from
 * `window.heldFrom` on wait for Stop, and the one before them for long enough that a checkpoint is due.
 */
export function pretendCostly(context) {
  return context.addInitScript(() => {
    window.units = [];
    window.Worker = class extends Worker {
      #held;
      constructor(...args) {
        super(...args);
        this.addEventListener("message", ({ data: { result } }) => {
          if (result?.units && result.settings.circuits >= 1000) result.seconds = 1000;
        });
      }
      postMessage(request) {
        if (request.stop) this.#release();
        const unit = request.name === "runUnit" ? request.args[0] : undefined;
        if (unit !== undefined) window.units.push(unit);
        if (!(unit >= window.heldFrom - 1)) return super.postMessage(request);
        this.#held = request;
        if (unit < window.heldFrom) setTimeout(() => this.#release(), 1100);
      }
      #release() {
        if (this.#held) super.postMessage(this.#held);
        this.#held = undefined;
      }
    };
  });
}

export const startButton = (page) => page.locator(".run-bar").getByRole("button", { name: /^(Run|Resume)/ });

export async function runToTheEnd(page) {
  await page.evaluate(() => (window.heldFrom = undefined));
  await startButton(page).click();
  await expect(page.locator(".run-bar")).toContainText("Done in");
  await settled(page);
}

/** Starts a fresh run, and holds it once it has kept a checkpoint of its first unit. */
export async function runPartWay(page) {
  await page.evaluate(() => (window.heldFrom = 1));
  await startButton(page).click();
  const isKept = async () => {
    const { keys, read } = await import("/www/ui/storage.js");
    const link = document.querySelector(".experiment").dataset.link;
    const key = (await keys("unfinished/")).find((key) => key.includes(link));
    const { isRunning } = JSON.parse((await read(key ?? "")) ?? "{}");
    return isRunning;
  };
  await expect.poll(() => page.evaluate(isKept), { intervals: [100] }).toBe(true);
}

export async function stop(page) {
  await button(page, "Stop").click();
  await expect(page.locator(".run-bar")).toContainText("Stopped at");
  await page.evaluate(() => (window.heldFrom = undefined));
  await settled(page);
}
