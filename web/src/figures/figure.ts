// A figure with its caption.

import { el } from "../dom";
import { formatValue } from "../format";
import type { Figure, Table } from "../protocol";
import { stills } from "./panels";
import { plot } from "./plot";

export interface Download {
  href: string;
  download: string;
}

type Still = Exclude<Figure, { kind: "clip" | "live" }>;

export function figure(
  content: Still | HTMLElement,
  caption: string | null,
  legend: HTMLElement[],
  download: Download,
): HTMLElement {
  const isPicture =
    content instanceof HTMLElement || content.kind === "image" || content.kind === "montage";
  return el(
    "figure",
    content instanceof HTMLElement ? "clip" : content.kind,
    content instanceof HTMLElement ? content : draw(content, download),
    el(
      "figcaption",
      {},
      caption && el("span", {}, caption),
      ...legend,
      isPicture && el("a", { ...download, title: "Download as PNG" }, "Download"),
    ),
  );
}

export function scales(legend: string[]): HTMLElement[] {
  return legend.map((scale) => el("span", "legend", scale));
}

export function draw(content: Still, download?: Download): Element {
  switch (content.kind) {
    case "image":
      return stills([content.panel], 1, download);
    case "montage":
      return stills(content.panels, content.columns, download);
    case "plot":
      return plot(content);
    case "table":
      return table(content);
    case "file":
      return el(
        "a",
        { href: download?.href ?? "", download: content.name },
        `Download ${content.name}`,
      );
  }
}

function table({ columns, rows }: Table): HTMLElement {
  const align = (column: number): string =>
    /^-?[\d.]+(e.*)?$/.test(String(rows[0]?.[column])) ? "number" : "";
  const head = el("tr", {}, ...columns.map((name, column) => el("th", align(column), name)));
  const body = el("tbody");
  for (const row of rows)
    body.append(
      el("tr", {}, ...row.map((cell, column) => el("td", align(column), formatValue(cell)))),
    );
  return el(
    "div",
    { className: "scroller", tabIndex: 0 },
    el("table", {}, columns.length > 0 && el("thead", {}, head), body),
  );
}
