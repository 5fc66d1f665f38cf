// A figure with its caption.

import { el } from "../dom";
import { formatValue } from "../format";
import type { Figure, Table, Value } from "../protocol";
import { type Download, links } from "./links";
import { stills } from "./panels";
import { plot } from "./plot";

type Still = Exclude<Figure, { kind: "clip" | "live" }>;

const KINDS: Partial<Record<Figure["kind"], string[]>> = {
  clip: ["png", "gif", "mp4"],
  plot: ["png", "svg", "json"],
  table: ["png", "csv"],
  file: [],
};

/** One that moves is shown by its `player`. */
export function figure(
  content: Figure,
  caption: string | null,
  legend: HTMLElement[],
  download: Download | undefined,
  player?: HTMLElement,
): HTMLElement {
  const moves = content.kind === "clip" || content.kind === "live";
  const kinds = (KINDS[content.kind] ?? ["png"]).filter((kind) => kind !== "mp4" || download?.mp4);
  return el(
    "figure",
    moves ? "clip" : content.kind,
    moves ? player : draw(content, download),
    el(
      "figcaption",
      {},
      caption && el("span", {}, caption),
      ...legend,
      links("saves", download, kinds),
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
        {
          href:
            download?.href ??
            `data:application/octet-stream,${encodeURIComponent(content.file.text)}`,
          download: content.name,
        },
        `Download ${content.name}`,
      );
  }
}

function table({ columns, rows, shades }: Table): HTMLElement {
  const align = (column: number): string =>
    /^-?[\d.]+(e.*)?$/.test(String(rows[0]?.[column])) ? "number" : "";
  const head = el("tr", {}, ...columns.map((name, column) => el("th", align(column), name)));
  const body = el("tbody");
  const cell = (value: Value, row: number, column: number): HTMLElement => {
    const shade = shades[row]?.[column];
    const text = shade && typeof value === "number" ? +value.toPrecision(3) : value;
    const element = el("td", align(column), formatValue(text));
    if (shade) {
      element.style.background = `rgb(${shade.join(" ")})`;
      element.style.color =
        0.21 * shade[0] + 0.72 * shade[1] + 0.07 * shade[2] > 116 ? "#000" : "#fff";
    }
    return element;
  };
  for (const [row, values] of rows.entries())
    body.append(el("tr", {}, ...values.map((value, column) => cell(value, row, column))));
  return el(
    "div",
    { className: "scroller", tabIndex: 0 },
    el("table", {}, columns.length > 0 && el("thead", {}, head), body),
  );
}
