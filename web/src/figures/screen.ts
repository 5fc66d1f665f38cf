// Canvases that show one frame after another. They are touched only once a frame is decoded.

import { el } from "../dom";
import type { Panel } from "../protocol";
import { grid } from "./panels";
import { Turnable } from "./turnable";

export class Screen {
  readonly element = el("div");
  private cells: { picture: HTMLCanvasElement; label: HTMLElement; view?: Turnable }[] = [];
  private shape = "";

  /** Takes the room that these panels need. */
  arrange(panels: Panel[], columns: number): void {
    const shape = String([
      columns,
      panels.map(({ width, height, world }) => [width, height, world]),
    ]);
    if (shape === this.shape) return;
    this.shape = shape;
    this.cells = panels.map(({ width, height, label }) => ({
      picture: el("canvas", { width, height, role: "img", ariaLabel: "A moving picture" }),
      label: el("div", "label", label),
    }));
    this.element.replaceChildren(grid(this.cells, panels, columns));
  }

  async draw(panels: Panel[], columns: number): Promise<void> {
    const images = await Promise.all(panels.map(decode));
    this.arrange(panels, columns);
    this.cells.forEach((cell, place) => {
      const [image, solid] = [images[place], panels[place]?.solid];
      cell.label.textContent = panels[place]?.label ?? "";
      if (solid) cell.view ??= new Turnable(cell.picture);
      const context = solid && cell.view?.show(solid) ? null : cell.picture.getContext("2d");
      if (image instanceof ImageData) context?.putImageData(image, 0, 0);
      else if (image) {
        // An export may hold a frame at less than its size.
        context?.drawImage(image, 0, 0, cell.picture.width, cell.picture.height);
        image.close();
      }
    });
  }
}

async function decode({ data, is_encoded, width }: Panel): Promise<ImageBitmap | ImageData> {
  if (is_encoded) return createImageBitmap(new Blob([data]));
  return new ImageData(new Uint8ClampedArray(data.buffer, data.byteOffset, data.length), width);
}
