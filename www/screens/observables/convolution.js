// The paper's idea, stride by stride: two convolutions of ρ leave tr(ρ·A⊗B).

import { h } from "../../ui/dom.js";
import { rich } from "../../ui/text.js";
import { complexTerms, fixed, matrixTable } from "./matrix.js";

/** @import { Complex, Matrix } from "./matrix.js" */
/** @typedef {{ layers: Matrix[], kernels: Matrix[], trace: number }} Convolutions ρ and each layer's output, and the kernel between each and the next. */

/** Where the kernel stands at each step. */
const STRIDES = [
  { layer: 0, down: 0, across: 0 },
  { layer: 0, down: 0, across: 1 },
  { layer: 0, down: 1, across: 0 },
  { layer: 0, down: 1, across: 1 },
  { layer: 1, down: 0, across: 0 },
];
const LAYERS = ["state ρ", "first output", "tr(ρ·A⊗B)"];
const KERNELS = ["kernel Bᵀ", "kernel Aᵀ"];

/** @param {Complex} entry */
function inProduct(entry) {
  const text = complexTerms(entry).join("");
  return /[−+]/.test(text) ? `(${text})` : text;
}

/** @param {(index: number) => void} onObservable */
export function convolutionCard(onObservable) {
  let step = 0;
  /** @type {Convolutions | undefined} */
  let shown;

  const choice = h(
    "select",
    { onchange: () => onObservable(choice.selectedIndex) },
    h("option", null, "Z⊗Z"),
  );
  const picture = h("div", { class: "strides" });
  const story = h("p", { role: "status" });
  const sum = h("p", { class: "sum" });
  const move = (/** @type {number} */ by) => () => {
    step = (step + by + STRIDES.length) % STRIDES.length;
    draw();
  };
  const element = h(
    "section",
    { class: "card stack convolution", "aria-label": "The convolution" },
    h(
      "header",
      null,
      h("h2", null, "A convolution is a measurement"),
      h("label", { class: "small" }, "Observable ", choice),
    ),
    picture,
    h(
      "div",
      { class: "row" },
      h("button", { onclick: move(-1) }, "Back"),
      h("button", { class: "primary", onclick: move(1) }, "Next stride"),
      story,
    ),
    sum,
    h(
      "p",
      { class: "caption" },
      rich(
        "The kernel covers a block, multiplies entry by entry, adds, and moves on by its own width. The first " +
          "layer traces out qubit B and the second qubit A, so a kernel that is trained is an observable that is learned.",
      ),
    ),
  );

  function draw() {
    if (!shown) return;
    const { layers, kernels, trace } = shown;
    const { layer, down, across } = STRIDES[step];
    const size = kernels[layer].length;
    /** @param {number} index @returns {Parameters<typeof matrixTable>[2]} */
    const stateIn = (index) => (row, column) => {
      if (index === layer)
        return Math.floor(row / size) === down && Math.floor(column / size) === across ? "lit" : undefined;
      const made = STRIDES.findIndex(
        (at) => at.layer === index - 1 && at.down === row && at.across === column,
      );
      return made > step ? "unknown" : made === step ? "lit" : undefined;
    };
    const named = (/** @type {Parameters<typeof matrixTable>} */ ...table) =>
      h("div", { class: "named" }, matrixTable(...table), h("span", { "aria-hidden": true }, table[1]));
    const passes = kernels.map((kernel, index) =>
      h(
        "div",
        { class: "pass" },
        h("span", { class: "operator" }, "∗"),
        named(kernel, KERNELS[index], () => (index === layer ? "lit" : undefined)),
        h("span", { class: "operator" }, "→"),
        named(layers[index + 1], LAYERS[index + 1], stateIn(index + 1)),
      ),
    );
    picture.replaceChildren(named(layers[0], LAYERS[0], stateIn(0)), ...passes);

    const products = kernels[layer].flatMap((weights, row) =>
      weights.map((weight, column) => {
        const entry = layers[layer][down * size + row][across * size + column];
        return `${inProduct(entry)}\u00a0×\u00a0${inProduct(weight)}`;
      }),
    );
    const result = complexTerms(layers[layer + 1][down][across]).join("");
    const isLast = step === STRIDES.length - 1;
    sum.replaceChildren(
      `${products.join(" + ")} = `,
      h("strong", null, result),
      isLast ? `. The trace, taken directly, is ${fixed(trace)}.` : "",
    );
    const sentence = `Stride ${step + 1} of ${STRIDES.length}: layer ${layer + 1}, on qubit ${layer ? "A" : "B"}.`;
    if (story.textContent !== sentence) story.textContent = sentence;
  }

  return {
    element,
    /** @param {string[]} names */
    offer: (names) => choice.replaceChildren(...names.map((name) => h("option", null, name))),
    /** @param {Convolutions} convolutions */
    show(convolutions) {
      shown = convolutions;
      draw();
    },
  };
}
