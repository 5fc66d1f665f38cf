// The clip player. It starts on the first frame while the rest arrive, and rests when off screen.
// Frames stay compressed until they are due.

import { button, el, whenVisible } from "../dom";
import type { Figure, Panel } from "../protocol";
import { Screen } from "./screen";

/** How long the last frame stays before the clip starts again. */
const HOLD_SECONDS = 0.8;

export class Clip {
  readonly element: HTMLElement;
  private readonly frames: { step: number; panels: Panel[] }[] = [];
  private readonly screen = new Screen();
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
      this.screen.element,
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
    this.screen.arrange(panels, this.clip.columns);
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
    await this.screen.draw(frame.panels, this.clip.columns);
    [this.drawn, this.drawing] = [index, false];
    this.scrubber.valueAsNumber = index;
    this.scrubber.ariaValueText = this.counter.textContent = `step ${frame.step}`;
    this.element.dataset.frame = String(index);
    // The scrubber may have moved meanwhile.
    await this.draw();
  }
}
