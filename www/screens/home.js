// The opening screen: one circuit beside the entropy of many, both following the sliders.

import { OPENING_SEED } from "../circuit/model.js";
import { circuitView } from "../circuit/view.js";
import { figures, run } from "../lab.js";
import { asText, writeLink } from "../engine/links.js";
import { hrefOf } from "../ui/address.js";
import { isLocked, locksOf, ratesUpTo, widthsUpTo } from "../ui/controls.js";
import { h, useStyles } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { heading, notice } from "../ui/screen.js";
import { leadTo } from "../ui/screens.js";
import { isCurrent, pairsOf, workOf } from "../ui/state.js";
import { Store } from "../ui/store.js";
import { rich } from "../ui/text.js";

/** @import { Report, Summary } from "../engine/types.js" */
/** @import { Figure } from "../ui/figure.js" */

await useStyles("home");

const MOST = { L: 24, T: 48 };
const SLIDERS = { p: ratesUpTo(0.5), L: widthsUpTo(MOST.L), T: { min: 2, max: MOST.T, step: 1 } };

/** One rate deep in each phase, to set the user's curve against. */
const LANDMARKS = [
  { p: 0.05, colour: 2 },
  { p: 0.4, colour: 1 },
];

/** The settings that the one circuit shares with the ensemble. */
const SHARED = ["L", "T", "p", "layout", "start", "gates", "readout", "depolarize"];

/** @param {Report} report */
const captionOf = ({ settings }) =>
  "A shot is one run of the circuit, with its own random outcomes. Once R is purified, the ringed outcomes " +
  "together tell which way it points, unless noise spoils them. " +
  (settings.gates === "ising"
    ? "This chain has no gates: measuring XX joins qubits to R's cluster, and measuring Z takes them out."
    : "The light cone is all that the gates have linked to R so far.");

const TOUR = [
  ["circuit", "Circuit", "Step through one circuit, and find the measurements that give the reference away."],
  ["entropy", "Entropy", "Train a decoder on outcomes alone, with ideal, fully random or noisy gates."],
  ["entanglement", "Entanglement", "Watch the chain's own entanglement grow with its length, or stay flat."],
  [
    "learning",
    "Learning",
    "Count the shots that a neural network needs, and see a simple parity need far fewer.",
  ],
  [
    "critical",
    "Critical point",
    "Find the measurement rate at which the leak starts to win, to three digits.",
  ],
  [
    "observables",
    "Observables",
    "Let a network choose what to measure, to tell if two qubits are entangled.",
  ],
  ["data", "Your data", "Bring shots, scaling tables or a two-qubit state from your own experiment."],
];

/** @type {{ settings: string, series: Promise<Figure[]> } | undefined} */
let landmarks;

/** The exact curves at the landmarks' rates. None where a link asks for more than the sliders can. @param {Report | Summary} experiment */
async function landmarkSeries({ settings: { L, T, p, layout, start, gates } }) {
  if (gates !== "clifford" || Array.isArray(p) || !(L <= MOST.L && T <= MOST.T)) return [];
  const rates = LANDMARKS.map(({ p }) => p);
  const settings = writeLink({
    study: "entropy",
    decoder: "none",
    circuits: 1000,
    L,
    T,
    p: rates,
    layout,
    start,
  });
  const compute = async () => {
    const [{ series }] = await figures(await run(settings));
    return LANDMARKS.map(({ p, colour }, index) => ({
      ...series[index],
      colour,
      style: "dashed",
      label: `p = ${p}`,
    }));
  };
  const doWithout = () => {
    landmarks = undefined;
    return [];
  };
  if (landmarks?.settings !== settings) landmarks = { settings, series: compute().catch(doWithout) };
  return landmarks.series;
}

/** @param {Figure[]} all @param {Report} report */
async function entropyFigure([entropy], report) {
  const title = `${report.settings.circuits === 1 ? "One circuit" : "Many circuits"}: the entropy of R`;
  return [{ ...entropy, title, series: [...entropy.series, ...(await landmarkSeries(report))] }];
}

function tour() {
  const stop = (/** @type {string[]} */ [screen, title, promise]) =>
    h(
      "a",
      { class: "card", href: `#screen=${screen}`, "data-screen": screen },
      h("h2", null, title),
      h("p", null, rich(promise)),
    );
  return h("nav", { class: "tour", "aria-label": "Where to go next" }, TOUR.map(stop));
}

/**
 * The card of the one circuit, which has a store of its own and follows the ensemble's settings.
 * @param {AbortSignal} signal
 * @param {(() => void) | undefined} onNewCircuit
 */
function oneCircuit(signal, onNewCircuit) {
  const view = circuitView({ compact: true, signal, onNewCircuit });
  const problem = h("div", { class: "slot" });
  const caption = h("p", { class: "caption" });
  const element = h(
    "section",
    { class: "card apart" },
    h("h2", null, "One circuit, shot by shot"),
    problem,
    view.element,
    caption,
  );
  /** @type {ConstructorParameters<typeof Store>[1]} */
  const show = (state, before) => {
    const { phase, error } = workOf(state);
    const isBusy = phase === "planning" || phase === "running";
    element.ariaBusy = String(isBusy);
    if (state.result && state.result !== before.result) {
      view.element.hidden = false;
      view.show(state.result.report);
      caption.textContent = captionOf(state.result.report);
      element.dataset.link = state.result.report.link;
    }
    if (isBusy) return;
    view.element.hidden = !isCurrent(state);
    const reason = error?.message ?? "A circuit of this size takes a while. The Circuit screen can run it.";
    problem.replaceChildren(view.element.hidden ? notice(reason) : "");
  };
  /** @type {Store | undefined} */
  let store;
  signal.addEventListener("abort", () => leadTo("circuit"));

  /** @param {Summary} ensemble */
  function follow({ settings }) {
    const shared = Object.fromEntries(SHARED.map((name) => [name, [settings[name]].flat()[0]]));
    const chosen = asText({ ...shared, seed: (settings.seed % 1e15) + OPENING_SEED - 1 });
    leadTo("circuit", hrefOf(pairsOf({ study: "circuit", chosen })));
    const inputs = { study: "circuit", chosen: { ...chosen, shots: "8" } };
    element.ariaBusy = "true";
    element.classList.remove("outdated");
    if (store) store.ask(inputs);
    else store = new Store(inputs, show, signal);
  }
  return { element, follow };
}

/** @param {HTMLElement} root @param {import("../ui/route.js").Route} route */
export function mount(root, route) {
  const reseed = () => experiment.set({ seed: (Number(experiment.values.seed) || 0) + 1 });
  const circuit = oneCircuit(route.signal, isLocked(locksOf(route), "seed") ? undefined : reseed);
  const experiment = new Experiment({
    study: "entropy",
    route,
    settings: { p: 0.16 },
    main: ["p", "L", "T"],
    sliders: SLIDERS,
    more: false,
    presets: false,
    layout: "top",
    figures: entropyFigure,
    onPlan(summary) {
      // Started now, they are ready when the first curve is.
      void landmarkSeries(summary);
      circuit.follow(summary);
    },
    onError: () => circuit.element.classList.add("outdated"),
  });
  experiment.above.append(circuit.element);
  root.append(
    heading(
      "Can measurements give away a qubit that they never touch?",
      "A reference qubit, R, is entangled with a chain of qubits. The circuit hides its state, and measurements leak it. " +
        "Move the sliders to see which wins.",
    ),
    experiment.element,
    tour(),
  );
}
