// Run and Stop, with the estimate, the progress and the outcome.

import { h } from "./dom.js";
import { expectedSeconds, isCheap } from "./estimate.js";
import { studyNamed } from "./studies.js";
import { formatDuration } from "./text.js";

/** @import { Work } from "./state.js" */

/** A run that ends sooner than this never shows Stop or its progress, which would only flicker. */
const QUIET_MS = 400;

const percent = (share = 0) => `${Math.floor(100 * share)}%`;

/** What Run would take: the rest, or without a checkpoint, the whole. @param {Work} work */
function secondsToGo({ summary, checkpoint, share = 0 }) {
  return summary ? expectedSeconds(summary) * (checkpoint ? 1 - share : 1) : 0;
}

const timeToGo = (/** @type {Work} */ work) => `about ${formatDuration(Math.max(1, secondsToGo(work)))}`;

export class RunBar {
  #button = h("button", { class: "primary", hidden: true });
  /** Read aloud, so it changes only with the phase. */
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
  /** @type {Work | undefined} */
  #work;
  #isAuto;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #ticker;

  /** @param {{ run(): unknown, stop(): void }} experiment @param {boolean} isAuto Whether cheap runs start by themselves. @param {AbortSignal} signal */
  constructor(experiment, isAuto, signal) {
    this.#isAuto = isAuto;
    this.#button.onclick = ({ detail: clicks }) => {
      // The second click of a double one would meet the opposite action.
      if (clicks > 1) return;
      if (this.#work?.phase === "running") experiment.stop();
      else experiment.run();
    };
    signal.addEventListener("abort", () => clearInterval(this.#ticker));
  }

  /** @param {Work} work @param {string} refusal What to say if it was refused. */
  show(work, refusal) {
    const { phase, inputs, error, share, checkpoint } = work;
    const isNews = phase !== this.#work?.phase || inputs !== this.#work.inputs;
    this.#work = work;
    if (!isNews) return;
    clearInterval(this.#ticker);
    if (phase === "empty") this.#say("");
    if (phase === "ready") this.#say(`This takes ${timeToGo(work)} on this machine.`, "Run");
    if (phase === "running") this.#follow(work);
    if (phase === "done") this.#finish(work);
    if (phase === "stopped") {
      const shown = share ? " The results are of the part that is done." : "";
      const rest = checkpoint ? ` The rest takes ${timeToGo(work)}.` : "";
      this.#say(`Stopped at ${percent(share)}.${shown}${rest}`, checkpoint ? "Resume" : "Run");
    }
    if (error?.kind === "refused") this.#say(refusal);
    else if (error) this.#say("The run failed.", "Run again");
  }

  /** @param {string} status @param {string} [action] The button's label. */
  #say(status, action) {
    this.#status.textContent = status;
    this.#detail.textContent = "";
    this.#meter.hidden = true;
    this.#button.hidden = !action;
    this.#button.textContent = action ?? "";
    this.#button.classList.toggle("primary", action === "Run" || action === "Resume");
  }

  /** @param {Work} work */
  #finish({ inputs: { study, opened }, summary, seconds }) {
    const saved = `A saved result${opened?.report.complete === false ? ", of a run that had not finished" : ""}.`;
    const isRoutine = this.#isAuto && summary && isCheap(summary) && seconds !== undefined;
    const lacksFiles = opened && studyNamed(study)?.needsData;
    const status = seconds === undefined ? saved : `Done in ${formatDuration(seconds)}.`;
    this.#say(status, isRoutine || lacksFiles ? undefined : "Run again");
  }

  /** @param {Work} work As the run starts. */
  #follow(work) {
    const started = performance.now();
    const tick = () => this.#tick(work, (performance.now() - started) / 1000);
    const reveal = () => {
      this.#say(work.checkpoint ? "Resumed." : "Running.", "Stop");
      this.#ticker = setInterval(tick, QUIET_MS);
      tick();
    };
    if (!work.summary || !isCheap(work.summary) || this.#button.matches(":focus")) return reveal();
    this.#say("");
    this.#ticker = setTimeout(reveal, QUIET_MS);
  }

  /** @param {Work} atStart @param {number} elapsed Seconds. */
  #tick(atStart, elapsed) {
    const [share, expected] = [this.#work?.share ?? 0, secondsToGo(atStart)];
    const gained = share - (atStart.share ?? 0);
    const isMeasured = gained > 0 && elapsed > Math.min(5, 0.1 * expected);
    const left = isMeasured ? (elapsed * (1 - share)) / gained : expected - elapsed;
    const parts = [share > 0 ? `${percent(share)} done` : `${Math.round(elapsed)} s so far`];
    if (left >= 1) parts.push(`about ${formatDuration(left)} left`);
    this.#detail.textContent = `${parts.join(", ")}.`;
    this.#meter.hidden = false;
    if (share > 0) this.#meter.value = share;
    else this.#meter.removeAttribute("value");
  }
}
