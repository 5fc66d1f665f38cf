// The clip player. It starts on the first frame while the rest arrive, and rests when off screen.
// Frames stay compressed until they are due, and a canvas is touched only once its frame is decoded.

import { button, el, whenVisible } from "../dom";
import type { Figure, Panel } from "../protocol";
import { blob, grid } from "./panels";

/** How long the last frame stays before the clip starts again. */
const HOLD_SECONDS = 0.8;

export class Clip {
  readonly element: HTMLElement;
  private readonly frames: { step: number; panels: Panel[] }[] = [];
  private cells: { picture: HTMLCanvasElement; label: HTMLElement }[] = [];
  private stage: HTMLElement = el("div");
  private readonly toggle = button("", "Play or pause", () => this.setPlaying(!this.playing));
  private readonly scrubber = el("input", {
    type: "range",
    min: "0",
    value: "0",
    ariaLabel: "Frame",
  });
  private readonly counter = el("span", "counter");
  private readonly unwatch: () => void;
  /** In frames. It runs past the last one while that is held. */
  private position = 0;
  private drawn = -1;
  private drawing = false;
  private playing = false;
  private visible = false;
  private complete = false;
  private request: number | undefined;

  constructor(private readonly clip: Extract<Figure, { kind: "clip" }>) {
    this.scrubber.max = String(clip.frames - 1);
    this.scrubber.oninput = () => {
      this.setPlaying(false);
      this.position = Math.min(this.scrubber.valueAsNumber, this.frames.length - 1);
      void this.draw();
    };
    this.element = el(
      "div",
      "player",
      this.stage,
      el("div", "controls", this.toggle, this.scrubber, this.counter),
    );
    this.unwatch = whenVisible(this.element, (visible) => {
      this.visible = visible;
      this.restart();
    });
    this.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  add(step: number, panels: Panel[]): void {
    this.frames.push({ step, panels });
    if (this.frames.length > 1) return;
    this.arrange(panels);
    void this.draw();
  }

  /** No more frames will come, so it can loop. */
  finish(): void {
    this.complete = true;
  }

  dispose(): void {
    this.unwatch();
    this.setPlaying(false);
  }

  private setPlaying(playing: boolean): void {
    this.playing = playing;
    this.toggle.textContent = playing ? "Pause" : "Play";
    this.restart();
  }

  private restart(): void {
    if (this.request !== undefined) cancelAnimationFrame(this.request);
    let last: number | undefined;
    const tick = (now: number): void => {
      this.advance(Math.min(now - (last ?? now), 100) / 1000);
      last = now;
      this.request = requestAnimationFrame(tick);
    };
    this.request = this.playing && this.visible ? requestAnimationFrame(tick) : undefined;
  }

  private advance(seconds: number): void {
    const [rate, count] = [this.clip.frames / this.clip.seconds, this.frames.length];
    this.position += seconds * rate;
    if (!this.complete && count < this.clip.frames) this.position = Math.min(this.position, count);
    else if (this.position >= count + HOLD_SECONDS * rate) this.position = 0;
    void this.draw();
  }

  private async draw(): Promise<void> {
    const index = Math.min(Math.floor(this.position), this.frames.length - 1);
    const frame = this.frames[index];
    if (!frame || this.drawing || index === this.drawn) return;
    this.drawing = true;
    const bitmaps = await Promise.all(frame.panels.map((panel) => createImageBitmap(blob(panel))));
    if (this.cells.length !== bitmaps.length) this.arrange(frame.panels);
    this.cells.forEach(({ picture, label }, place) => {
      const bitmap = bitmaps[place];
      if (!bitmap) return;
      if (picture.width !== bitmap.width || picture.height !== bitmap.height)
        [picture.width, picture.height] = [bitmap.width, bitmap.height];
      picture.getContext("2d")?.drawImage(bitmap, 0, 0);
      bitmap.close();
      label.textContent = frame.panels[place]?.label ?? "";
    });
    [this.drawn, this.drawing] = [index, false];
    this.scrubber.valueAsNumber = index;
    this.scrubber.ariaValueText = this.counter.textContent = `step ${frame.step}`;
    this.element.dataset.frame = String(index);
    // The scrubber may have moved meanwhile.
    await this.draw();
  }

  private arrange(panels: Panel[]): void {
    this.cells = panels.map(({ width, height, label }) => ({
      picture: el("canvas", { width, height, role: "img", ariaLabel: "A moving picture" }),
      label: el("div", "label", label),
    }));
    const stage = grid(this.cells, panels, this.clip.columns);
    this.stage.replaceWith(stage);
    this.stage = stage;
  }
}
