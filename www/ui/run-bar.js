// Run and Stop, with the estimate, the progress and the outcome.

import { h } from "./dom.js";
import { expectedSeconds } from "./estimate.js";
import { isCheap } from "./session.js";
import { formatDuration } from "./text.js";

/** @import { Checkpoint, Progress, Summary } from "../engine/types.js" */

/** A run that ends sooner than this never shows Stop or its progress, which would only flicker. */
const QUIET_MS = 400;

const percent = (/** @type {number} */ share) => `${Math.floor(100 * share)}%`;

export class RunBar {
  #button = h("button", { class: "primary", hidden: true });
  /** Read aloud, so it changes only with the state. */
  #status = h("span", { role: "status" });
  #detail = h("span");
  #meter = h("progress", { "aria-label": "Progress", hidden: true });
  element = h(
    "div",
    { class: "run-bar" },
    this.#button,
    h("p", null, this.#status, " ", this.#detail),
    this.#meter,
  );
  #run;
  #stop;
  #started = 0;
  #expected = 0;
  #share = 0;
  #shareAtStart = 0;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #ticker;

  /** @param {() => void} run @param {() => void} stop @param {AbortSignal} signal */
  constructor(run, stop, signal) {
    this.#run = run;
    this.#stop = stop;
    signal.addEventListener("abort", () => clearInterval(this.#ticker));
  }

  /** @param {string} status @param {string} [action] The button's label. */
  say(status, action) {
    clearInterval(this.#ticker);
    this.#status.textContent = status;
    this.#detail.textContent = "";
    this.#meter.hidden = true;
    this.#button.hidden = !action;
    this.#button.textContent = action ?? "";
    this.#button.classList.toggle("primary", action === "Run" || action === "Resume");
    this.#button.onclick = action === "Stop" ? this.#stop : this.#run;
  }

  /** @param {Summary} summary @param {Checkpoint} [checkpoint] */
  ready(summary, checkpoint) {
    const share = shareDone(summary, checkpoint);
    const time = `about ${formatDuration(Math.max(1, expectedSeconds(summary) * (1 - share)))}`;
    if (checkpoint) this.say(`${percent(share)} is done. The rest takes ${time}.`, "Resume");
    else this.say(`This takes ${time} on this machine.`, "Run");
  }

  /** @param {Summary} summary @param {Checkpoint} [checkpoint] */
  start(summary, checkpoint) {
    this.#started = performance.now();
    this.#share = this.#shareAtStart = shareDone(summary, checkpoint);
    this.#expected = expectedSeconds(summary) * (1 - this.#share);
    const reveal = () => {
      this.say(checkpoint ? "Resumed." : "Running.", "Stop");
      this.#ticker = setInterval(() => this.#tick(), QUIET_MS);
      this.#tick();
    };
    if (!isCheap(summary) || this.#button.matches(":focus")) return reveal();
    this.say("");
    this.#ticker = setTimeout(reveal, QUIET_MS);
  }

  /** @param {Progress} progress */
  advance({ done, total }) {
    this.#share = done / total;
  }

  /** @param {boolean} offersRun @param {boolean} isComplete A saved result may not be. */
  done(offersRun, isComplete) {
    const saved = isComplete ? "A saved result." : "A saved result, of a run that had not finished.";
    const seconds = (performance.now() - this.#started) / 1000;
    this.say(
      this.#started ? `Done in ${formatDuration(seconds)}.` : saved,
      offersRun || !isComplete ? "Run again" : undefined,
    );
    this.#started = 0;
  }

  /** @param {boolean} canResume */
  stopped(canResume) {
    const shown = this.#share > 0 ? " The results are of the part that is done." : "";
    this.say(`Stopped at ${percent(this.#share)}.${shown}`, canResume ? "Resume" : "Run");
    this.#started = 0;
  }

  /** Forgets the run in hand. */
  reset() {
    clearInterval(this.#ticker);
    this.#started = 0;
  }

  #tick() {
    const elapsed = (performance.now() - this.#started) / 1000;
    const gained = this.#share - this.#shareAtStart;
    const isMeasured = gained > 0 && elapsed > Math.min(5, 0.1 * this.#expected);
    const left = isMeasured ? (elapsed * (1 - this.#share)) / gained : this.#expected - elapsed;
    const parts = [this.#share > 0 ? `${percent(this.#share)} done` : `${Math.round(elapsed)} s so far`];
    if (left >= 1) parts.push(`about ${formatDuration(left)} left`);
    this.#detail.textContent = `${parts.join(", ")}.`;
    this.#meter.hidden = false;
    if (this.#share > 0) this.#meter.value = this.#share;
    else this.#meter.removeAttribute("value");
  }
}

/** @param {Summary} summary @param {Checkpoint} [checkpoint] */
function shareDone({ units }, checkpoint) {
  return checkpoint ? (checkpoint.next - checkpoint.missing.length) / units : 0;
}
