// The picture of a live loop. The server sends a frame only when earlier ones have been shown, so
// one that is off screen costs nothing to draw or to send.

import { el, fill, whenVisible } from "../dom";
import type { Event } from "../protocol";
import { draw, scales } from "./figure";
import { Screen } from "./screen";

export type LiveFrame = Extract<Event, { type: "live" }>;

export class Live {
  readonly element = el("div", "player");
  readonly legend = el("span", "scales");
  readonly dispose: () => void;
  private readonly screen = new Screen();
  private waiting: LiveFrame | undefined;
  private drawing = false;
  private visible = true;

  constructor(private readonly shown: (number: number) => void) {
    this.dispose = whenVisible(this.element, (visible) => {
      this.visible = visible;
      void this.drawLatest();
    });
  }

  add(frame: LiveFrame): void {
    this.waiting = frame;
    void this.drawLatest();
  }

  private async drawLatest(): Promise<void> {
    const frame = this.waiting;
    // The first is drawn even off screen, so that the picture takes its room.
    if (!frame || this.drawing || (!this.visible && this.element.dataset.frame)) return;
    [this.waiting, this.drawing] = [undefined, true];
    const { figure, legend, number } = frame;
    if (figure.kind === "plot" || figure.kind === "table") fill(this.element, [draw(figure)]);
    else if (figure.kind === "image" || figure.kind === "montage") {
      const [panels, columns] =
        figure.kind === "image" ? [[figure.panel], 1] : [figure.panels, figure.columns];
      this.screen.arrange(panels, columns);
      if (!this.screen.element.parentNode) fill(this.element, [this.screen.element]);
      await this.screen.draw(panels, columns);
    }
    fill(this.legend, scales(legend));
    this.element.dataset.frame = String(number);
    // A hidden tab gets no animation frames.
    if (document.hidden) await new Promise(requestAnimationFrame);
    this.shown(number);
    this.drawing = false;
    await this.drawLatest();
  }
}
