// The script reference, from the server, and its entries as elements.

import { type Child, el, withCode } from "./dom";
import type { Entry, Reference } from "./protocol";

export type Option = Entry["options"][number];

let loading: Promise<Reference> | undefined;

/** A failure is not remembered. */
export function reference(): Promise<Reference> {
  loading ??= fetch("/reference")
    .then((answer) => answer.json())
    .catch(() => {
      loading = undefined;
      return { topics: [], others: [] };
    });
  return loading;
}

export function entryElement({ forms, doc, options }: Entry): HTMLElement {
  return el(
    "div",
    "entry",
    el("p", "forms", ...forms.map(([, signature]) => el("code", {}, signature))),
    el("p", {}, ...words(doc)),
    ...options.map(optionElement),
  );
}

export function optionElement([name, takes, doc]: Option): HTMLElement {
  return el(
    "p",
    "option",
    el("code", {}, name),
    el("span", {}, ...words(doc), " ", el("i", {}, ...words(takes))),
  );
}

/** Markdown with its code marked, and its links as plain words. */
export function words(markdown: string): Child[] {
  return withCode(markdown.replace(/\[([^\]`]+)\]\([^)]+\)/g, "$1"));
}
