// Completion, hover docs, and errors underlined while typing.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { type Diagnostic, linter } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { el, withCode } from "../dom";
import { withHint } from "../format";
import { post } from "../post";
import type { Entry, Fault } from "../protocol";
import { entryElement, type Option, optionElement, reference } from "../reference";

const PIECES =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\])'|`[^`]*`?|\w+\(|#\{|\w+|\.\.|\S/g;
const KEYWORDS =
  "let const fn if else switch for in while loop break continue return import export true false".split(
    " ",
  );

/** What may be written after some code. A key has the function that its map is given to. */
type Spot = { is: "text" | "member" | "name" } | { is: "key"; callee: string };

function spot(before: string): Spot {
  // With a letter after it, text that is still open takes that letter in.
  const pieces = `${before} x`.match(PIECES) ?? [];
  if (pieces.pop() !== "x") return { is: "text" };
  if (/^\s*:::.*$/.test(before.slice(before.lastIndexOf("\n") + 1))) return { is: "text" };
  const open: string[] = [];
  const code = pieces.filter((piece) => !/^\/[/*]/.test(piece));
  for (const piece of code)
    if (/^\w*\($|^#?\{$|^\[$/.test(piece)) open.push(piece);
    else if (")]}".includes(piece)) open.pop();
  const last = code.at(-1) ?? "";
  if (last === ".") return { is: "member" };
  if (["let", "const", "fn", "for", "as"].includes(last)) return { is: "text" };
  if (open.at(-1) === "#{" && (last === "#{" || last === ","))
    return { is: "key", callee: open.at(-2)?.slice(0, -1) ?? "" };
  return { is: "name" };
}

const isMember = (signature: string): boolean => /^\w+\.\w/.test(signature);

async function entries(): Promise<Entry[]> {
  return (await reference()).topics.flatMap((topic) => topic.entries);
}

/** `set` takes the options of whichever models the box makes. */
function optionsOf(all: Entry[], callee: string, code: string): Option[] {
  const isMade = ([name, signature]: [string, string]): boolean =>
    signature === `${name}(options)` && code.includes(`${name}(`);
  const found = all.filter(({ forms }) =>
    forms.some((form) => (callee === "set" ? isMade(form) : form[0] === callee)),
  );
  return found.flatMap((entry) => entry.options);
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const [code, from] = [
    context.state.doc.toString(),
    context.matchBefore(/\w+/)?.from ?? context.pos,
  ];
  const here = spot(code.slice(0, from));
  const isNumber = /\b\d[\w.]*$/.test(code.slice(Math.max(0, from - 30), context.pos));
  if (
    here.is === "text" ||
    isNumber ||
    (from === context.pos && here.is !== "member" && !context.explicit)
  )
    return null;
  const [all, options] = [await entries(), new Map<string, Completion>()];
  const offer = (option: Completion): unknown =>
    options.has(option.label) || options.set(option.label, option);
  if (here.is === "key")
    for (const option of optionsOf(all, here.callee, code))
      offer({ label: option[0], apply: `${option[0]}: `, info: () => optionElement(option) });
  else {
    // A method of a model that the box names comes first.
    const forms = all.flatMap((entry) =>
      entry.forms.map(([label, signature]) => {
        const boost = Number(code.includes(signature.split(/[.(]/)[0] ?? ""));
        return { label, signature, boost, entry };
      }),
    );
    for (const { label, signature, boost, entry } of forms.sort((a, b) => b.boost - a.boost))
      if (/^\w+$/.test(label) && isMember(signature) === (here.is === "member"))
        offer({
          label,
          boost,
          detail: signature.replace(/^[^(]*/, ""),
          info: () => entryElement(entry),
        });
    const own = here.is === "member" ? /(\w+):(?!:)/g : /\b(?:let|const|fn|for|as)\s+(\w+)/g;
    for (const [, label = ""] of code.matchAll(own)) options.set(label, { label, boost: 2 });
    for (const label of here.is === "name" ? KEYWORDS : []) offer({ label });
    for (const label of (await reference()).others) offer({ label, boost: -5 });
  }
  return { from, options: [...options.values()], validFor: /^\w*$/ };
}

async function explain({ state }: EditorView, at: number): Promise<Tooltip | null> {
  const word = state.wordAt(at);
  if (!word) return null;
  const [code, all] = [state.doc.toString(), await entries()];
  const [name, here] = [code.slice(word.from, word.to), spot(code.slice(0, word.from))];
  const isMeant = ([form, signature]: [string, string]): boolean =>
    form === name &&
    (here.is === "member" ? isMember(signature) : here.is === "name" && code[word.to] === "(");
  const parts =
    here.is === "key"
      ? optionsOf(all, here.callee, code)
          .filter((option) => option[0] === name)
          .slice(0, 1)
          .map(optionElement)
      : all.filter(({ forms }) => forms.some(isMeant)).map(entryElement);
  return parts.length
    ? { pos: word.from, end: word.to, create: () => ({ dom: el("div", "docs", ...parts) }) }
    : null;
}

/** Where a line and a column of characters are, both from 1. */
export function position(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return from + [...text].slice(0, column - 1).join("").length;
}

async function underline(
  { state, hasFocus }: EditorView,
  isEdited: boolean,
): Promise<Diagnostic[]> {
  if (!hasFocus && !isEdited) return [];
  const faults: Fault[] = JSON.parse(await post("/check", state.doc.toString()).catch(() => "[]"));
  return faults.map(({ message, hint, at }) => {
    const from = position(state.doc, at.line, at.column);
    const said = withHint(message, hint);
    const to = Math.max(state.wordAt(from)?.to ?? 0, Math.min(from + 1, state.doc.lineAt(from).to));
    return {
      from,
      to,
      severity: "error",
      message: said,
      renderMessage: () => el("span", {}, ...withCode(said)),
    };
  });
}

/** `code` is what the editor starts with. That is not checked, since a page may have thousands of boxes. */
export function assist(code: string): Extension {
  void reference();
  return [
    autocompletion({
      override: [complete],
      icons: false,
      activateOnTypingDelay: 0,
      maxRenderedOptions: 40,
    }),
    hoverTooltip(explain),
    linter((view) => underline(view, view.state.doc.toString() !== code), { delay: 400 }),
  ];
}
