// Code as the editor will show it. A page's first screen need not then wait for the editor to load.

import { type Child, el } from "../dom";
import { findFolds, type Open, token } from "./syntax";

export function listing(code: string, firstLine: number): HTMLElement {
  const [lines, open, element] = [code.split("\n"), [] as Open, el("div", "listing")];
  const folds = findFolds(lines);
  for (let index = 0; index < lines.length; index++) {
    const [line = "", fold] = [lines[index], folds.get(index)];
    const row = el("div", {}, ...(fold ? [el("span", "fold", fold.label)] : coloured(line, open)));
    row.dataset.line = String(firstLine + index);
    element.append(row);
    index = fold?.last ?? index;
  }
  return element;
}

function coloured(line: string, open: Open): Child[] {
  const parts: Child[] = [];
  for (let at = 0; at < line.length; ) {
    const [end, kind] = token(line, at, open);
    parts.push(kind ? el("span", `token-${kind}`, line.slice(at, end)) : line.slice(at, end));
    at = end;
  }
  return parts;
}
