// Every study through the page, the JavaScript API and the command line, beside the lab's own time estimate.

import { commandLine, timeRun } from "./lab.js";

/** For each study: settings at classroom size, the same with ten times the circuits, and some unlike any preset. */
const CASES = {
  circuit: ["", "circuits=10", "L=200&T=150&p=0.07&start=scrambled&decoder=parity"],
  entropy: [
    "",
    "circuits=10000",
    "L=50,90&T=37&p=0.12,0.27&window=cone&circuits=700",
    "L=10&T=7&p=0.22&readout=0.02&circuits=60",
    "gates=haar&L=12&T=14&p=0.23&decoder=none&circuits=150",
    "gates=haar&L=6&T=5&p=0.2&circuits=8&shots=1500&device=cpu",
    "L=10&T=2&p=0.4&circuits=6&decoder=cnn&shots=300&device=cpu",
  ],
  complexity: ["", "circuits=200", "L=46&p=0.21&tp=3,7,9&window=full&circuits=60"],
  learnability: ["", "circuits=3000", "L=22&T=17&p=0.24&start=scrambled&circuits=900"],
  transfer: ["", "circuits=2000", "L=70&T=7&p=0.35&LB=6,10,18&circuits=1300"],
  critical: ["", "circuits=10000", "protocol=rate&L=16,48,80&reading=2&circuits=1500"],
  observables: ["device=cpu", "family=general&kernels=2&paths=7&device=cpu"],
};

/**
 * The seconds from opening a link, and pressing Run if it asks, to the finished figures.
 * @param {import("./lab.js").Page} page
 * @param {string} settings
 */
async function throughPage(page, settings) {
  const inState = (/** @type {string} */ state) => page.locator(`.experiment[data-state="${state}"]`).first();
  const address = new URL(`index.html#${settings}`, page.url()).href;
  const started = performance.now();
  await page.goto(address);
  await inState("ready").or(inState("done")).waitFor({ timeout: 0 });
  if (await inState("ready").count()) await page.getByRole("button", { name: "Run", exact: true }).click();
  await inState("done").waitFor({ timeout: 0 });
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
  return (performance.now() - started) / 1000;
}

/**
 * @param {() => Promise<import("./lab.js").Page>} fresh
 */
export async function benchStudies(fresh) {
  const script = await fresh();
  // The first run of each bundle also fetches and compiles it.
  await timeRun(script, "study=entropy");
  await timeRun(script, "study=entropy&decoder=mlp&T=2&circuits=1&shots=50&device=cpu");
  const rows = [];
  for (const [study, cases] of Object.entries(CASES)) {
    for (const settings of cases.map((own) => [`study=${study}`, own].filter(Boolean).join("&"))) {
      const { seconds, estimate } = await timeRun(script, settings);
      const page = await fresh();
      const shown = await throughPage(page, settings).finally(() => page.close());
      rows.push({
        work: `\`${settings}\``,
        "lab.js, one worker (s)": seconds,
        "estimate (s)": estimate,
        "page, from opening (s)": shown,
        "command line (s)": commandLine(settings),
      });
    }
  }
  return rows;
}
