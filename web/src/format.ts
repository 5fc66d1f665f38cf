// Values as a reader sees them.

import type { Value } from "./protocol";

/** Floats are rounded to `digits` after the point, or else to six significant figures. */
export function formatValue(value: Value, digits?: number): string {
  if (typeof value === "string") return value;
  if (typeof value === "number") {
    if (digits !== undefined) return value.toFixed(Math.min(digits, 100));
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  }
  const inner = (item: Value): string =>
    typeof item === "string" ? JSON.stringify(item) : formatValue(item, digits);
  if (value === null) return "()";
  if (Array.isArray(value)) return `[${value.map(inner).join(", ")}]`;
  if (typeof value !== "object") return String(value);
  const entries = Object.entries(value).map(([key, item]) => `${key}: ${inner(item ?? null)}`);
  return `#{ ${entries.join(", ")} }`;
}

export function formatSeconds(seconds: number): string {
  if (seconds >= 1) return `${seconds.toFixed(1)} s`;
  return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
}

export function count(number: number, one: string, many: string): string {
  return `${number} ${number === 1 ? one : many}`;
}

export function withHint(message: string, hint: string | null | undefined): string {
  return hint ? `${message} (${hint})` : message;
}
