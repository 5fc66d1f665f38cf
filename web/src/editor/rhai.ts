// Colouring and indentation in the editor.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type Tag, tags } from "@lezer/highlight";
import { type Kind, type Open, token } from "./syntax";

const TAGS: Record<Kind, Tag> = {
  marker: tags.meta,
  comment: tags.comment,
  string: tags.string,
  number: tags.number,
  keyword: tags.keyword,
  call: tags.function(tags.variableName),
};

const language = StreamLanguage.define<Open>({
  name: "rhai",
  startState: () => [],
  copyState: (open) => [...open],
  token(stream, open) {
    const [end, kind] = token(stream.string, stream.pos, open);
    stream.pos = end;
    return kind ?? null;
  },
  tokenTable: TAGS,
  // Brackets that open together, as in `life(#{`, indent once.
  indent: (open, after, { unit }) =>
    unit * (open.filter((bracket) => bracket === "\n").length - (/^[)\]}]/.test(after) ? 1 : 0)),
  languageData: {
    commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
    closeBrackets: { brackets: ["(", "[", "{", '"', "`"] },
    indentOnInput: /^\s*[)\]}]$/,
  },
});

const colours = HighlightStyle.define(
  Object.entries(TAGS).map(([kind, tag]) => ({ tag, class: `token-${kind}` })),
);

export const rhai: Extension = [language, syntaxHighlighting(colours)];
