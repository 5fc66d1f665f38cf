// Colouring and indentation for Rhai, with Orbium's markers.

import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const KEYWORD =
  /^(let|const|fn|private|if|else|switch|for|in|while|do|until|loop|break|continue|return|throw|try|catch|import|export|as|this)\b/;

/** What is open, innermost last: a bracket (a newline if it ended its line), a backtick, or a comment. */
type Open = string[];

const language = StreamLanguage.define<Open>({
  name: "rhai",
  startState: () => [],
  copyState: (open) => [...open],
  token(stream, open) {
    if (stream.sol() && stream.match(/^\s*:::.*/)) return "meta";
    if (open.at(-1) === "`") return template(stream, open);
    if (stream.match("/*")) open.push("/*");
    if (open.at(-1) !== "/*") return code(stream, open);
    if (stream.match("*/")) open.pop();
    else if (stream.current() === "") stream.next();
    return "comment";
  },
  // Brackets that open together, as in `life(#{`, indent once.
  indent: (open, after, { unit }) =>
    unit * (open.filter((bracket) => bracket === "\n").length - (/^[)\]}]/.test(after) ? 1 : 0)),
  languageData: {
    commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
    closeBrackets: { brackets: ["(", "[", "{", '"', "`"] },
    indentOnInput: /^\s*[)\]}]$/,
  },
});

function template(stream: StringStream, open: Open): string {
  if (stream.match("${")) open.push("{");
  else if (stream.eat("`")) open.pop();
  else stream.next();
  return "string";
}

function code(stream: StringStream, open: Open): string | null {
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^"(\\.|[^"\\])*"?/) || stream.match(/^'(\\.|[^'\\])+'/)) return "string";
  if (
    stream.match(/^(0[xob][\da-f_]+|\d[\d_]*(\.\d[\d_]*)?(e[+-]?\d+)?)/i) ||
    stream.match(/^(true|false)\b/)
  )
    return "number";
  if (stream.match(KEYWORD)) return "keyword";
  if (stream.match(/^\w+/)) return stream.peek() === "(" ? "variableName.function" : null;
  const symbol = stream.next() ?? "";
  if ("([{".includes(symbol)) open.push(stream.match(/^\s*(\/\/.*)?$/, false) ? "\n" : symbol);
  else if (symbol === "`") open.push(symbol);
  else if (")]}".includes(symbol)) open.pop();
  return open.at(-1) === "`" ? "string" : null;
}

const colours = HighlightStyle.define([
  { tag: tags.meta, class: "token-marker" },
  { tag: tags.comment, class: "token-comment" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.number, class: "token-number" },
  { tag: tags.keyword, class: "token-keyword" },
  { tag: tags.function(tags.variableName), class: "token-call" },
]);

export const rhai: Extension = [language, syntaxHighlighting(colours)];
