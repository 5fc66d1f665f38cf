// Labelled pictures in a grid, scaled by the browser.

import { el } from "../dom";
import type { Panel } from "../protocol";

/** Past this width a picture is being shrunk, and hard pixel edges would alias. */
const CRISP_WIDTH = 720;

export interface Cell {
  picture: HTMLElement;
  label: HTMLElement;
}

export function grid(cells: Cell[], panels: Panel[], columns: number): HTMLElement {
  const element = el(
    "div",
    "panels",
    ...cells.map(({ picture, label }) => el("div", "panel", picture, label)),
  );
  panels.forEach(({ world: [across, down] }, panel) => {
    Object.assign(cells[panel]?.picture.dataset ?? {}, { panel, across, down });
  });
  element.style.setProperty("--columns", String(columns));
  element.style.setProperty(
    "--aspect",
    String(Math.max(...panels.map(({ width, height }) => width / height))),
  );
  element.classList.toggle(
    "crisp",
    panels.every(({ width }) => width * columns <= CRISP_WIDTH),
  );
  return element;
}

export function stills(panels: Panel[], columns: number): HTMLElement {
  const cells = panels.map((panel): Cell => {
    const { width, height, label } = panel;
    // A data URL has nothing to revoke, and can still be saved or copied.
    const src = `data:image/png;base64,${btoa(Array.from(panel.data, (byte) => String.fromCharCode(byte)).join(""))}`;
    const picture = el("img", {
      src,
      width,
      height,
      alt: label || `A picture of ${width} × ${height} cells`,
      decoding: "sync",
      draggable: false,
    });
    return { picture, label: el("div", "label", label) };
  });
  return grid(cells, panels, columns);
}
