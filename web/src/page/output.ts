// A box's events as elements. The last run's stay, dimmed, until the new run's take their places.

import { button, el, withCode } from "../dom";
import { Clip } from "../figures/clip";
import { figure, scales } from "../figures/figure";
import type { Download } from "../figures/links";
import { Live, type LiveFrame } from "../figures/live";
import { formatSeconds, formatValue } from "../format";
import type { Event, Fault, Place, Status, Value } from "../protocol";
import { Inputs } from "./inputs";

/** What an output needs of its box. */
export interface Owner {
  set(name: string, value: Value): void;
  shown(run: number, number: number): void;
  download(figure: number): Download | undefined;
  label(place: Place): string;
  reveal(place: Place): void;
}

interface Item {
  element: HTMLElement;
  dispose?(): void;
}

export class Output {
  readonly element = el("div", "output");
  readonly inputs = new Inputs(this.element, (name, value) => this.owner.set(name, value));
  readonly measures = new Map<string, Value>();
  fault: Fault | undefined;
  progress: Extract<Event, { type: "progress" }> | undefined;
  seconds = 0;
  cached = false;
  finished = false;
  fps = 0;
  device = "";
  private run = 0;
  private received = 0;
  private failed = false;
  private items: Item[] = [];
  /** Last first, so that the next to be replaced is at the end. */
  private old: Item[] = [];
  private figures = 0;
  private clip: { player: Clip; unshown: HTMLElement | undefined } | undefined;
  private live: Live | undefined;
  /** The rows that a live loop may measure again. */
  private readonly rows = new Map<string, HTMLElement>();
  private lastPrint: HTMLElement | undefined;
  private tail: HTMLElement | undefined;
  private relabelError: (() => void) | undefined;

  constructor(private readonly owner: Owner) {}

  get outcome(): string {
    return this.fault ? "error" : this.failed ? "failed" : "ok";
  }

  /** After a reconnection the events start again from 0, and those already shown are passed over. */
  update(run: number, status: Status, from: number, events: Event[]): void {
    if (run !== this.run) this.begin(run);
    events.forEach((event, index) => {
      if (event.type === "tail") this.showTail(event.omitted, event.lines);
      else if (event.type === "progress")
        this.progress = event.done < event.total ? event : undefined;
      else if (event.type === "live") this.showLive(event);
      else if (from + index === this.received) {
        this.received += 1;
        this.show(event);
      }
    });
    this.element.ariaBusy = String(status === "queued" || status === "running");
    this.element.classList.toggle("waiting", status === "queued");
    this.finished = status === "done" || status === "stopped";
    if (!this.finished) return;
    this.progress = undefined;
    this.clip?.player.finish();
    discard(this.old.splice(0));
    if (status === "done" && !this.fault) this.inputs.settle();
  }

  /** The box has moved in the file. */
  relabel(): void {
    this.relabelError?.();
  }

  dispose(): void {
    discard([...this.items, ...this.old]);
  }

  private begin(run: number): void {
    this.clip?.player.finish();
    this.old.push(...this.items.splice(0).reverse());
    for (const item of this.old) item.element.classList.add("old");
    [this.run, this.received, this.figures, this.failed] = [run, 0, 0, false];
    [this.fps, this.device] = [0, ""];
    this.inputs.begin();
    this.rows.clear();
    this.fault = this.live = this.clip = this.lastPrint = this.tail = this.relabelError = undefined;
    this.progress = undefined;
    this.measures.clear();
  }

  private show(event: Event): void {
    switch (event.type) {
      case "print":
        this.lastPrint = el("pre", "print", event.text || " ");
        this.add({ element: this.lastPrint });
        break;
      case "measure":
      case "timing":
        this.showReading(event, false);
        break;
      case "input":
        this.inputs.add(event.name, event.control, event.value);
        break;
      case "device":
        this.device = event.name;
        break;
      case "check":
        this.failed ||= !event.holds;
        this.add({ element: check(event.claim, event.holds) });
        break;
      case "figure":
        this.showFigure(event);
        break;
      case "frame":
        this.clip?.player.add(event.step, event.panels);
        this.showClip();
        break;
      case "error":
        this.showError(event);
        break;
      case "done":
        [this.seconds, this.cached] = [event.seconds, event.cached];
        break;
    }
  }

