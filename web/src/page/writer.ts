// Editing the markdown between two boxes. The browser stores what is typed until the server has it.

import { el } from "../dom";
import type { Host } from "./box";
import type { Boxes } from "./boxes";
import type { Prose } from "./prose";
import { unusedId } from "./sync";

interface Writing {
  /** The box after it, by id and by name. There is none at the end of the page. */
  before: number | null;
  name: string | null;
  base: string;
  text: string;
}

export class Writer {
  /** The markdown before each box, and after the last. */
  sources: string[] = [];
  private open: { key: number; writing: Writing } | undefined;
  private unconfirmed: { key: number; number: number }[] = [];
  private readonly area = el("textarea", { ariaLabel: "Markdown", rows: 12 });
  private readonly element = el(
    "div",
    "writer",
    this.area,
    el("small", {}, "Markdown. Shift-Enter shows it."),
  );

  constructor(
    private readonly host: Host,
    private readonly prose: Prose,
    private readonly boxes: Boxes,
  ) {
    prose.element.ondblclick = ({ target }) => {
      if (
        target instanceof Element &&
        target !== prose.element &&
        !target.closest(".box, .writer, a, summary")
      )
        this.edit(prose.gapOf(target), target.closest("p, li, h1, h2, h3, h4, td")?.textContent);
    };
    this.area.oninput = () => {
      if (!this.open) return;
      this.open.writing.text = this.area.value;
      host.store.put("prose", this.open.key, this.open.writing);
      host.typed();
    };
    this.area.onkeydown = (event) => {
      const isDone = event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey);
      if (event.isComposing || !(isDone || event.key === "Escape")) return;
      event.preventDefault();
      this.commit();
    };
    // Another window, or a move within the page, does not end it.
    this.area.onblur = () =>
      setTimeout(() => document.activeElement !== this.area && this.commit());
  }

  get settled(): boolean {
    return this.unconfirmed.length === 0 && this.open?.writing.text === this.open?.writing.base;
  }

  /** Opens the text before a box, counting from 0, with the cursor at some words of it. */
  edit(gap: number, words = ""): void {
    this.commit();
    // The server is away, or has yet to say what this text has become.
    if (this.open || this.unconfirmed.length > 0) return;
    const [before, base] = [this.boxes.order[gap] ?? null, this.sources[gap] ?? ""];
    const name = this.boxes.get(before ?? -1)?.view.name ?? null;
    this.open = { key: unusedId(), writing: { before, name, base, text: base } };
    this.area.value = base;
    const found = [40, 20, 8]
      .map((length) => base.indexOf(words.slice(0, length)))
      .find((at) => at >= 0);
    const cursor = words ? (found ?? 0) : base.length;
    this.place();
    this.area.setSelectionRange(cursor, cursor);
    this.area.focus();
  }

  /** Sends what was typed. While the server is away, the text stays open. */
  commit(): void {
    if (!this.open) return;
    const { key, writing } = this.open;
    if (writing.text === writing.base) this.host.store.remove("prose", key);
    else if (!this.send(key, writing)) return;
    this.open = undefined;
    this.place();
  }

  /** Puts the editor where its text is now. */
  place(): void {
    if (this.open) {
      const gap = this.boxes.order.indexOf(this.open.writing.before ?? -1);
      this.prose.cover(gap < 0 ? this.boxes.order.length : gap, this.element);
    } else if (this.unconfirmed.length === 0 && this.element.isConnected)
      this.prose.uncover(this.element);
    this.area.readOnly = !this.open;
  }

  acknowledged(edits: number): void {
    for (const { key, number } of this.unconfirmed)
      if (number <= edits) this.host.store.remove("prose", key);
    this.unconfirmed = this.unconfirmed.filter(({ number }) => number > edits);
    this.place();
  }

  /** Carries on over a new connection. A change that the server has had already changes nothing. */
  resume(): void {
    const { store } = this.host;
    if (this.open) store.remove("prose", this.open.key);
    this.unconfirmed = [];
    for (const { session, ...writing } of store.take<Writing & { session: string }>("prose")) {
      if (session !== store.session && writing.name !== null)
        writing.before = this.boxes.named(writing.name)?.view.id ?? unusedId();
      this.send(unusedId(), writing);
    }
    if (this.open && !this.settled) store.put("prose", this.open.key, this.open.writing);
    this.place();
  }

  private send(key: number, writing: Writing): boolean {
    const [{ link, store }, { before, base, text }] = [this.host, writing];
    store.put("prose", key, writing);
    if (!link.send({ type: "change", change: { kind: "prose", before, base, text } })) return false;
    this.unconfirmed.push({ key, number: link.edits });
    return true;
  }
}
