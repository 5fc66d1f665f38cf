// A page as it was when it was exported. Its clips play, and nothing runs.

import { el } from "../dom";
import type { Recording } from "../protocol";
import { themeButton } from "../theme";
import { Boxes } from "./boxes";
import { Contents } from "./contents";
import { Prose } from "./prose";

export function showExport({ file, home, updates }: Extract<Recording, { type: "page" }>): void {
  const [prose, contents, boxes] = [new Prose(), new Contents(), new Boxes(file)];
  const brand = home
    ? el("a", { className: "brand", href: home }, "All pages")
    : el("span", "brand", "Orbium");
  const bar = el("div", "bar", brand, el("span", "file", file), el("span", "gap"), themeButton());
  document.body.append(
    el("header", "top", bar),
    el("div", "layout", contents.element, el("main", {}, prose.element)),
  );
  for (const update of updates) {
    boxes.apply(update);
    if (update.type === "page") prose.place(boxes.arrange(update.boxes));
    if (update.type !== "prose") continue;
    prose.prepare(update.html);
    contents.show(update.headings);
  }
  prose.showQuotes((name) => boxes.named(name)?.output);
}
