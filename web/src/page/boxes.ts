// The boxes of a page, by id and by name.

import type { Place, Update } from "../protocol";
import { Box, type Host } from "./box";

export class Boxes {
  /** As they stand on the page. */
  order: number[] = [];
  private readonly byId = new Map<number, Box>();

  /** With no host, they can only be read. */
  constructor(
    private readonly file: string,
    private readonly host?: Host,
  ) {}

  get all(): Box[] {
    return [...this.byId.values()];
  }

  get(id: number): Box | undefined {
    return this.byId.get(id);
  }

  named(name: string): Box | undefined {
    return this.all.find((box) => box.view.name === name);
  }

  /** The last box that starts above a height in the window. */
  above(y: number): number | undefined {
    return this.order.findLast((id) => {
      const place = this.get(id)?.element.getBoundingClientRect();
      return place?.height && place.top < y;
    });
  }

  apply(update: Update): void {
    if (!("id" in update)) return;
    const box = this.get(update.id);
    if (update.type === "run") box?.ran(update);
    else if (update.type === "inputs")
      for (const [name, value] of Object.entries(update.values))
        box?.output.inputs.show(name, value ?? null);
    else if (box) box.change(update);
    else
      this.byId.set(update.id, new Box(update, this.host, this.locate.bind(this), this.byId.size));
  }

  /** Keeps only these, and gives their elements. */
  arrange(order: number[]): HTMLElement[] {
    const kept = new Set(order);
    for (const [id, box] of this.byId) {
      if (kept.has(id)) continue;
      box.dispose();
      this.byId.delete(id);
    }
    this.order = order;
    return order.flatMap((id) => this.get(id)?.element ?? []);
  }

  private locate(from: Box, { origin, line, column }: Place): { label: string; box?: Box } {
    if (origin.in === "file") return { label: `${origin.name}:${line}:${column}` };
    const box = (origin.in === "box" && this.named(origin.name)) || from;
    return { label: `${this.file}:${box.view.line + line - 1}:${box.view.indent + column}`, box };
  }
}
