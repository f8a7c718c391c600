// Long stretches of use, shared by the tests and the benchmarks.

/**
 * Moves the sliders in turn, at uneven intervals, and returns the settings they ended on. It throws if the
 * page ever calls a result done that is not of the sliders' present values.
 */
export function moveSliders(page, moves) {
  return page.evaluate(async (moves) => {
    const experiment = document.querySelector(".experiment");
    const slider = (name) => experiment.querySelector(`[data-setting="${name}"] [type="range"]`);
    const values = () => Object.fromEntries(["p", "L", "T"].map((name) => [name, slider(name).value]));
    for (let move = 0; move < moves; move++) {
      const input = slider(["p", "L", "T"][move % 3]);
      input.value = Number(input.min) + ((move * 7) % 11) * Number(input.step);
      input.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise((resolve) => setTimeout(resolve, move % 25 === 0 ? 120 : move % 8));
      const shown = new URLSearchParams(experiment.dataset.link);
      const isCurrent = Object.entries(values()).every(([name, value]) =>
        shown.get(name).split(",").includes(value),
      );
      if (experiment.dataset.state === "done" && !isCurrent)
        throw new Error(`Stale after move ${move}: ${shown}`);
    }
    return values();
  }, moves);
}

export const LONG_TRAINING = "study=entropy&L=8&T=4&p=0.3&circuits=10000&decoder=cnn&shots=200&device=cpu";

/** Starts the training on show, and stops it once a network has reported. Returns the milliseconds that Stop took. */
export function startAndStop(page) {
  return page.evaluate(async () => {
    const experiment = document.querySelector(".experiment");
    const button = experiment.querySelector(".run-bar button");
    const until = async (isMet) => {
      while (!isMet()) await new Promise((resolve) => setTimeout(resolve, 2));
    };
    const [events, inHand] = [window.watch.events, window.watch.units];
    button.click();
    await until(() => window.watch.events > events && button.textContent === "Stop");
    const started = performance.now();
    button.click();
    await until(() => experiment.dataset.state === "stopped" && inHand.size === 0);
    return performance.now() - started;
  });
}

/** Keeps count, in `window.watch`, of live workers, the units that they are running, and their events. */
export function watchWorkers(page) {
  return page.addInitScript(() => {
    const watch = (window.watch = { workers: new Set(), units: new Set(), events: 0 });
    window.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        watch.workers.add(this);
        this.addEventListener("message", ({ data }) =>
          data.event ? watch.events++ : watch.units.delete(this),
        );
      }
      postMessage(request) {
        if (request.name === "runUnit") watch.units.add(this);
        super.postMessage(request);
      }
      terminate() {
        watch.workers.delete(this);
        watch.units.delete(this);
        super.terminate();
      }
    };
  });
}

/** What the page's own thread holds, after a garbage collection. */
export async function holdings(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("HeapProfiler.collectGarbage");
  const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
  const { usedSize } = await devtools.send("Runtime.getHeapUsage");
  await devtools.detach();
  return { nodes, listeners: jsEventListeners, bytes: usedSize };
}
