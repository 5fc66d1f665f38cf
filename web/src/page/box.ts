// One box: its controls, its editor and its output.

import { button, el, whenVisible } from "../dom";
import { Editor } from "../editor/editor";
import { formatSeconds } from "../format";
import type { BoxView, Command, Place, Status, Update } from "../protocol";
import type { Link } from "./link";
import { Output } from "./output";
import { type Store, Sync } from "./sync";

/** What a box needs of its page. */
export interface Host {
  readonly link: Link;
  readonly store: Store;
  readonly path: string;
  send(command: Command): void;
  typed(): void;
  seen(id: number, visible: boolean): void;
  locate(from: Box, place: Place): { label: string; box: Box | undefined };
}

export class Box {
  readonly element: HTMLElement;
  readonly sync: Sync;
  readonly output: Output;
  private status: Status = "idle";
  private editor: Editor | undefined;
  private readonly name = el("span", "name");
  private readonly state = el("span", "state");
  private readonly bar = el("progress", { hidden: true, ariaLabel: "Progress" });
  private readonly code = el("div", "code");
  private readonly unwatch: () => void;

  constructor(
    view: BoxView,
    private readonly host: Host,
    eager: boolean,
  ) {
    const { id } = view;
    this.sync = new Sync(view, host.link, host.store, (code) => this.showCode(code));
    this.output = new Output({
      set: (name, value) => host.send({ type: "set", id, name, value }),
      shown: (run, number) => host.link.send({ type: "shown", id, run, number }),
      download: (figure) => ({
        href: `/figure/${id}/${figure}/${host.path}`,
        download: `${this.view.name}-${figure + 1}.png`,
      }),
      label: (place) => host.locate(this, place).label,
      reveal: (place) => host.locate(this, place).box?.edit().focusAt(place.line, place.column),
    });
    const run = button("Run", "Run this box (Shift-Enter)", () => host.send({ type: "run", id }));
    const stop = button("Stop", "Stop this box", () => host.send({ type: "stop", id }));
    stop.className = "stop";
    const header = el("header", {}, this.name, this.state, this.bar, el("span", "gap"), run, stop);
    this.element = el(
      "section",
      "box",
      header,
      this.code,
      this.output.element,
      this.output.inputs.element,
    );
    this.element.addEventListener("focusin", () => this.edit());
    this.unwatch = whenVisible(this.element, (visible) => {
      if (visible) this.edit();
      host.seen(id, visible);
    });
    if (eager) this.edit();
    this.showCode(view.code);
    this.label();
  }

  get view(): BoxView {
    return this.sync.view;
  }

  get busy(): boolean {
    return this.status === "queued" || this.status === "running";
  }

  change(view: BoxView): void {
    this.sync.changed(view);
    this.editor?.numberFrom(view.line);
    this.output.relabel();
    this.label();
  }

  ran({ run, status, stale, from, events }: Extract<Update, { type: "run" }>): void {
    this.status = status;
    this.output.update(run, status, from, events);
    this.element.dataset.status = status;
    this.element.dataset.outcome = this.output.outcome;
    this.element.classList.toggle("stale", stale);
    const { seconds, fault, fps, device, progress } = this.output;
    this.bar.hidden = !progress;
    if (progress) this.bar.value = progress.done / progress.total;
    const counted = progress && `${progress.done.toLocaleString()} of ${progress.total.toLocaleString()} ${progress.label}`;
    const said = {
      idle: "",
      queued: "waiting",
      running: counted ?? (fps ? `${Math.round(fps)} fps` : "running"),
      stopped: "stopped",
      done: formatSeconds(seconds),
    };
    this.state.textContent = [said[status], device, stale && !this.busy && "edited since it ran"]
      .filter(Boolean)
      .join(" · ");
    const place =
      !stale && !this.busy && fault?.at.origin.in === "own" && fault.at.excerpt
        ? fault.at
        : undefined;
    (place ? this.edit() : this.editor)?.mark(place?.line);
  }

  dispose(): void {
    this.unwatch();
    this.host.seen(this.view.id, false);
    if (this.host.link.online) this.host.store.remove(this.view.id);
    this.editor?.destroy();
    this.output.dispose();
    this.element.remove();
  }

  private edit(): Editor {
    if (this.editor) return this.editor;
    this.code.replaceChildren();
    this.editor = new Editor(this.code, this.sync.code, this.view.line, {
      run: () => this.host.send({ type: "run", id: this.view.id }),
      typed: (code) => {
        this.sync.typed(code);
        this.host.typed();
      },
    });
    return this.editor;
  }

  private showCode(code: string): void {
    if (this.editor) this.editor.show(code);
    else this.code.replaceChildren(el("pre", {}, code));
  }

  private label(): void {
    const { name, kind } = this.view;
    this.name.textContent = kind === "live" ? `${name} · runs when asked` : name;
    this.element.ariaLabel = `Box ${name}`;
    this.element.dataset.name = name;
  }
}
