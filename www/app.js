// The page's shell: it shows the screen that the address names.

import { compiled } from "./engine/bundles.js";
import { warmUp } from "./engine/pool.js";
import { describe } from "./lab.js";
import { arrive, offerToExperiment, onNavigate } from "./ui/address.js";
import { h } from "./ui/dom.js";
import { readRoute } from "./ui/route.js";
import { heading, notice } from "./ui/screen.js";
import { SCREENS, completeMenu } from "./ui/screens.js";
import { connectThemeButton } from "./ui/theme.js";

const IDLE_MS = 3000;

// The script is added by boot.js, so it may start before the document ends.
if (document.readyState === "loading") {
  await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
}

const find = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));
const [stage, menu] = [find("#screen"), find(".masthead nav")];

let visit = new AbortController();
let arrivals = 0;

/** Ends the screen on show, and gives the next one an empty element. @param {string} screen */
function clearStage(screen) {
  const root = h("div", { class: `screen screen-${screen}` });
  stage.replaceChildren(root);
  for (const link of menu.querySelectorAll("a")) {
    link.ariaCurrent = link.dataset.screen === screen ? "page" : null;
  }
  if (arrivals > 1 && stage.dataset.screen !== screen) {
    find("main").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  stage.dataset.screen = screen;
  return root;
}

/** @param {any} error */
function showProblem(error) {
  const isCut = error.kind === "link-length";
  const isLink = isCut || error.kind === "refused";
  const action = isCut
    ? h("button", { onclick: () => show(true) }, "Run it as it stands")
    : !isLink && h("button", { onclick: () => location.reload() }, "Reload");
  clearStage("problem").append(
    heading(isLink ? "Something is wrong with this link" : "This screen did not load"),
    notice(error.message, "error"),
    h("p", { class: "row" }, action, h("a", { href: "#screen=home" }, "Go to the home screen")),
  );
}

/** @param {boolean} asItStands Lets a link of the wrong length pass. */
async function show(asItStands = false) {
  const turn = ++arrivals;
  stage.ariaBusy = "true";
  const next = new AbortController();
  const leave = () => {
    visit.abort();
    visit = next;
  };
  // The screen reports an engine that does not arrive.
  compiled("core").then(
    () => completeMenu(menu),
    () => {},
  );
  try {
    const route = await readRoute(next.signal, asItStands);
    const { title, load } = SCREENS[route.screen];
    const { mount } = await load();
    if (turn !== arrivals) return;
    arrive();
    if (offerToExperiment(route)) return;
    leave();
    document.title =
      route.screen === "home" ? "entlab: how machines learn entanglement" : `${title} · entlab`;
    document.body.classList.toggle("embedded", "embed" in route.page && route.page.embed !== "0");
    await mount(clearStage(route.screen), route);
  } catch (error) {
    if (turn !== arrivals) return;
    leave();
    showProblem(error);
  } finally {
    if (turn === arrivals) stage.ariaBusy = "false";
  }
}

/** Starts once the first result is drawn, or soon on a screen that has none. */
async function saveForOffline() {
  await new Promise((resolve) => {
    stage.addEventListener("drawn", resolve, { once: true });
    setTimeout(resolve, IDLE_MS);
  });
  const { showOfflineStatus } = await import("./offline/status.js");
  await showOfflineStatus(find("#offline"));
}

find("#skip").onclick = () => find("main").focus();
connectThemeButton(find("#theme"));
// Starts the engine while the screen's scripts are on their way. The screen reports any failure.
describe().catch(() => {});
warmUp();
onNavigate(show);
await show();
saveForOffline().catch(() => {});
