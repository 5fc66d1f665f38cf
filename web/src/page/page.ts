// An open page. The server owns its text and its output; this shows them and passes commands back.

import { el } from "../dom";
import type { Command, PageView, Place, Update } from "../protocol";
import { Box, type Host } from "./box";
import { Chrome } from "./chrome";
import { Link } from "./link";
import { Prose } from "./prose";
import { Store } from "./sync";

/** Editors past this many are made only when they come on screen. */
const EAGER_EDITORS = 40;

export class Page implements Host {
  readonly link: Link;
  store = new Store("", "");
  private readonly file: string;
  private readonly boxes = new Map<number, Box>();
  private readonly visible = new Set<number>();
  private readonly prose = new Prose();
  private readonly chrome: Chrome;
  private view: PageView | undefined;
  private reportingVisible = false;

  /** `path` is as it stands in a URL. */
  constructor(readonly path: string) {
    this.file = decodeURIComponent(path);
    this.chrome = new Chrome(this.file, (command) => this.send(command));
    this.link = new Link(
      path,
      (updates) => this.receive(updates),
      (state) => this.chrome.showLink(state),
    );
    document.body.append(
      this.chrome.top,
      el("div", "layout", this.chrome.contents, el("main", {}, this.prose.element)),
    );
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
      const command = SHORTCUTS[event.key.toLowerCase()];
      if (!command) return;
      event.preventDefault();
      this.send(command);
    });
    addEventListener("beforeunload", (event) => {
      this.flush();
      if (!this.link.online && !this.settled) event.preventDefault();
    });
  }

  /** Whatever has been typed goes first, so the command acts on it. */
  send(command: Command): void {
    this.flush();
    this.link.send(command);
  }

  typed(): void {
    this.chrome.showTyping();
  }

  seen(id: number, visible: boolean): void {
    this.visible[visible ? "add" : "delete"](id);
    if (this.reportingVisible) return;
    this.reportingVisible = true;
    queueMicrotask(() => {
      this.reportingVisible = false;
      this.link.send({ type: "visible", ids: [...this.visible] });
    });
  }

  locate(from: Box, { origin, line, column }: Place): { label: string; box: Box | undefined } {
    if (origin.in === "file") return { label: `${origin.name}:${line}:${column}`, box: undefined };
    const box = (origin.in === "box" && this.named(origin.name)) || from;
    return { label: `${this.file}:${box.view.line + line - 1}:${box.view.indent + column}`, box };
  }

  private get settled(): boolean {
    return [...this.boxes.values()].every((box) => box.sync.settled);
  }

  private named(name: string): Box | undefined {
    return [...this.boxes.values()].find((box) => box.view.name === name);
  }

  private flush(): void {
    for (const box of this.boxes.values()) box.sync.flush();
  }

  private receive(updates: Update[]): void {
    const [first, isNew] = [updates[0], this.store.session === ""];
    if (first?.type === "hello" && !isNew && first.session !== this.store.session) {
      // Box ids have started afresh. What was typed is stored, and is picked up after the reload.
      location.reload();
      return;
    }
    for (const update of updates) this.apply(update);
    if (first?.type === "hello") this.resume(isNew);
    const boxes = [...this.boxes.values()];
    if (this.view)
      this.chrome.showState(this.view, this.settled, boxes.filter((box) => box.busy).length);
    this.prose.showQuotes((name) => this.named(name)?.output);
  }

  private apply(update: Update): void {
    switch (update.type) {
      case "hello":
        this.store = new Store(update.session, update.key);
        break;
      case "refused":
        this.link.end();
        this.chrome.showRefusal(update.reason);
        break;
      case "box":
        this.boxes.get(update.id)?.change(update);
        if (!this.boxes.has(update.id))
          this.boxes.set(update.id, new Box(update, this, this.boxes.size < EAGER_EDITORS));
        break;
      case "prose":
        document.title = `${update.title ?? this.file} · Orbium`;
        this.prose.prepare(update.html);
        this.chrome.showContents(update.headings);
        break;
      case "page":
        this.arrange(update);
        break;
      case "run":
        this.boxes.get(update.id)?.ran(update);
        break;
      case "inputs":
        for (const [name, value] of Object.entries(update.values))
          this.boxes.get(update.id)?.output.inputs.show(name, value ?? null);
        break;
      case "ack":
        for (const box of this.boxes.values()) box.sync.acknowledged(update.edits);
        break;
    }
  }

  private arrange(view: PageView): void {
    const kept = new Set(view.boxes);
    for (const [id, box] of this.boxes) {
      if (kept.has(id)) continue;
      // The server puts a deleted box back if it is sent an edit of it.
      box.sync.flush();
      box.dispose();
      this.boxes.delete(id);
    }
    this.prose.place(view.boxes.flatMap((id) => this.boxes.get(id)?.element ?? []));
    this.chrome.showProblems(view);
    this.view = view;
  }

  private resume(isNew: boolean): void {
    this.link.send({ type: "visible", ids: [...this.visible] });
    if (!isNew) for (const box of this.boxes.values()) box.sync.resume();
    const stored = this.store.take();
    for (const box of this.boxes.values()) box.sync.changed(box.view);
    for (const entry of stored) {
      const sameSession = entry.session === this.store.session;
      const box = sameSession ? this.boxes.get(entry.id) : this.named(entry.name);
      // An id that the server has never given out makes a new box.
      const id = 2 ** 31 + Math.floor(Math.random() * 2 ** 30);
      if (!box) this.link.send({ type: "edit", id, base: "", code: entry.code });
      else if (box.sync.settled) box.sync.resume(entry);
    }
  }
}

const SHORTCUTS: Record<string, Command> = { s: { type: "save" }, ".": { type: "stop_all" } };