  private showReading(event: Extract<Event, { type: "measure" | "timing" }>, again: boolean): void {
    const [name, text, exact] =
      event.type === "measure"
        ? [event.name, formatValue(event.value), event.value]
        : [event.label, formatSeconds(event.seconds), null];
    const [key, element] = [`${event.type} ${name}`, row(event.type, name, text, exact)];
    if (event.type === "measure") this.measures.set(name, exact);
    if (again) this.rows.get(key)?.replaceChildren(...element.children);
    else {
      this.rows.set(key, element);
      this.add({ element });
    }
  }

  private showLive(frame: LiveFrame): void {
    this.fps = frame.fps;
    this.live?.add(frame);
    for (const reading of frame.readings)
      if (reading.type === "measure" || reading.type === "timing") this.showReading(reading, true);
    // A loop does not finish, but by its second frame it has said all that it will.
    if (frame.number < 2) return;
    discard(this.old.splice(0));
    this.inputs.settle();
  }

  private showFigure({
    figure: content,
    caption,
    legend,
  }: Extract<Event, { type: "figure" }>): void {
    const download = this.owner.download(this.figures++);
    if (content.kind === "live") {
      const run = this.run;
      this.live = new Live((number) => this.owner.shown(run, number));
      const { element, legend, dispose } = this.live;
      this.add({ element: figure(content, caption, [legend], download, element), dispose });
      return;
    }
    if (content.kind !== "clip") {
      this.add({ element: figure(content, caption, scales(legend), download) });
      return;
    }
    this.clip?.player.finish();
    const player = new Clip(content);
    this.clip = {
      player,
      unshown: figure(content, caption, scales(legend), download, player.element),
    };
  }

  /** A clip has no size until its first frame. */
  private showClip(): void {
    const clip = this.clip;
    if (clip?.unshown) this.add({ element: clip.unshown, dispose: () => clip.player.dispose() });
    if (clip) clip.unshown = undefined;
  }

  private showError(fault: Fault): void {
    const { at, message, hint } = fault;
    const place = button("", "Go to the line", () => this.owner.reveal(at));
    this.fault = fault;
    this.relabelError = () => place.replaceChildren(this.owner.label(at));
    this.relabelError();
    const [characters, column] = [[...at.excerpt], at.column - 1];
    const [before, after] = [
      characters.slice(Math.max(0, column - 200), column),
      characters.slice(column, column + 200),
    ];
    const [, word = "", rest = ""] = /^(\w+|.?)(.*)$/su.exec(after.join("")) ?? [];
    const excerpt =
      at.excerpt && el("pre", {}, before.join("").trimStart(), el("mark", {}, word), rest);
    const element = el(
      "div",
      { className: "error", role: "alert" },
      el("p", {}, place, " ", ...withCode(message)),
      excerpt,
    );
    if (hint) element.append(el("p", "hint", ...withCode(hint)));
    this.add({ element });
  }

  private showTail(omitted: number, lines: string[]): void {
    if (!this.tail) {
      this.tail = el("pre", "print");
      if (this.lastPrint) this.lastPrint.after(this.tail);
      else this.element.prepend(this.tail);
      this.items.push({ element: this.tail });
    }
    this.tail.textContent = [...(omitted ? [`… ${omitted} lines omitted …`] : []), ...lines].join(
      "\n",
    );
  }

  private add(item: Item): void {
    const next = this.old.at(-1);
    this.element.insertBefore(item.element, next?.element ?? null);
    if (next?.element.tagName === item.element.tagName) discard(this.old.splice(-1));
    this.items.push(item);
  }
}

function discard(items: Item[]): void {
  for (const item of items) {
    item.dispose?.();
    item.element.remove();
  }
}

function row(kind: string, name: string, text: string, exact: Value): HTMLElement {
  const value = el("dd", { title: typeof exact === "number" ? String(exact) : "" }, text);
  return el("dl", kind, el("dt", {}, name), value);
}

function check(claim: string, holds: boolean): HTMLElement {
  const mark = el(
    "span",
    { role: "img", ariaLabel: holds ? "Holds:" : "Fails:" },
    holds ? "✓" : "✗",
  );
  return el("p", holds ? "check holds" : "check fails", mark, claim);
}
