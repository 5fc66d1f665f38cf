// Building elements. Children that are strings become text, never markup.

export type Child = Node | string | null | undefined | false;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const given = typeof properties === "string" ? { className: properties } : properties;
  const element = Object.assign(document.createElement(tag), given);
  fill(element, children);
  return element;
}

export function fill(parent: Element, children: Child[]): void {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

export function button(label: string, title: string, onclick: () => void): HTMLButtonElement {
  return el("button", { type: "button", title, onclick }, label);
}

/** A message in which `backticks` mark code. */
export function withCode(message: string): Child[] {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

const watchers = new WeakMap<Element, (visible: boolean) => void>();
const observer = new IntersectionObserver(
  (entries) => {
    for (const entry of entries) watchers.get(entry.target)?.(entry.isIntersecting);
  },
  { rootMargin: "120px" },
);

/** Reports when an element comes on screen or leaves it. Returns a function that ends the reports. */
export function whenVisible(element: Element, report: (visible: boolean) => void): () => void {
  watchers.set(element, report);
  observer.observe(element);
  return () => observer.unobserve(element);
}

/** Puts work off until the screen is drawn, and then does one piece in each frame. */
export function whenIdle(work: () => unknown): void {
  idle = idle
    .then(async () => {
      await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      await work();
    })
    .catch(reportError);
}

let idle: Promise<void> = Promise.resolve();
