// Light or dark. It follows the system until the reader chooses.

import { button } from "./dom";

const KEY = "orbium:theme";
const root = document.documentElement;

export function restoreTheme(): void {
  root.style.colorScheme = localStorage.getItem(KEY) ?? "";
}

export function themeButton(): HTMLButtonElement {
  const toggle = button("◐", "Switch between light and dark", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
    localStorage.setItem(KEY, next === system ? "" : next);
    restoreTheme();
  });
  toggle.ariaLabel = toggle.title;
  return toggle;
}
