// Play, pause and step through a circuit's time.

import { h } from "../ui/dom.js";

/** A whole circuit plays in about this long, within the limits on one step. */
const PLAY_MS = 9000;
const STEP_MS = { least: 40, most: 700 };

/**
 * @param {(step: number) => void} onStep
 * @param {AbortSignal} [signal]
 * @param {number} first The step that it starts from.
 */
export function player(onStep, signal, first = 0) {
  let timer = 0;
  const play = h(
    "button",
    { class: "primary circuit-play", onclick: () => (timer ? pause() : start()) },
    "Play",
  );
  const next = h("button", { onclick: () => jump(current() < depth() ? current() + 1 : first) }, "Step");
  const scrubber = h("input", {
    type: "range",
    min: first,
    step: 1,
    "aria-label": "Step shown",
    oninput: () => jump(current()),
  });
  const clock = h("span", { class: "circuit-clock" });
  const current = () => scrubber.valueAsNumber;
  const depth = () => Number(scrubber.max);

  function pause() {
    clearInterval(timer);
    timer = 0;
    play.textContent = "Play";
  }

  /** @param {number} step */
  function jump(step) {
    pause();
    onStep(step);
  }

  function start() {
    const interval = Math.max(STEP_MS.least, Math.min(STEP_MS.most, PLAY_MS / depth()));
    const stride = Math.max(1, Math.round((depth() * interval) / PLAY_MS));
    play.textContent = "Pause";
    timer = setInterval(() => {
      const step = Math.min(current() + stride, depth());
      if (step === depth()) pause();
      onStep(step);
    }, interval);
    if (current() === depth()) onStep(first);
  }

  signal?.addEventListener("abort", pause);
  return {
    controls: [play, next, h("span", { class: "circuit-scrubber" }, scrubber, clock)],
    jump,
    pause,
    isPlaying: () => timer !== 0,
    /** @param {number} step @param {number} last */
    show(step, last) {
      scrubber.max = String(last);
      scrubber.value = String(step);
      clock.textContent = `t = ${step}`;
    },
  };
}
