// The essay: the server's sanitised HTML, with boxes in their slots, formulas set and measures quoted.

import { chunk } from "../chunk";
import { el, whenIdle } from "../dom";
import { formatValue } from "../format";
import type { Output } from "./output";

/** What lies higher than this in the window is under the bar. */
const TOP = 48;
/** What the style sheet leaves out of the first frame. */
const LATER = ".opening > :nth-child(n + 17) *";

const loadKatex = chunk("katex.js", () => import("katex"));

export class Prose {
  readonly element = el("article", "prose");
  private html = "";
  private shown: string | undefined;
  private quotes: HTMLElement[] = [];
  private slots: HTMLElement[] = [];
  /** What each outermost node was when it came, before its formulas were set. */
  private readonly sources = new WeakMap<Node, string>();
  private covered: Element[] = [];

  /** The styles for formulas are loaded from `mathStyles` when they are needed, or else are there already. */
  constructor(private mathStyles?: string) {}

  /** It is shown by the next `place`, together with its boxes, so that the page does not jump. */
  prepare(html: string): void {
    this.html = html;
  }

  place(boxes: HTMLElement[]): void {
    const isMoved = (box: HTMLElement, index: number): boolean =>
      box.parentElement !== (this.slots[index] ?? this.element);
    if (this.html === this.shown && !boxes.some(isMoved)) return;
    const [focused, isFirst] = [document.activeElement, this.shown === undefined];
    const marks = [...this.element.children].map((child) => ({
      child,
      place: child.getBoundingClientRect(),
    }));
    // Laying out the whole page would hold up its first screen.
    if (isFirst && !location.hash && performance.getEntriesByType("navigation").every(isFresh)) {
      this.element.classList.add("opening");
      requestAnimationFrame(() => setTimeout(() => this.element.classList.remove("opening")));
    }
    this.render(boxes);
    const formulas = [...this.element.querySelectorAll<HTMLElement>(".math:not(:has(*))")];
    if (formulas[0]?.matches(LATER)) whenIdle(() => this.typeset(formulas));
    else if (formulas[0]) void this.typeset(formulas);
    // Unclosed HTML can swallow a slot, but never a box.
    for (const [index, box] of boxes.entries())
      if (isMoved(box, index)) (this.slots[index] ?? this.element).append(box);
    if (focused instanceof HTMLElement && focused !== document.activeElement)
      focused.focus({ preventScroll: true });
    // Whatever the reader was looking at stays where it was.
    const mark = marks.find(({ child, place }) => child.isConnected && place.bottom > TOP);
    if (mark && scrollY > 0) scrollBy(0, mark.child.getBoundingClientRect().top - mark.place.top);
    if (isFirst) linked()?.scrollIntoView();
  }

  /** How many boxes come before a node. */
  gapOf(node: Node): number {
    return this.slots.findLastIndex((slot) => follows(node, slot)) + 1;
  }

  /** Shows an editor in place of the text before a box, counting from 0. */
  cover(gap: number, editor: HTMLElement): void {
    const [after, before] = [this.slots[gap - 1], this.slots[gap]];
    const isInside = (child: Element): boolean =>
      child !== editor &&
      (!after || follows(child, after)) &&
      (!before || (follows(before, child) && !child.contains(before)));
    for (const child of this.covered) child.classList.remove("covered");
    this.covered = [...this.element.children].filter(isInside);
    for (const child of this.covered) child.classList.add("covered");
    const next =
      this.covered[0] ??
      [...this.element.children].find((child) => before && child.contains(before));
    if (editor.isConnected && editor.nextElementSibling === (next ?? null)) return;
    const focused = editor.querySelector<HTMLElement>(":focus");
    this.element.insertBefore(editor, next ?? null);
    focused?.focus({ preventScroll: true });
  }

  uncover(editor: HTMLElement): void {
    for (const child of this.covered.splice(0)) child.classList.remove("covered");
    editor.remove();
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

  /** Nodes that have not changed stay, and so do the slots of boxes. */
  private render(boxes: HTMLElement[]): void {
    const all = (selector: string): HTMLElement[] => [
      ...this.element.querySelectorAll<HTMLElement>(selector),
    ];
    const label = (section: Element): string | undefined => section.firstElementChild?.textContent;
    const opened = new Set(all("details[open]").map(label));
    const old = Map.groupBy([...this.element.childNodes].reverse(), (node) =>
      this.sources.get(node),
    );
    this.shown = this.html;
    const fresh = [...el("template", { innerHTML: this.html }).content.childNodes].map((node) => {
      if (node instanceof HTMLElement && node.dataset.box) {
        const slot = boxes[Number(node.dataset.box)]?.parentElement;
        const kept = slot?.parentElement === this.element ? slot : node;
        kept.dataset.box = node.dataset.box;
        this.sources.set(kept, "");
        return kept;
      }
      const source =
        node instanceof Element ? node.outerHTML : `${node.nodeName} ${node.textContent}`;
      this.sources.set(node, source);
      return old.get(source)?.pop() ?? node;
    });
    const wanted = new Set<Node>(fresh);
    for (const node of [...this.element.childNodes])
      if (this.sources.has(node) && !wanted.has(node)) node.remove();
    let next = this.element.firstChild;
    for (const node of wanted) {
      while (next && !wanted.has(next)) next = next.nextSibling;
      if (node === next) next = next.nextSibling;
      else this.element.insertBefore(node, next);
    }
    for (const section of all("details"))
      if (opened.has(label(section))) section.toggleAttribute("open", true);
    this.quotes = all("[data-quote]");
    this.slots = [];
    for (const slot of all("[data-box]"))
      if (boxes[Number(slot.dataset.box)]) this.slots[Number(slot.dataset.box)] = slot;
  }

  /** KaTeX is loaded only for a page that has a formula. */
  private async typeset(formulas: HTMLElement[]): Promise<void> {
    if (this.mathStyles)
      document.head.append(el("link", { rel: "stylesheet", href: this.mathStyles }));
    this.mathStyles = undefined;
    const { render } = (await loadKatex()).default;
    for (const formula of formulas) {
      if (formula.firstElementChild) continue;
      const displayMode = formula.classList.contains("math-display");
      render(formula.textContent, formula, {
        displayMode,
        throwOnError: false,
        strict: false,
        maxSize: 50,
      });
    }
  }
}

/** What the address points to within the page. */
function linked(): HTMLElement | null {
  try {
    return document.getElementById(decodeURIComponent(location.hash.slice(1)));
  } catch {
    // It has a `%` that starts no escape, as no heading's name does.
    return null;
  }
}

/** A reload, or a move through the history, may come back to any part of the page. */
function isFresh(visit: PerformanceEntry): boolean {
  return visit instanceof PerformanceNavigationTiming && visit.type === "navigate";
}

function follows(node: Node, other: Node | undefined): boolean {
  return (
    !!other &&
    (other.compareDocumentPosition(node) &
      (Node.DOCUMENT_POSITION_FOLLOWING | Node.DOCUMENT_POSITION_CONTAINS)) ===
      Node.DOCUMENT_POSITION_FOLLOWING
  );
}
