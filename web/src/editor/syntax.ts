// Rhai's tokens and Orbium's folds, for the editor and for the listing that stands in for it.

export type Kind = "marker" | "comment" | "string" | "number" | "keyword" | "call";

/** What is open, innermost last: a bracket (a newline if it ended its line), a backtick, or a comment. */
export type Open = string[];

const WORDS: [RegExp, Kind | undefined][] = [
  [/\s+/y, undefined],
  [/\/\/.*/y, "comment"],
  [/"(\\.|[^"\\])*"?|'(\\.|[^'\\])+'/y, "string"],
  [/0[xob][\da-f_]+|\d[\d_]*(\.\d[\d_]*)?(e[+-]?\d+)?|(true|false)\b/iy, "number"],
  [
    /(let|const|fn|private|if|else|switch|for|in|while|do|until|loop|break|continue|return|throw|try|catch|import|export|as|this)\b/y,
    "keyword",
  ],
  [/\w+(?=\()/y, "call"],
  [/\w+/y, undefined],
];
const FOLD = /^\s*:{3,}\s*(fold|endfold)(?:\s+(.*))?$/i;

/** Where the token that starts at a place in a line ends, and its kind. It keeps `open` up to date. */
export function token(line: string, at: number, open: Open): [number, Kind | undefined] {
  const has = (text: string): boolean => line.startsWith(text, at);
  if (at === 0 && /^\s*:::/.test(line)) return [line.length, "marker"];
  if (open.at(-1) === "`") {
    if (has("${")) open.push("{");
    else if (has("`")) open.pop();
    return [at + (has("${") ? 2 : 1), "string"];
  }
  if (has("/*") || open.at(-1) === "/*") {
    if (has("/*")) open.push("/*");
    else if (has("*/")) open.pop();
    return [at + (has("/*") || has("*/") ? 2 : 1), "comment"];
  }
  for (const [pattern, kind] of WORDS) {
    pattern.lastIndex = at;
    if (pattern.test(line)) return [pattern.lastIndex, kind];
  }
  const symbol = String.fromCodePoint(line.codePointAt(at) ?? 0);
  // The editor types closing brackets ahead, and a new line pushes them down.
  if ("([{".includes(symbol))
    open.push(/^[\s)\]},;]*(\/\/.*)?$/.test(line.slice(at + 1)) ? "\n" : symbol);
  else if (symbol === "`") open.push(symbol);
  else if (")]}".includes(symbol)) open.pop();
  return [at + symbol.length, open.at(-1) === "`" ? "string" : undefined];
}

/** Each fold's last line and label, by its first line. They count from 0. */
export function findFolds(lines: string[]): Map<number, { last: number; label: string }> {
  const [closed, open] = [new Map(), [] as { first: number; label: string }[]];
  lines.forEach((line, index) => {
    const [, word, label = ""] = FOLD.exec(line) ?? [];
    if (word?.toLowerCase() === "fold") open.push({ first: index, label: label.trim() || "more" });
    else if (word) {
      const start = open.pop();
      if (start) closed.set(start.first, { last: index, label: start.label });
    }
  });
  return closed;
}
