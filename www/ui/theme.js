// Light or dark: the system's choice, until the user makes one.

import { save } from "./storage.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event("change"));
system.addEventListener("change", announce);

export function isDark() {
  const { theme } = document.documentElement.dataset;
  return theme ? theme === "dark" : system.matches;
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
    const theme = isDark() ? "light" : "dark";
    document.documentElement.dataset.theme = theme;
    save("theme", theme);
    announce();
  };
}
