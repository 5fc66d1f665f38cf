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
import { findFolds } from "./syntax";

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
        label ?? "more",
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
  const placed = [...findFolds(doc.toJSON())].map(([first, { last, label }]) => ({
    from: doc.line(first + 1).from,
    to: doc.line(last + 1).to,
    label,
  }));
  return new Map(placed.map((fold) => [fold.from, fold]));
}
