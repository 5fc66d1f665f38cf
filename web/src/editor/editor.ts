// A box's code editor. Tab is left alone, so the keyboard can always move on.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import {
  Compartment,
  EditorState,
  type Extension,
  StateEffect,
  StateField,
  Transaction,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { assist, position } from "./assist";
import { closeFolds, folds, openFoldsAt } from "./folds";
import { rhai } from "./rhai";

const NONCE = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";

const setFaultyLine = StateEffect.define<number | undefined>();
const faultyLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    const set = transaction.effects.find((effect) => effect.is(setFaultyLine));
    if (!set) return marks.map(transaction.changes);
    return set.value === undefined
      ? Decoration.none
      : Decoration.set(Decoration.line({ class: "faulty" }).range(set.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Left to itself, Chromium would keep the selection's colour in a style attribute, which the page forbids. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { from, to, empty } = view.state.selection.main;
    if (empty || inputType !== "insertText" || data === null) return false;
    const insert = (): Transaction =>
      view.state.update(view.state.replaceSelection(data), { userEvent: "input.type" });
    if (
      !view.state
        .facet(EditorView.inputHandler)
        .some((handle) => handle(view, from, to, data, insert))
    )
      view.dispatch(insert());
    return true;
  },
});

export class Editor {
  private readonly view: EditorView;
  private readonly numbers = new Compartment();
  private marked: number | undefined;

  constructor(
    parent: HTMLElement,
    code: string,
    private firstLine: number,
    /** Without these it cannot be edited. */
    on?: { run(): void; typed(code: string): void },
  ) {
    const run = (): boolean => {
      on?.run();
      return true;
    };
    this.view = new EditorView({
      parent,
      doc: code,
      extensions: [
        keymap.of([
          { key: "Shift-Enter", run },
          { key: "Mod-Enter", run },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        this.numbers.of(numbersFrom(firstLine)),
        [
          rhai,
          folds,
          faultyLine,
          history(),
          closeBrackets(),
          bracketMatching(),
          indentOnInput(),
          indentUnit.of("    "),
        ],
        on ? [typeOverSelection, assist(code)] : EditorState.readOnly.of(true),
        EditorView.lineWrapping,
        EditorView.cspNonce.of(NONCE),
        EditorView.contentAttributes.of({ "aria-label": "Code" }),
        EditorView.updateListener.of(({ transactions, state }) => {
          if (transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote)))
            on?.typed(state.doc.toString());
        }),
      ],
    });
    closeFolds(this.view);
  }

  /** Takes code from elsewhere. Only the part that differs is replaced, so the cursor and folds stay. */
  show(code: string): void {
    const old = this.view.state.doc.toString();
    if (old === code) return;
    let [start, end] = [0, 0];
    const shorter = Math.min(old.length, code.length);
    while (start < shorter && old[start] === code[start]) start += 1;
    while (end < shorter - start && old.at(-1 - end) === code.at(-1 - end)) end += 1;
    this.view.dispatch({
      changes: { from: start, to: old.length - end, insert: code.slice(start, code.length - end) },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }

  /** Lines are numbered as they are in the file. */
  numberFrom(firstLine: number): void {
    if (firstLine !== this.firstLine)
      this.view.dispatch({ effects: this.numbers.reconfigure(numbersFrom(firstLine)) });
    this.firstLine = firstLine;
  }

  /** Marks the line of an error, and opens any fold that hides it. */
  mark(line: number | undefined): void {
    if (line === this.marked) return;
    this.marked = line;
    const at = line === undefined ? undefined : position(this.view.state.doc, line, 1);
    this.view.dispatch({ effects: setFaultyLine.of(at) });
    if (at !== undefined) openFoldsAt(this.view, at);
  }

  focusAt(line: number, column: number): void {
    const anchor = position(this.view.state.doc, line, column);
    openFoldsAt(this.view, anchor);
    this.view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }
}

function numbersFrom(first: number): Extension {
  return lineNumbers({ formatNumber: (line) => String(first + line - 1) });
}
