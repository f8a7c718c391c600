// One state, set with sliders: the network's estimate beside the exact verdict, and the convolutions that measure it.

import { callEngine } from "../../engine/pool.js";
import { describe } from "../../lab.js";
import { coalesced, h, uniqueId } from "../../ui/dom.js";
import { FigureCard } from "../../ui/figure.js";
import { notice } from "../../ui/screen.js";
import { slider } from "../../ui/slider.js";
import { rich } from "../../ui/text.js";
import { convolutionCard } from "./convolution.js";
import { fixed } from "./matrix.js";

/** @import { Row } from "../../engine/types.js" */

/** @returns {Promise<[string, string][]>} Each family's name and label. */
async function families() {
  const named = (/** @type {Row[]} */ list, /** @type {string} */ name) =>
    list.find((item) => item.name === name);
  return named(named((await describe()).studies, "observables")?.settings, "family")?.words;
}

/** @param {string} judge @param {boolean | undefined} isEntangled @param {string} detail */
function verdict(judge, isEntangled, detail) {
  const word = isEntangled === undefined ? "none" : isEntangled ? "entangled" : "separable";
  return h(
    "div",
    { class: "verdict", "data-verdict": word },
    h("dt", null, judge),
    h("dd", null, h("strong", null, word === "none" ? "–" : word), h("span", null, detail)),
  );
}

/** @param {Row} said By the network. @param {boolean} isEntangled */
function mark({ entangled, probability }, isEntangled) {
  if (entangled === undefined) return "No answer outside its family.";
  return `${entangled === isEntangled ? "Right" : "Wrong"}. Its output is ${fixed(probability, 3)}.`;
}

/** @param {AbortSignal} signal */
export function probe(signal) {
  /** @type {{ family?: string, values: number[], observable: number }} */
  const request = { values: [], observable: 0 };
  /** @type {{ name: string, json: string } | undefined} */
  let network;
  let slidersFamily = "";

  const family = h("select", { id: uniqueId(), onchange: () => setFamily(family.value) });
  const formula = h("p", { class: "help" });
  const sliders = h("div", { class: "stack" });
  const verdicts = h("dl", { class: "verdicts" });
  const warning = h("div", { class: "slot small" });
  const figure = new FigureCard(signal, { bare: true, aspect: innerWidth < 600 ? 0.75 : 0.3 });
  const convolution = convolutionCard((index) => {
    request.observable = index;
    void update();
  });
  const element = h(
    "div",
    { class: "probe" },
    h(
      "section",
      { class: "card stack probe-state", "aria-label": "The state to try" },
      h("h2", null, "Try a state"),
      h("div", { class: "control" }, h("label", { for: family.id }, "Family"), family, formula),
      sliders,
    ),
    h("section", { class: "card stack", "aria-label": "Verdicts" }, verdicts, warning, figure.element),
    convolution.element,
  );
  const update = coalesced(element, () => ask().catch((error) => warn(error.message, "error")));

  /** @param {string | undefined} text @param {"warning" | "error"} kind */
  function warn(text, kind) {
    const present = warning.firstElementChild;
    if (text && present?.classList.contains(kind)) present.textContent = text;
    else warning.replaceChildren(...(text ? [notice(text, kind)] : []));
  }

  /** @param {string} name */
  function setFamily(name) {
    if (name !== slidersFamily) request.values = [];
    request.family = name;
    void update();
  }

  /** @param {Row} answer */
  function buildSliders(answer) {
    family.value = slidersFamily = answer.family;
    formula.replaceChildren(...rich(answer.formula));
    const build = (/** @type {any} */ span, /** @type {number} */ index) =>
      slider({
        ...span,
        onInput(value) {
          request.values[index] = value;
          void update();
        },
      }).element;
    sliders.replaceChildren(...answer.sliders.map(build));
  }

  async function ask() {
    if (family.length === 0)
      family.append(...(await families()).map(([value, label]) => h("option", { value }, label)));
    const judge = network;
    const answer = await callEngine("probeState", [JSON.stringify(request), judge?.json], {
      bundle: "neural",
    });
    if (answer.family !== slidersFamily) buildSliders(answer);
    const { entangled, eigenvalue, network: said } = answer;
    verdicts.replaceChildren(
      verdict("Exact", entangled, `The partial transpose's least eigenvalue is ${fixed(eigenvalue, 4)}.`),
      judge
        ? verdict(`Estimate of ${judge.name}`, said.entangled, mark(said, entangled))
        : verdict("Network", undefined, "Press Run above, or open a saved network."),
    );
    warn(said?.unfamiliar, "warning");
    convolution.show(answer);
    await figure.show(answer.figure);
  }

  void update();
  return {
    element,
    /** @param {import("./card.js").Network} next */
    use({ name, model, products }) {
      network = { name, json: JSON.stringify(model) };
      request.observable = 0;
      convolution.offer(products);
      setFamily(model.family);
    },
  };
}
