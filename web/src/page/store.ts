// What has been typed on a page and the server has yet to confirm, kept in the browser.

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
