// Light or dark: the system's choice, until the user makes one.

import { unlessBlocked } from "./storage.js";

const { dataset } = document.documentElement;
const changes = new EventTarget();
/** In localStorage, which boot.js can read before the first paint. */
const KEY = "entlab:theme";

/** @param {boolean} dark */
function setDark(dark) {
  dataset.theme = dark ? "dark" : "light";
  changes.dispatchEvent(new Event("change"));
}

export function isDark() {
  return dataset.theme === "dark";
}

/** @param {() => void} listener @param {AbortSignal} [signal] */
export function onTheme(listener, signal) {
  changes.addEventListener("change", listener, { signal });
}

/** @param {HTMLElement} button */
export function connectThemeButton(button) {
  const showState = () => (button.ariaPressed = String(isDark()));
  showState();
  onTheme(showState);
  button.onclick = () => {
    setDark(!isDark());
    unlessBlocked(() => localStorage.setItem(KEY, JSON.stringify(dataset.theme)));
  };
  matchMedia("(prefers-color-scheme: dark)").onchange = ({ matches }) =>
    unlessBlocked(() => localStorage.getItem(KEY)) ?? setDark(matches);
}
