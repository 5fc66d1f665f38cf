// The list of a page's headings.

import { el, fill } from "../dom";
import type { Heading } from "../protocol";

export class Contents {
  readonly element = el("nav", { className: "contents", ariaLabel: "Contents" });

  show(headings: Heading[]): void {
    const listed = headings.filter(({ level }, index) => level <= 3 && (level > 1 || index > 0));
    const items = listed.map(({ level, slug, text }) =>
      el("li", `level-${level}`, el("a", { href: `#${slug}` }, text)),
    );
    const list = el("ol");
    fill(list, items);
    const open = matchMedia("(min-width: 78rem)").matches;
    fill(this.element, [
      items.length > 1 && el("details", { open }, el("summary", {}, "Contents"), list),
    ]);
  }
}
