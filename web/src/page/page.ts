// An open page. The server owns its text and its output; this shows them and passes commands back.

import { el } from "../dom";
import { showHelp } from "../help";
import type { Action } from "../overlays";
import type { Command, PageView, Update } from "../protocol";
import { Arranger } from "./arranger";
import type { Box, Host } from "./box";
import { Boxes } from "./boxes";
import { Chrome } from "./chrome";
import { Contents } from "./contents";
import { Link } from "./link";
import { Prose } from "./prose";
import { Store } from "./store";
import { type Unconfirmed, unusedId } from "./sync";
import { Writer } from "./writer";

export class Page implements Host {
  readonly link: Link;
  store = new Store("", "");
  mp4 = false;
  private readonly file: string;
  private readonly boxes: Boxes;
  private readonly visible = new Set<number>();
  private readonly prose = new Prose(new URL("math.css", import.meta.url).href);
  private readonly contents = new Contents();
  private readonly chrome: Chrome;
  private readonly writer: Writer;
  private readonly arranger: Arranger;
  private view: PageView | undefined;
  private reportingVisible = false;

  /** `path` is as it stands in a URL. */
  constructor(readonly path: string) {
    this.file = decodeURIComponent(path);
    this.boxes = new Boxes(this.file, this);
    this.chrome = new Chrome(this.file, (command) => this.send(command));
    this.link = new Link(
      path,
      (updates) => this.receive(updates),
      (state) => this.chrome.showLink(state),
    );
    this.writer = new Writer(this, this.prose, this.boxes);
    this.arranger = new Arranger(this, this.boxes, this.writer, (text) =>
      this.chrome.showRefusal(text),
    );
    document.body.append(
      this.chrome.top,
      el(
        "div",
        "layout",
        this.contents.element,
        el("main", {}, this.prose.element, this.arranger.footer),
      ),
    );
    addEventListener("keydown", (event) => this.press(event));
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

  menu(box: Box): Action[] {
    return this.arranger.actions(box);
  }

  private get settled(): boolean {
    return this.writer.settled && this.boxes.all.every((box) => box.sync?.settled);
  }

  private flush(): void {
    for (const box of this.boxes.all) box.sync?.flush();
    this.writer.commit();
  }

  private press(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    const isTyping =
      event.target instanceof Element && event.target.closest(".cm-editor, textarea, dialog");
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (key === "f1" || (key === "?" && !isTyping)) void showHelp();
    else if (isCommand && key === "s") this.send({ type: "save" });
    else if (isCommand && key === ".") this.send({ type: "stop_all" });
    else if (isCommand && key === "z" && !isTyping)
      this.send({ type: "change", change: { kind: event.shiftKey ? "redo" : "undo" } });
    else return;
    event.preventDefault();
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
    if (this.view)
      this.chrome.showState(
        this.view,
        this.settled,
        this.boxes.all.filter((box) => box.busy).length,
      );
    this.prose.showQuotes((name) => this.boxes.named(name)?.output);
  }

  private apply(update: Update): void {
    this.boxes.apply(update);
    switch (update.type) {
      case "hello":
        this.store = new Store(update.session, update.key);
        this.mp4 = update.mp4;
        break;
      case "refused":
        this.link.end();
        this.arranger.footer.remove();
        this.chrome.showRefusal(update.reason);
        break;
      case "prose":
        document.title = `${update.title ?? this.file} · Orbium`;
        this.prose.prepare(update.html);
        this.contents.show(update.headings);
        this.writer.sources = update.sources;
        break;
      case "page":
        this.prose.place(this.boxes.arrange(update.boxes));
        this.writer.place();
        this.arranger.arranged();
        this.chrome.showProblems(update);
        this.view = update;
        break;
      case "ack":
        for (const box of this.boxes.all) box.sync?.acknowledged(update.edits);
        this.writer.acknowledged(update.edits);
        break;
    }
  }

  private resume(isNew: boolean): void {
    this.link.send({ type: "visible", ids: [...this.visible] });
    if (!isNew) for (const box of this.boxes.all) box.sync?.resume();
    const stored = this.store.take<Unconfirmed>("box");
    for (const box of this.boxes.all) box.sync?.reconcile();
    for (const entry of stored) {
      const sameSession = entry.session === this.store.session;
      const box = sameSession ? this.boxes.get(entry.id) : this.boxes.named(entry.name);
      if (!box) this.link.send({ type: "edit", id: unusedId(), base: "", code: entry.code });
      else if (box.sync?.settled) box.sync.resume(entry);
    }
    this.writer.resume();
  }
}
