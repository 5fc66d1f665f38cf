// Keeps one editor and the server's draft in step. Until the server has confirmed what was typed,
// nothing replaces it, and the browser stores it.

import type { BoxView } from "../protocol";
import type { Link } from "./link";
import type { Store } from "./store";

const PAUSE_MS = 150;

/** Typing that the server has not confirmed. */
export interface Unconfirmed {
  session: string;
  id: number;
  name: string;
  code: string;
  /** The last confirmed code, then each that was sent after it. */
  bases: string[];
}

/** An id that the server has never given out. An edit of it makes a new box. */
export function unusedId(): number {
  return 2 ** 31 + Math.floor(Math.random() * 2 ** 30);
}

export class Sync {
  code: string;
  private confirmed: string;
  private sent: { number: number; code: string }[] = [];
  private timer: number | undefined;

  constructor(
    /** Its view is what the server last said. */
    private readonly box: { readonly view: BoxView },
    private readonly link: Link,
    private readonly store: Store,
    private readonly show: (code: string) => void,
  ) {
    this.code = this.confirmed = box.view.code;
  }

  get settled(): boolean {
    return this.sent.length === 0 && this.code === this.confirmed;
  }

  typed(code: string): void {
    this.code = code;
    this.reconcile();
    this.timer ??= setTimeout(() => this.flush(), PAUSE_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const [base, code] = [this.sent.at(-1)?.code ?? this.confirmed, this.code];
    if (code !== base && this.link.send({ type: "edit", id: this.box.view.id, base, code })) {
      this.sent.push({ number: this.link.edits, code });
      this.reconcile();
    }
  }

  acknowledged(edits: number): void {
    const done = this.sent.filter(({ number }) => number <= edits);
    if (done.length === 0) return;
    this.confirmed = done.at(-1)?.code ?? this.confirmed;
    this.sent = this.sent.slice(done.length);
    this.reconcile();
  }

  /** Carries on over a new connection. The server may have had any of the edits that were sent. */
  resume(
    { code, bases }: Pick<Unconfirmed, "code" | "bases"> = { code: this.code, bases: this.bases() },
  ): void {
    this.confirmed = bases.includes(this.box.view.code) ? this.box.view.code : (bases[0] ?? "");
    [this.sent, this.code] = [[], code];
    this.show(code);
    this.flush();
    this.reconcile();
  }

  /** Stores typing that is unconfirmed. If there is none, the editor takes the server's code. */
  reconcile(): void {
    if (!this.settled) {
      const { id, name } = this.box.view;
      this.store.put("box", id, { id, name, code: this.code, bases: this.bases() });
      return;
    }
    this.store.remove("box", this.box.view.id);
    this.code = this.confirmed = this.box.view.code;
    this.show(this.code);
  }

  private bases(): string[] {
    return [this.confirmed, ...this.sent.map(({ code }) => code)];
  }
}
