// A canvas that shows its picture until someone reaches for it. Without WebGL, it stays so.

import { chunk } from "../chunk";
import type { Solid } from "../protocol";

const loadOrbit = chunk("orbit.js", () => import("./orbit"));

export class Turnable {
  private solid: Solid | undefined;
  private redraw: ((solid: Solid) => void) | undefined;

  constructor(canvas: HTMLCanvasElement) {
    canvas.title = "Drag, or use the arrow keys, to turn it. Ctrl and the wheel zoom.";
    canvas.tabIndex = 0;
    canvas.classList.add("solid");
    canvas.onpointerenter = canvas.onfocus = async (): Promise<void> => {
      canvas.onpointerenter = canvas.onfocus = null;
      const { orbit } = await loadOrbit();
      this.redraw = this.solid && orbit(canvas, this.solid);
    };
  }

  /** Says whether it has drawn the shape. If not, the picture is to be drawn. */
  show(solid: Solid): boolean {
    this.solid = solid;
    this.redraw?.(solid);
    return this.redraw !== undefined;
  }
}
