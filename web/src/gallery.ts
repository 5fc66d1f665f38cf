// The welcome page: the served folder's pages, then the built-in examples.

import { type Child, el, withCode } from "./dom";
import { count } from "./format";
import type { Card, Gallery } from "./protocol";
import { themeButton } from "./theme";

export async function showGallery(): Promise<void> {
  const gallery: Gallery = await (await fetch("/gallery")).json();
  const own = gallery.cards.filter((card) => !card.built_in);
  const examples = gallery.cards.filter((card) => card.built_in);
  const empty = "There are no pages here yet. Open an example and save it, or write a `.md` file.";
  document.body.append(
    el(
      "header",
      "bar",
      el("a", { className: "brand", href: "/" }, "Orbium"),
      el("span", "gap"),
      themeButton(),
    ),
    el(
      "main",
      "gallery",
      el("h1", {}, "Small rules, watched closely"),
      el(
        "p",
        "lead",
        "Each page is an essay that runs. Open one, change a number, and press Shift-Enter.",
      ),
      el("h2", {}, `In ${gallery.folder}`),
      own.length ? shelf(own) : el("p", "quiet", ...withCode(empty)),
      gallery.truncated &&
        el(
          "p",
          "quiet",
          `Only the first ${own.length} are listed. Serve a smaller folder to see the rest.`,
        ),
      ...(examples.length ? [el("h2", {}, "Built-in examples"), shelf(examples)] : []),
    ),
  );
}

function shelf(cards: Card[]): HTMLElement {
  return el("ul", "shelf", ...cards.map((card) => el("li", {}, link(card))));
}

function link({ path, title, summary, boxes, problem }: Card): Child {
  return el(
    "a",
    { className: "card", href: `/page/${path.split("/").map(encodeURIComponent).join("/")}` },
    el("h3", {}, title ?? path),
    problem ? el("p", "problem", `It cannot be opened: ${problem}.`) : el("p", {}, summary),
    el("small", {}, `${path} · ${count(boxes, "box", "boxes")}`),
  );
}
