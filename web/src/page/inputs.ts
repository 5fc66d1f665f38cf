// A box's sliders, toggles and choices, and the pointer over its pictures. They outlast a run, so a
// slider that restarts its box stays under the reader's finger.

import { el } from "../dom";
import { formatValue } from "../format";
import type { Control, Value } from "../protocol";

interface Widget {
  element: HTMLElement;
  definition: string;
  show(value: Value): void;
}

type Change = (value: Value) => void;

export class Inputs {
  readonly element = el("div", "inputs");
  private readonly widgets = new Map<string, Widget>();
  private readonly unread = new Set<string>();
  private clicks = 0;
  private readonly unsent = new Map<string, Value>();

  constructor(
    private readonly pictures: HTMLElement,
    private readonly send: (name: string, value: Value) => void,
  ) {
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const)
      pictures.addEventListener(type, (event) => this.point(event));
  }

  begin(): void {
    for (const name of this.widgets.keys()) this.unread.add(name);
  }

  /** The run has read all that it will. */
  settle(): void {
    for (const name of this.unread) {
      this.widgets.get(name)?.element.remove();
      this.widgets.delete(name);
    }
    this.unread.clear();
    this.pictures.classList.toggle("pointed", this.widgets.has("pointer"));
  }

  add(name: string, control: Control, value: Value): void {
    const [old, definition] = [this.widgets.get(name), JSON.stringify(control)];
    this.unread.delete(name);
    if (old?.definition !== definition) {
      const made = { ...widget(name, control, (value) => this.change(name, value)), definition };
      this.widgets.set(name, made);
      if (old) old.element.replaceWith(made.element);
      else this.element.append(made.element);
    }
    if (control.kind === "pointer") this.pictures.classList.add("pointed");
    this.show(name, value);
  }

  /** The one in use is ahead of what the server says. */
  show(name: string, value: Value): void {
    const widget = this.widgets.get(name);
    // After a reload, or in a second tab, the count goes on from the server's.
    if (name === "pointer" && value instanceof Object && "clicks" in value)
      this.clicks = Math.max(this.clicks, Number(value.clicks));
    if (!widget?.element.matches(":active, :has(:focus-visible)")) widget?.show(value);
  }

  /** Only the newest value of each display frame is sent. */
  private change(name: string, value: Value): void {
    if (this.unsent.size === 0) requestAnimationFrame(() => this.flush());
    this.unsent.set(name, value);
  }

  private flush(): void {
    for (const [name, value] of this.unsent) this.send(name, value);
    this.unsent.clear();
  }

  private point(event: PointerEvent): void {
    const picture = event.target;
    if (!this.widgets.has("pointer") || !(picture instanceof HTMLElement)) return;
    const { panel, across, down } = picture.dataset;
    if (!panel) return;
    if (event.type === "pointerdown") {
      picture.setPointerCapture(event.pointerId);
      this.clicks += 1;
    }
    const { left, top, width, height } = picture.getBoundingClientRect();
    this.change("pointer", {
      x: ((event.clientX - left) / width) * Number(across),
      y: ((event.clientY - top) / height) * Number(down),
      pressed: event.buttons !== 0,
      panel: Number(panel),
      clicks: this.clicks,
    });
    if (event.type !== "pointermove") this.flush();
  }
}

function widget(name: string, control: Control, change: Change): Omit<Widget, "definition"> {
  const labelled = (...parts: HTMLElement[]): HTMLElement =>
    el("label", {}, el("span", {}, name), ...parts);
  switch (control.kind) {
    case "slider": {
      const [min, max] = [String(control.min), String(control.max)];
      const input = el("input", { type: "range", min, max, step: String(control.step ?? "any") });
      const reading = el("span", { className: "reading", ariaHidden: "true" });
      input.oninput = () => {
        reading.textContent = formatValue(input.valueAsNumber);
        change(input.valueAsNumber);
      };
      const show = (value: Value): void => {
        [input.value, reading.textContent] = [String(value), formatValue(value)];
      };
      return { element: labelled(input, reading), show };
    }
    case "toggle": {
      const input = el("input", { type: "checkbox", onchange: () => change(input.checked) });
      return {
        element: labelled(input),
        show: (value) => Object.assign(input, { checked: value }),
      };
    }
    case "choice": {
      const options = control.options.map((value) => el("option", { value }, value));
      const select = el("select", { onchange: () => change(select.value) }, ...options);
      return { element: labelled(select), show: (value) => Object.assign(select, { value }) };
    }
    case "pointer":
      return { element: el("span", { hidden: true }), show: () => undefined };
  }
}
