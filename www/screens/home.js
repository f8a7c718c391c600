// The opening screen: one circuit beside the entropy of many, both following the sliders.

import { OPENING_SEED } from "../circuit/model.js";
import { circuitView } from "../circuit/view.js";
import { figures, run } from "../lab.js";
import { isLocked, locksOf } from "../ui/controls.js";
import { h, useStyles } from "../ui/dom.js";
import { Experiment } from "../ui/experiment.js";
import { heading, notice } from "../ui/screen.js";
import { Session } from "../ui/session.js";
import { rich } from "../ui/text.js";

/** @import { Report, Summary } from "../engine/types.js" */
/** @import { Figure } from "../ui/figure.js" */

await useStyles("home");

const SLIDERS = {
  p: { min: 0, max: 0.5, step: 0.01 },
  L: { min: 4, max: 24, step: 2 },
  T: { min: 2, max: 48, step: 1 },
};

/** One rate deep in each phase, to set the user's curve against. */
const LANDMARKS = [
  { p: 0.05, colour: 2 },
  { p: 0.4, colour: 1 },
];

/** The settings that the one circuit shares with the ensemble. */
const SHARED = ["L", "T", "p", "start", "gates", "readout", "depolarize"];

const CIRCUIT_CAPTION =
  "A shot is one run of the circuit, with its own random outcomes. Once R is purified, the ringed outcomes " +
  "together tell which way it points. The light cone is all that the gates have linked to R so far.";

const TOUR = [
  ["circuit", "Circuit", "Step through one circuit, and find the measurements that give the reference away."],
  ["entropy", "Entropy", "Train a decoder on outcomes alone, with ideal, fully random or noisy gates."],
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
async function landmarkSeries({ settings: { L, T, p, start, gates } }) {
  if (gates !== "clifford" || Array.isArray(p) || !(L <= SLIDERS.L.max && T <= SLIDERS.T.max)) return [];
  const rates = LANDMARKS.map(({ p }) => p);
  const settings = `study=entropy&decoder=none&circuits=1000&L=${L}&T=${T}&p=${rates}&start=${start}`;
  const compute = async () => {
    const [{ series }] = await figures(await run(settings));
    return LANDMARKS.map(({ p, colour }, index) => ({
      ...series[index],
      colour,
      style: "dashed",
      label: `p = ${p}`,
    }));
  };
  if (landmarks?.settings !== settings) landmarks = { settings, series: compute().catch(() => []) };
  return landmarks.series;
}

/** @param {Figure[]} all @param {Report} report */
async function entropyFigure([entropy], report) {
  const title = `${report.settings.circuits === 1 ? "One circuit" : "Many circuits"}: the entropy of R`;
  return [{ ...entropy, title, series: [...entropy.series, ...(await landmarkSeries(report))] }];
}

function tour() {
  const stop = (/** @type {string[]} */ [screen, title, promise]) =>
    h("a", { class: "card", href: `#screen=${screen}` }, h("h2", null, title), h("p", null, rich(promise)));
  return h("nav", { class: "tour", "aria-label": "Where to go next" }, TOUR.map(stop));
}

/** @param {HTMLElement} root @param {import("../ui/address.js").Route} route */
export function mount(root, route) {
  const { signal } = route;
  const reseed = () => experiment.set({ seed: seed + 1 });
  const onNewCircuit = isLocked(locksOf(route), "seed") ? undefined : reseed;
  const view = circuitView({ compact: true, signal, onNewCircuit });
  const problem = h("div", { class: "slot" });
  const card = h(
    "section",
    { class: "card" },
    h("h2", null, "One circuit, shot by shot"),
    problem,
    view.element,
    h("p", { class: "caption" }, CIRCUIT_CAPTION),
  );
  let seed = 0;

  /** @param {string} [reason] Why there is no circuit to show. */
  const finish = (reason) => {
    problem.replaceChildren(...(reason ? [notice(reason)] : []));
    view.element.hidden = Boolean(reason);
    card.ariaBusy = "false";
  };
  const circuit = new Session(
    {
      onReport: (report) => {
        view.element.hidden = false;
        view.show(report);
        card.dataset.link = report.link;
      },
      onEnd: () => finish(),
      onReady: () => finish("A circuit of this size takes a while. The Circuit screen can run it."),
      onError: (error) => finish(error.message),
    },
    signal,
  );
  const followEnsemble = (/** @type {Summary} */ summary) => {
    const { settings } = summary;
    // Started now, they are ready when the first curve is.
    void landmarkSeries(summary);
    seed = settings.seed;
    card.ariaBusy = "true";
    const shared = SHARED.map((name) => `${name}=${[settings[name]].flat()[0]}`);
    circuit.request({
      settings: `study=circuit&shots=8&seed=${(seed % 1e15) + OPENING_SEED - 1}&${shared.join("&")}`,
    });
  };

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
    onPlan: followEnsemble,
  });
  experiment.above.append(card);
  root.append(
    heading(
      "Can measurements give away a qubit that they never touch?",
      "A reference qubit, R, is entangled with a ring of qubits. Gates hide its state, and measurements leak it. " +
        "Move the sliders to see which wins.",
    ),
    experiment.element,
    tour(),
  );
}
