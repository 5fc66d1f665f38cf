// Line and scatter plots, as SVG that takes its colours from the page.

import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import { line } from "d3-shape";
import { el, svg } from "../dom";
import type { Plot, Series } from "../protocol";

type Scale = ScaleContinuousNumeric<number, number>;

const [WIDTH, HEIGHT] = [680, 300];
const [LEFT, RIGHT, TOP, BOTTOM] = [64, WIDTH - 20, 12, HEIGHT - 46];
const COLOURS = 6;

export function plot({
  series,
  x_label,
  y_label,
  x_range,
  y_range,
  log_x,
  log_y,
  points,
}: Plot): HTMLElement {
  const x = scale(
    series.map((one) => one.x),
    x_range,
    log_x,
  ).range([LEFT, RIGHT]);
  const y = scale(
    series.map((one) => one.y),
    y_range,
    log_y,
  ).range([BOTTOM, TOP]);
  const text = (words: string, attributes: Record<string, string | number>): SVGElement =>
    svg("text", { "text-anchor": "middle", ...attributes }, words);
  const across = ticks(x, 7).map(([at, label]) => text(label, { x: at, y: BOTTOM + 18 }));
  const up = ticks(y, 5).flatMap(([at, label]) => [
    svg("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: at, y2: at }),
    text(label, { x: LEFT - 8, y: at + 4, "text-anchor": "end" }),
  ]);
  // A nested svg clips what lies outside a given range.
  const [left, top, width, height] = [LEFT - 4, TOP - 4, RIGHT - LEFT + 8, BOTTOM - TOP + 8];
  const paths = series.map((one, index) =>
    svg("path", {
      class: `series series-${index % COLOURS} ${points ? "dots" : ""}`,
      d: path(one, x, y, points),
    }),
  );
  const chart = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `A plot of ${y_label ?? "y"} against ${x_label ?? "x"}`,
    },
    ...up,
    ...across,
    x_label && text(x_label, { x: (LEFT + RIGHT) / 2, y: HEIGHT - 6 }),
    y_label && text(y_label, { transform: `translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)` }),
    svg(
      "svg",
      { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` },
      ...paths,
    ),
  );
  const keys = series.map(
    ({ label }, index) => label && el("li", `series-${index % COLOURS}`, label),
  );
  return el("div", "chart", chart, keys.some(Boolean) && el("ul", "keys", ...keys));
}

function scale(values: number[][], range: [number, number] | null, log: boolean): Scale {
  const made: Scale = log ? scaleLog() : scaleLinear();
  if (range) return made.domain(range);
  const finite = values.flat().filter(Number.isFinite);
  if (finite.length === 0) return made;
  return made
    .domain([finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))])
    .nice();
}

function ticks(axis: Scale, count: number): [number, string][] {
  const format = axis.tickFormat(count, "~g");
  return axis
    .ticks(count)
    .flatMap((value): [number, string][] => (format(value) ? [[axis(value), String(value)]] : []));
}

/** A dot is a line of no length with round ends. So is a point with a gap on each side. */
function path(series: Series, x: Scale, y: Scale, dots: boolean): string {
  const places = series.y.map((value, index): [number, number] => [
    x(series.x[index] ?? Number.NaN),
    y(value),
  ]);
  const draw = line().defined((place) => place.every(Number.isFinite));
  return dots ? places.map((place) => draw([place]) ?? "").join("") : (draw(places) ?? "");
}
