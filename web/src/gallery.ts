// A list of pages: the server's welcome page, or an exported site's index.

import { button, type Child, el, fill, withCode } from "./dom";
import { count } from "./format";
import { ask } from "./overlays";
import { post } from "./post";
import type { Card, Gallery } from "./protocol";
import { themeButton } from "./theme";

const EMPTY = "There are no pages here yet. Start one, copy an example, or write a `.md` file.";

export function showGallery({ folder, cards, truncated, writable }: Gallery): void {
  const items = cards.map((card) => ({ card, element: item(card, writable) }));
  const search = el("input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: "Search the pages",
  });
  const shelves = el("div");
  const shelf = (title: string, builtIn: boolean): Child[] => {
    const words = search.value.toLowerCase().split(/\s+/);
    const shown = items.filter(({ card }) => {
      const text = [card.path, card.title, card.summary, card.headings].join().toLowerCase();
      return card.built_in === builtIn && words.every((word) => text.includes(word));
    });
    return shown.length
      ? [el("h2", {}, title), el("ul", "shelf", ...shown.map(({ element }) => element))]
      : [];
  };
  const show = (): void => {
    const [own, examples] = [
      shelf(writable ? `In ${folder}` : "Pages", false),
      shelf("Built-in examples", true),
    ];
    const note = search.value
      ? own.length + examples.length === 0 && "No page has those words."
      : own.length === 0 && EMPTY;
    const cut =
      truncated && "Only the first pages are listed. Serve a smaller folder to see the rest.";
    fill(shelves, [
      ...own,
      ...[note, cut].map((text) => text && el("p", "quiet", ...withCode(text))),
      ...examples,
    ]);
  };
  search.oninput = show;
  show();
  const start = button("New page", "Start a page in this folder", () => create());
  start.className = "primary";
  document.body.append(
    el("header", "bar", el("span", "brand", "Orbium"), el("span", "gap"), themeButton()),
    el(
      "main",
      "gallery",
      el("h1", {}, writable ? "Small rules, watched closely" : folder),
      writable &&
        el(
          "p",
          "lead",
          "Each page is an essay that runs. Open one, change a number, and press Shift-Enter.",
        ),
      el("div", "tools", search, writable && start),
      shelves,
    ),
  );
}

function item(
  { path, href, thumbnail, title, summary, boxes, problem, built_in }: Card,
  writable: boolean,
): HTMLElement {
  const picture = thumbnail && el("img", { loading: "lazy", src: thumbnail, alt: "" });
  if (picture) {
    picture.onerror = () => picture.remove();
    picture.onload = () => picture.classList.toggle("crisp", picture.naturalWidth < 100);
  }
  const link = el(
    "a",
    { className: "card", href },
    el("div", "thumbnail", picture),
    el("h3", {}, title ?? path),
    problem ? el("p", "problem", `It cannot be opened: ${problem}.`) : el("p", {}, summary),
    el("small", {}, `${path} · ${count(boxes, "box", "boxes")}`),
  );
  return el(
    "li",
    {},
    link,
    writable && built_in && button("Copy", `Copy ${path} to edit`, () => create(path)),
  );
}

function create(from?: string): void {
  const [title, name] = from ? [`Copy ${from}`, `my-${from}`] : ["New page", "my-page.md"];
  ask(title, "The file goes in the served folder.", name, async (name) => {
    location.href = await post("/new", JSON.stringify({ name, from }), "application/json");
  });
}
