// A plot. The server draws it as SVG, and the page gives it its colours.

import { el } from "../dom";
import type { Figure } from "../protocol";

export function plot({ svg, keys }: Extract<Figure, { kind: "plot" }>): HTMLElement {
  const chart = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const items = keys.map(([label, colour]) => label && el("li", `series-${colour}`, label));
  return el("div", "chart", chart, items.some(Boolean) && el("ul", "keys", ...items));
}
