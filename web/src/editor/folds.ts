// `:::fold LABEL` … `:::endfold` in the editor: the lines hide behind their label.

import {
  codeFolding,
  foldEffect,
  foldedRanges,
  foldGutter,
  foldKeymap,
  foldService,
  unfoldEffect,
} from "@codemirror/language";
import { type Extension, type StateEffect, StateField, type Text } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { el } from "../dom";

const MARKER = /^\s*:{3,}\s*(fold|endfold)(?:\s+(.*))?$/i;

interface Fold {
  from: number;
  to: number;
  label: string;
}

/** By where each starts. */
const found = StateField.define<Map<number, Fold>>({
  create: (state) => find(state.doc),
  update: (known, transaction) => (transaction.docChanged ? find(transaction.newDoc) : known),
});

export const folds: Extension = [
  found,
  foldService.of((state, lineStart) => state.field(found).get(lineStart) ?? null),
  codeFolding({
    preparePlaceholder: (state, { from }) => state.field(found).get(from)?.label,
    placeholderDOM: (_, open, label: string | undefined) =>
      el(
        "span",
        {
          className: "fold",
          role: "button",
          title: "Show these lines (Ctrl-Shift-])",
          onclick: open,
        },
        label || "more",
      ),
  }),
  foldGutter({ openText: "▾", closedText: "▸" }),
  keymap.of(foldKeymap),
];

export function closeFolds(view: EditorView): void {
  const effects = [...view.state.field(found).values()]
    .sort((a, b) => a.from - b.from)
    .map(({ from, to }) => foldEffect.of({ from, to }));
  if (effects.length > 0) view.dispatch({ effects });
}

export function openFoldsAt(view: EditorView, position: number): void {
  const effects: StateEffect<unknown>[] = [];
  foldedRanges(view.state).between(
    position,
    position,
    (from, to) => void effects.push(unfoldEffect.of({ from, to })),
  );
  view.dispatch({ effects });
}

function find(doc: Text): Map<number, Fold> {
  const [closed, open] = [new Map<number, Fold>(), [] as Omit<Fold, "to">[]];
  for (let number = 1; number <= doc.lines; number++) {
    const { from, to, text } = doc.line(number);
    const [, word, label = ""] = MARKER.exec(text) ?? [];
    if (word?.toLowerCase() === "fold") open.push({ from, label: label.trim() });
    else if (word) {
      const start = open.pop();
      if (start) closed.set(start.from, { ...start, to });
    }
  }
  return closed;
}
