// Labelled pictures in a grid, scaled by the browser.

import { el } from "../dom";
import type { Panel, Solid } from "../protocol";
import { type Download, links } from "./links";
import { Turnable } from "./turnable";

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
  panels.forEach(({ world: [across, down], width }, panel) => {
    element.children[panel]?.classList.toggle("crisp", width * columns <= CRISP_WIDTH);
    Object.assign(cells[panel]?.picture.dataset ?? {}, { panel, across, down });
  });
  element.style.setProperty("--columns", String(columns));
  element.style.setProperty(
    "--aspect",
    String(Math.max(...panels.map(({ width, height }) => width / height))),
  );
  return element;
}

export function stills(panels: Panel[], columns: number, download?: Download): HTMLElement {
  const cells = panels.map((panel, place): Cell => {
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
    const which = panels.length > 1 ? `-${place + 1}` : "";
    const kinds = panel.saved ? [panel.saved.extension] : panel.solid ? ["stl", "obj"] : [];
    const named = download && { ...download, name: download.name + which };
    return {
      picture: panel.solid ? turnable(picture, panel.solid) : picture,
      label: el("div", "label", label, links("sources", named, kinds, place)),
    };
  });
  return grid(cells, panels, columns);
}

function turnable(picture: HTMLImageElement, solid: Solid): HTMLElement {
  const { width, height, alt } = picture;
  const canvas = el("canvas", { width, height, role: "img", ariaLabel: alt });
  const view = new Turnable(canvas);
  picture.onload = () => view.show(solid) || canvas.getContext("2d")?.drawImage(picture, 0, 0);
  return canvas;
}
