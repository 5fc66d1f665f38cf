// The keys, and the reference with a search box.

import { el, fill } from "./dom";
import { dialog } from "./overlays";
import type { Entry, Topic } from "./protocol";
import { entryElement, reference, words } from "./reference";

const KEYS: [string, string][] = [
  ["Shift-Enter", "Run the box, or show the text"],
  ["Ctrl-S", "Save"],
  ["Ctrl-.", "Stop every box"],
  ["Ctrl-Space", "List functions, methods or options"],
  ["Double-click", "Edit a paragraph"],
  ["Ctrl-Z, Ctrl-Shift-Z", "Undo and redo: typing in a box, or else changes to the page"],
  ["Ctrl-/", "Comment lines out, or back in"],
  ["Ctrl-], Ctrl-[", "Indent and outdent"],
  ["Ctrl-Shift-], Ctrl-Shift-[", "Open and close a fold"],
  ["F1, ?", "Show this help"],
];

export async function showHelp(): Promise<void> {
  const { topics } = await reference();
  if (document.querySelector("dialog")) return;
  const search = el("input", {
    type: "search",
    placeholder: "Search the reference",
    ariaLabel: "Search the reference",
  });
  const results = el("div", { className: "results", tabIndex: 0 });
  search.oninput = () => {
    const query = search.value.trim().toLowerCase();
    fill(results, query ? found(topics, query) : [keys(), ...topics.map(topicElement)]);
  };
  search.dispatchEvent(new Event("input"));
  dialog("help", "Help", search, results);
  search.focus();
}

function keys(): HTMLElement {
  const isMac = navigator.platform.startsWith("Mac");
  const rows = KEYS.map(([key, does]) =>
    el("p", "option", el("kbd", {}, isMac ? key.replace(/Ctrl(?!-Space)/g, "⌘") : key), does),
  );
  return el("details", { open: true }, el("summary", {}, "Keys"), ...rows);
}

function topicElement({ title, introduction, example, entries }: Topic): HTMLElement {
  const parts = [
    el("p", {}, ...words(introduction)),
    el("pre", {}, example),
    ...entries.map(entryElement),
  ];
  return el("details", {}, el("summary", {}, title), ...parts);
}

/** Those with every word: the exact name first, then names, then the rest. */
function found(topics: Topic[], query: string): HTMLElement[] {
  const rank = ({ forms }: Entry): number =>
    Math.min(...forms.map(([name]) => (name === query ? 0 : name.includes(query) ? 1 : 2)));
  const matches = topics.flatMap(({ title, entries }) =>
    entries.filter((entry) => {
      const text = [title, entry.forms, entry.doc, entry.options].join().toLowerCase();
      return query.split(/\s+/).every((word) => text.includes(word));
    }),
  );
  if (matches.length === 0) return [el("p", "quiet", "Nothing in the reference has those words.")];
  return matches.sort((a, b) => rank(a) - rank(b)).map(entryElement);
}
