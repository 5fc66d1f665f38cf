// Adding, moving, renaming and deleting boxes, and taking in a file that is dropped.

import { button, el } from "../dom";
import { type Action, ask } from "../overlays";
import { post } from "../post";
import type { Change } from "../protocol";
import type { Box, Host } from "./box";
import type { Boxes } from "./boxes";
import type { Writer } from "./writer";

const EMPTY_BOX = ":::static\n";

export class Arranger {
  readonly footer: HTMLElement;
  /** The boxes that there were when a new one was asked for. */
  private known: Set<number> | undefined;

  constructor(
    private readonly host: Host,
    private readonly boxes: Boxes,
    private readonly writer: Writer,
    private readonly complain: (text: string) => void,
  ) {
    this.footer = el(
      "div",
      "adders",
      button("+ Box", "Add a box at the end", () => this.insert(null, EMPTY_BOX)),
      button("+ Text", "Write at the end", () => writer.edit(boxes.order.length)),
    );
    // Before an editor can take the file for text.
    const catchFiles = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") void this.keep([...event.dataTransfer.files], event.clientY);
    };
    for (const type of ["dragover", "drop"] as const) addEventListener(type, catchFiles, true);
  }

  actions({ view: { id, name } }: Box): Action[] {
    const place = this.boxes.order.indexOf(id);
    const rename = async (name: string): Promise<void> => this.change({ kind: "rename", id, name });
    return [
      ["Add a box below", () => this.insert(id, EMPTY_BOX)],
      ["Edit the text above", () => this.writer.edit(place)],
      ["Edit the text below", () => this.writer.edit(place + 1)],
      ["Move up", () => this.change({ kind: "move", id, up: true })],
      ["Move down", () => this.change({ kind: "move", id, up: false })],
      ["Rename", () => ask("Rename the box", "Its imports and quotes will follow.", name, rename)],
      ["Delete", () => this.change({ kind: "delete", id })],
    ];
  }

  /** The cursor goes to a box that was asked for, once it is there. */
  arranged(): void {
    const fresh = this.known && this.boxes.order.find((id) => !this.known?.has(id));
    if (fresh === undefined) return;
    this.known = undefined;
    void this.boxes.get(fresh)?.focusAt(2, 1);
  }

  private change(change: Change): void {
    this.host.send({ type: "change", change });
  }

  private insert(after: number | null, code: string): void {
    this.known = new Set(this.boxes.order);
    this.change({ kind: "insert", after, code });
  }

  private async keep(files: File[], y: number): Promise<void> {
    const after = this.boxes.above(y) ?? null;
    for (const file of files)
      await post(`/file/${this.host.path}?name=${encodeURIComponent(file.name)}`, file).then(
        (code) => this.insert(after, code),
        (error: Error) => this.complain(`${file.name} was not added: ${error.message}.`),
      );
  }
}
