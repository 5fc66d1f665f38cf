// The essay: the server's sanitised HTML, with boxes in their slots, formulas set and measures quoted.

import { el } from "../dom";
import { formatValue } from "../format";
import type { Output } from "./output";

export class Prose {
  readonly element = el("article", "prose");
  private html = "";
  private shown: string | undefined;
  private quotes: HTMLElement[] = [];
  private slots = new Map<string | undefined, HTMLElement>();

  /** It is shown by the next `place`, together with its boxes, so that the page does not jump. */
  prepare(html: string): void {
    this.html = html;
  }

  place(boxes: HTMLElement[]): void {
    const [focused, scrolled, isFirst] = [
      document.activeElement,
      scrollY,
      this.shown === undefined,
    ];
    const isNew = this.html !== this.shown;
    if (isNew) this.render();
    boxes.forEach((box, index) => {
      // Unclosed HTML can swallow a slot, but never a box.
      const slot = this.slots.get(String(index)) ?? this.element;
      if (box.parentElement !== slot) slot.append(box);
    });
    if (!isNew) return;
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    scrollTo({ top: scrolled, behavior: "instant" });
    if (isFirst)
      document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
  }

  showQuotes(outputOf: (box: string) => Output | undefined): void {
    for (const quote of this.quotes) {
      const { quote: box = "", measure = "", digits } = quote.dataset;
      const output = outputOf(box);
      const value = output?.measures.get(measure);
      quote.classList.toggle("old", value === undefined);
      quote.title = `${measure}, measured by ${box}`;
      if (value === undefined && !output?.finished) continue;
      const text =
        value === undefined
          ? "?"
          : formatValue(value, digits === undefined ? undefined : Number(digits));
      if (quote.textContent !== text) quote.textContent = text;
    }
  }

  private render(): void {
    const sections = (): HTMLDetailsElement[] => [...this.element.querySelectorAll("details")];
    const label = (section: HTMLDetailsElement): string | undefined =>
      section.firstElementChild?.textContent;
    const opened = new Set(
      sections()
        .filter((section) => section.open)
        .map(label),
    );
    this.element.innerHTML = this.shown = this.html;
    for (const section of sections()) section.open ||= opened.has(label(section));
    const all = (selector: string): HTMLElement[] => [
      ...this.element.querySelectorAll<HTMLElement>(selector),
    ];
    this.quotes = all("[data-quote]");
    this.slots = new Map(all("[data-box]").map((slot) => [slot.dataset.box, slot]));
    void typeset(all(".math"));
  }
}

let katex: Promise<typeof import("katex")> | undefined;

/** KaTeX is loaded only for a page that has a formula. */
async function typeset(formulas: HTMLElement[]): Promise<void> {
  if (formulas.length === 0) return;
  if (!katex) document.head.append(el("link", { rel: "stylesheet", href: "/assets/math.css" }));
  katex ??= import("katex");
  const { render } = (await katex).default;
  for (const formula of formulas) {
    const displayMode = formula.classList.contains("math-display");
    render(formula.textContent, formula, {
      displayMode,
      throwOnError: false,
      strict: false,
      maxSize: 50,
    });
  }
}
