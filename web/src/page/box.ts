// One box: its controls, its editor and its output.

import { chunk } from "../chunk";
import { button, el, whenIdle, whenVisible } from "../dom";
import type { Editor } from "../editor/editor";
import { listing } from "../editor/listing";
import { formatSeconds } from "../format";
import { type Action, menuButton } from "../overlays";
import type { BoxView, Command, Place, Status, Update } from "../protocol";
import type { Link } from "./link";
import { Output } from "./output";
import type { Store } from "./store";
import { Sync } from "./sync";

/** What a box needs of its page, to be edited and run. */
export interface Host {
  readonly link: Link;
  readonly store: Store;
  readonly path: string;
  readonly mp4: boolean;
  send(command: Command): void;
  typed(): void;
  seen(id: number, visible: boolean): void;
  menu(box: Box): Action[];
}

/** So many boxes may be on the first screen, and are listed in full before the editor loads. */
const LISTED = 4;
/** So many get their editors ahead of time, and the rest when they come on screen. */
const EAGER = 40;

const loadEditor = chunk("editor.js", () => import("../editor/editor"));

export class Box {
  readonly element: HTMLElement;
  readonly sync: Sync | undefined;
  readonly output: Output;
  private status: Status = "idle";
  private editor: Editor | undefined;
  private faultyLine: number | undefined;
  private listed: string | undefined;
  private disposed = false;
  private readonly name = el("span", "name");
  private readonly state = el("span", "state");
  private readonly bar = el("progress", { hidden: true, ariaLabel: "Progress" });
  private readonly code = el("div", "code");
  private readonly unwatch: () => void;

  constructor(
    public view: BoxView,
    private readonly host: Host | undefined,
    locate: (from: Box, place: Place) => { label: string; box?: Box },
    /** How many boxes were made before it. */
    private readonly rank: number,
  ) {
    const { id } = view;
    this.sync = host && new Sync(this, host.link, host.store, (code) => this.showCode(code));
    this.output = new Output({
      set: (name, value) => host?.send({ type: "set", id, name, value }),
      shown: (run, number) => host?.link.send({ type: "shown", id, run, number }),
      download: (figure) =>
        host && {
          href: `/figure/${id}/${figure}/${host.path}`,
          name: `${this.view.name}-${figure + 1}`,
          mp4: host.mp4,
        },
      label: (place) => locate(this, place).label,
      reveal: (place) => locate(this, place).box?.focusAt(place.line, place.column),
    });
    this.output.inputs.element.inert = !host;
    const header = el("header", {}, this.name, this.state, this.bar, el("span", "gap"));
    if (host) {
      const run = button("Run", "Run this box (Shift-Enter)", () => host.send({ type: "run", id }));
      const stop = button("Stop", "Stop this box", () => host.send({ type: "stop", id }));
      stop.className = "stop";
      header.append(
        run,
        stop,
        menuButton("More for this box", () => host.menu(this)),
      );
    }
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
      if (visible) void this.edit();
      host?.seen(id, visible);
    });
    this.element.classList.toggle("distant", rank >= EAGER);
    if (rank < EAGER) whenIdle(() => this.edit());
    this.showCode(view.code);
    this.label();
  }

  get busy(): boolean {
    return this.status === "queued" || this.status === "running";
  }

  change(view: BoxView): void {
    this.view = view;
    this.sync?.reconcile();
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
    const { seconds, fault, cached, fps, device, progress } = this.output;
    this.bar.hidden = !progress;
    if (progress) this.bar.value = progress.done / progress.total;
    const counted =
      progress &&
      `${progress.done.toLocaleString()} of ${progress.total.toLocaleString()} ${progress.label}`;
    const said = {
      idle: "",
      queued: "waiting",
      running: counted ?? (fps ? `${Math.round(fps)} fps` : "running"),
      stopped: "stopped",
      done: cached ? `cached, from a run of ${formatSeconds(seconds)}` : formatSeconds(seconds),
    };
    this.state.textContent = [
      this.host && said[status],
      device,
      stale && !this.busy && "edited since it ran",
    ]
      .filter(Boolean)
      .join(" · ");
    const place =
      !stale && !this.busy && fault?.at.origin.in === "own" && fault.at.excerpt
        ? fault.at
        : undefined;
    this.faultyLine = place?.line;
    if (this.editor) this.editor.mark(place?.line);
    else if (place) void this.edit();
  }

  dispose(): void {
    this.disposed = true;
    this.unwatch();
    // The server puts a deleted box back if it is sent an edit of it.
    this.sync?.flush();
    this.host?.seen(this.view.id, false);
    if (this.host?.link.online) this.host.store.remove("box", this.view.id);
    this.editor?.destroy();
    this.output.dispose();
    this.element.remove();
  }

  async focusAt(line: number, column: number): Promise<void> {
    await this.edit();
    this.editor?.focusAt(line, column);
  }

  private async edit(): Promise<void> {
    const { Editor } = await loadEditor();
    if (this.editor || this.disposed) return;
    const { host, sync } = this;
    this.code.replaceChildren();
    this.editor = new Editor(
      this.code,
      (sync ?? this.view).code,
      this.view.line,
      host && {
        run: () => host.send({ type: "run", id: this.view.id }),
        typed: (code) => {
          sync?.typed(code);
          host.typed();
        },
      },
    );
    this.editor.mark(this.faultyLine);
  }

  private showCode(code: string): void {
    if (this.editor) this.editor.show(code);
    else if (code !== this.listed) {
      this.listed = code;
      this.code.replaceChildren(
        this.rank < LISTED ? listing(code, this.view.line) : el("pre", {}, code),
      );
    }
  }

  private label(): void {
    const { name, kind } = this.view;
    const note = this.host ? "runs when asked" : "recorded";
    this.name.textContent = kind === "live" ? `${name} · ${note}` : name;
    this.element.ariaLabel = `Box ${name}`;
    this.element.dataset.name = name;
  }
}
