// Keeps one editor and the server's draft in step. Until the server has confirmed what was typed,
// nothing replaces it, and the browser stores it.

import type { BoxView } from "../protocol";
import type { Link } from "./link";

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

const PREFIXES = { box: "orbium", prose: "orbium-prose" };
type Shelf = keyof typeof PREFIXES;

export class Store {
  constructor(
    readonly session: string,
    private readonly file: string,
  ) {}

  put(shelf: Shelf, id: number, entry: object): void {
    try {
      localStorage.setItem(
        this.key(shelf, id),
        JSON.stringify({ session: this.session, ...entry }),
      );
    } catch {
      // The store is full. Leaving the page still asks first.
    }
  }

  remove(shelf: Shelf, id: number): void {
    localStorage.removeItem(this.key(shelf, id));
  }

  /** Removes and returns all that is stored for this file. */
  take<Entry>(shelf: Shelf): Entry[] {
    const keys = Object.keys(localStorage).filter((key) =>
      key.startsWith(`${PREFIXES[shelf]}:${this.file}:`),
    );
    const entries = keys.map((key): Entry => JSON.parse(localStorage.getItem(key) ?? ""));
    for (const key of keys) localStorage.removeItem(key);
    return entries;
  }

  private key(shelf: Shelf, id: number): string {
    return `${PREFIXES[shelf]}:${this.file}:${this.session}:${id}`;
  }
}

export class Sync {
  code: string;
  private confirmed: string;
  private sent: { number: number; code: string }[] = [];
  private timer: number | undefined;

  constructor(
    private view: BoxView,
    private readonly link: Link,
    private readonly store: Store,
    private readonly show: (code: string) => void,
  ) {
    this.code = this.confirmed = view.code;
  }

  get settled(): boolean {
    return this.sent.length === 0 && this.code === this.confirmed;
  }

  typed(code: string): void {
    this.code = code;
    this.settle();
    this.timer ??= setTimeout(() => this.flush(), PAUSE_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const [base, code] = [this.sent.at(-1)?.code ?? this.confirmed, this.code];
    if (code !== base && this.link.send({ type: "edit", id: this.view.id, base, code })) {
      this.sent.push({ number: this.link.edits, code });
      this.settle();
    }
  }

  changed(view: BoxView): void {
    this.view = view;
    this.settle();
  }

  acknowledged(edits: number): void {
    const done = this.sent.filter(({ number }) => number <= edits);
    if (done.length === 0) return;
    this.confirmed = done.at(-1)?.code ?? this.confirmed;
    this.sent = this.sent.slice(done.length);
    this.settle();
  }

  /** Carries on over a new connection. The server may have had any of the edits that were sent. */
  resume(
    { code, bases }: Pick<Unconfirmed, "code" | "bases"> = { code: this.code, bases: this.bases() },
  ): void {
    this.confirmed = bases.includes(this.view.code) ? this.view.code : (bases[0] ?? "");
    [this.sent, this.code] = [[], code];
    this.show(code);
    this.flush();
    this.settle();
  }

  private bases(): string[] {
    return [this.confirmed, ...this.sent.map(({ code }) => code)];
  }

  private settle(): void {
    if (!this.settled) {
      const { id, name } = this.view;
      this.store.put("box", id, { id, name, code: this.code, bases: this.bases() });
      return;
    }
    this.store.remove("box", this.view.id);
    this.code = this.confirmed = this.view.code;
    this.show(this.code);
  }
}
