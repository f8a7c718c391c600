// One circuit's entanglement as a figure: with Play, its data as a table, and a download.

import { clamp } from "../circuit/frame.js";
import { player } from "../circuit/player.js";
import { coalesced, download, h, useStyles, zoom } from "../ui/dom.js";
import { disclosure } from "../ui/disclosure.js";
import { notice } from "../ui/screen.js";
import { dataTable } from "../ui/table.js";
import { rich } from "../ui/text.js";
import { onTheme } from "../ui/theme.js";
import { sceneOf } from "./circuits.js";
import { Drawing, standaloneCanvas } from "./drawing.js";
import { editingPanel } from "./editing.js";
import { captionOf, rowsOf, summaryOf, titleOf } from "./words.js";

/** @import { Scene } from "./circuits.js" */

await Promise.all(["circuit", "entanglement"].map(useStyles));

/** The drawing's height in pixels, while the circuit's diagram shares the screen. */
const BESIDE_DIAGRAM = 320;

/**
 * @typedef {object} Options
 * @property {AbortSignal} signal
 * @property {number} [step] To open on. By default the last.
 * @property {(step: number | undefined) => void} [onStep] Told of the step on show, which is undefined for the last.
 * @property {() => void} [onNewCircuit] Adds a button for it.
 */

/** @param {Options} options */
export function entanglementCard({ signal, step = Infinity, onStep, onNewCircuit }) {
  let link = "";
  /** @type {Scene | undefined} */
  let scene;
  /** @type {Drawing | undefined} */
  let drawing;

  const transport = player(
    (next) => {
      const depth = scene?.circuits[0].depth ?? next;
      transport.show(next, depth);
      // The last step stays the last when T grows.
      step = next < depth ? next : Infinity;
      void refresh();
    },
    signal,
    1,
  );
  const editing = editingPanel(transport.jump, signal, () => paint());
  const title = h("h2", null, "One circuit");
  const canvas = h("canvas", { role: "img", "aria-label": "The circuit's entanglement" });
  const words = h("p", { class: "visually-hidden entanglement-words" });
  const caption = h("p", { class: "caption" });
  const problem = h("div", { class: "slot" });
  const table = h("div");
  const tools = h(
    "div",
    { class: "figure-tools" },
    disclosure("Table", table, fillTable),
    h("button", { class: "quiet", "aria-label": "Download PNG", onclick: save }, "PNG"),
  );
  const newCircuit = onNewCircuit && h("button", { onclick: onNewCircuit }, "New circuit");
  const controls = h("div", { class: "circuit-transport" }, transport.controls, editing.button, newCircuit);
  const picture = h("div", null, canvas);
  const views = h("div", { class: "entanglement-views" }, picture, editing.element);
  const body = h("div", { class: "entanglement-body" }, views, controls, words, table, caption);
  const element = h(
    "section",
    { class: "card entanglement", "aria-label": "One circuit" },
    h("header", { class: "circuit-header" }, title, tools),
    problem,
    body,
  );

  function fillTable() {
    if (table.hidden || !scene) return table.replaceChildren();
    table.replaceChildren(dataTable(rowsOf(scene), { caption: `Entropy in bits, after step ${scene.step}` }));
  }

  function save() {
    if (scene) standaloneCanvas(scene).toBlob((blob) => blob && download("entanglement.png", blob));
  }

  const widthInHand = () => Math.floor(picture.clientWidth / zoom());

  function paint() {
    const width = widthInHand();
    if (!scene || width === 0) return;
    // Low enough to keep Play in view on a small projector.
    const height = Math.round(clamp(Math.min(innerHeight / zoom() - 360, 0.6 * width), 340, 560));
    drawing = new Drawing(scene, { width, height: editing.element.hidden ? height : BESIDE_DIAGRAM });
    drawing.paint(canvas, devicePixelRatio * zoom());
  }

  /** @param {Scene | undefined} next @param {Error} [error] Why there is none. */
  function show(next, error) {
    const isNew = next?.link !== scene?.link;
    scene = next;
    body.hidden = tools.hidden = !scene;
    problem.replaceChildren(error ? notice(error.message) : "");
    title.textContent = scene ? titleOf(scene) : "One circuit";
    element.dataset.link = scene?.link ?? "";
    if (!scene) return transport.pause();
    const { depth } = scene.circuits[0];
    if (isNew) caption.replaceChildren(...rich(captionOf(scene)));
    if (step >= depth && link === scene.link) step = Infinity;
    transport.show(Math.min(step, depth), depth);
    onStep?.(step === Infinity ? undefined : step);
    views.classList.toggle("single", scene.circuits.length === 1);
    editing.show(scene);
    paint();
    fillTable();
    // A screen reader could not keep up with playing.
    words.ariaLive = transport.isPlaying() ? "off" : "polite";
    words.textContent = summaryOf(scene);
  }

  const refresh = coalesced(element, () =>
    sceneOf(link, step, scene).then(
      (next) => void (signal.aborted || show(next)),
      (error) => show(undefined, error),
    ),
  );

  canvas.onclick = ({ offsetX, offsetY }) => {
    const place = drawing?.placeAt(offsetX / zoom(), offsetY / zoom());
    if (place?.step) transport.jump(place.step);
    if (place) editing.goTo(place);
  };
  // The canvas's height follows its width, so painting at once would resize what is being observed.
  const resizes = new ResizeObserver(() =>
    requestAnimationFrame(() => drawing?.width !== widthInHand() && paint()),
  );
  resizes.observe(picture);
  signal.addEventListener("abort", () => resizes.disconnect());
  // Going full screen may change the height alone.
  addEventListener("resize", paint, { signal });
  onTheme(paint, signal);

  /** @param {string} settings A link of the entanglement study, with every default filled in. */
  function follow(settings) {
    link = settings;
    return refresh();
  }
  const { stage, attach } = editing;
  return {
    element,
    follow,
    stage,
    attach,
    show: (/** @type {{ link: string }} */ report) => follow(report.link),
  };
}
