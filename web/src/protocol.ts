// Generated from the Rust types. ORBIUM_UPDATE=1 tests/run rewrites it.

export type Command = { "type": "edit", id: number, base: string, code: string, } | { "type": "change", change: Change, } | { "type": "run", id: number, } | { "type": "run_all" } | { "type": "stop", id: number, } | { "type": "stop_all" } | { "type": "set", id: number, name: string, value: Value, } | { "type": "shown", id: number, run: number, number: number, } | { "type": "visible", ids: Array<number>, } | { "type": "save" } | { "type": "revert" } | { "type": "resolve", keep_mine: boolean, };

export type Update = { "type": "hello", session: string, key: string, 
/**
 * Clips can be saved as MP4.
 */
mp4: boolean, } | { "type": "refused", reason: string, } | { "type": "box" } & BoxView | { "type": "prose", html: string, title: string | null, headings: Array<Heading>, 
/**
 * The markdown before each box, and after the last.
 */
sources: Array<string>, } | { "type": "page" } & PageView | { "type": "run", id: number, run: number, status: Status, stale: boolean, from: number, events: Array<Event>, } | { "type": "inputs", id: number, values: { [key in string]: Value }, } | { "type": "ack", edits: number, };

export type BoxView = { id: number, name: string, kind: Kind, code: string, 
/**
 * Where the code's first character is in the file: its line, and the characters before it.
 */
line: number, indent: number, };

export type PageView = { boxes: Array<number>, diagnostics: Array<Diagnostic>, unsaved: boolean, on_disk: boolean, can_undo: boolean, can_redo: boolean, 
/**
 * How the draft differs from a file that it could not be merged with, as a unified diff.
 */
conflict: string | null, notice: string | null, };

export type Status = "idle" | "queued" | "running" | "done" | "stopped";

export type Change = { "kind": "prose", before: number | null, base: string, text: string, } | { "kind": "insert", after: number | null, code: string, } | { "kind": "move", id: number, up: boolean, } | { "kind": "rename", id: number, name: string, } | { "kind": "delete", id: number, } | { "kind": "undo" } | { "kind": "redo" };

export type Gallery = { folder: string, cards: Array<Card>, 
/**
 * The folder has more pages than are listed.
 */
truncated: boolean, 
/**
 * Pages can be made in it.
 */
writable: boolean, };

export type Card = { path: string, href: string, thumbnail: string | null, title: string | null, summary: string | null, 
/**
 * To be searched.
 */
headings: Array<string>, boxes: number, built_in: boolean, 
/**
 * Why it cannot be opened.
 */
problem: string | null, };

export type Recording = { "type": "page", file: string, home: string | null, updates: Array<Update>, } | { "type": "index", gallery: Gallery, };

export type Reference = { topics: Array<Topic>, 
/**
 * Rhai's own functions and methods.
 */
others: Array<string>, };

export type Topic = { title: string, introduction: string, example: string, entries: Array<Entry>, };

export type Entry = { 
/**
 * Each name, and how it is written.
 */
forms: Array<[string, string]>, doc: string, 
/**
 * Each name, what it takes, and what it means.
 */
options: Array<[string, string, string]>, };

export type Kind = "static" | "live";

export type Heading = { level: number, text: string, 
/**
 * Unique on the page.
 */
slug: string, };

export type Diagnostic = { 
/**
 * Given when the place is not in the file being read, but in one that it imports.
 */
file?: string, 
/**
 * From 1, or 0 for the file as a whole.
 */
line: number, 
/**
 * In characters, from 1.
 */
column: number, message: string, hint?: string, };

export type Event = { "type": "print", text: string, } | { "type": "tail", omitted: number, lines: Array<string>, } | { "type": "measure", name: string, value: Value, } | { "type": "check", claim: string, holds: boolean, at: Place, } | { "type": "timing", label: string, seconds: number, } | { "type": "figure", figure: Figure, caption: string | null, legend: Array<string>, } | { "type": "frame", step: number, panels: Array<Panel>, } | { "type": "live", number: number, fps: number, figure: Figure, legend: Array<string>, readings: Array<Event>, reads: Array<string>, } | { "type": "progress", label: string, done: number, total: number, } | { "type": "input", name: string, control: Control, value: Value, } | { "type": "device", name: string, gpu: boolean, } | { "type": "read", path: string, digest: string | null, } | { "type": "error" } & Fault | { "type": "done", seconds: number, cached: boolean, };

export type Value = null | boolean | bigint | number | string | Array<Value> | { [key in string]: Value };

export type Control = { "kind": "slider", min: number, max: number, step: number | null, } | { "kind": "toggle" } | { "kind": "choice", options: Array<string>, } | { "kind": "pointer" };

export type Fault = { message: string, hint: string | null, at: Place, };

export type Place = { origin: Origin, 
/**
 * From 1, as is the column.
 */
line: number, column: number, 
/**
 * The text of the line.
 */
excerpt: string, };

export type Origin = { "in": "own" } | { "in": "box", "name": string } | { "in": "file", "name": string };

export type Figure = { "kind": "image", panel: Panel, } | { "kind": "montage", panels: Array<Panel>, columns: number, } | { "kind": "clip", frames: number, seconds: number, columns: number, } | { "kind": "live" } | { "kind": "plot", plot: Plot, svg: string, keys: Array<[string, number]>, } | { "kind": "table" } & Table | { "kind": "file", name: string, file: Saved, };

export type Panel = { label: string, width: number, height: number, 
/**
 * The extent of what it shows, in the model's units.
 */
world: [number, number], 
/**
 * A PNG, or in an exported clip a WebP, which may be smaller. Or else plain red, green, blue and alpha bytes.
 */
data: Uint8Array<ArrayBuffer>, is_encoded: boolean, 
/**
 * Of the size and the colours, so it does not depend on how they are encoded.
 */
digest: string, 
/**
 * What it shows, as a file.
 */
saved: Saved | null, 
/**
 * What it shows, to be turned round.
 */
solid: Solid | null, };

export type Saved = { extension: string, text: string, };

export type Solid = { 
/**
 * Three 32-bit floats for each vertex. Without triangles, each two are a segment, or a dot if
 * they are the same.
 */
points: Uint8Array<ArrayBuffer>, 
/**
 * Three 32-bit indices for each.
 */
triangles: Uint8Array<ArrayBuffer>, 
/**
 * For each run of segments that look alike: how many there are, their colour, opacity and width.
 */
strokes: Array<[number, [number, number, number], number, number]>, 
/**
 * The left, top, right and bottom of the picture. A mesh's holds the sphere round its bounds.
 */
window: [number, number, number, number], 
/**
 * For a whole scene: the axis through the origin that it is turned round.
 */
up: [number, number, number] | null, 
/**
 * Three bytes for each triangle, or for none.
 */
colors: Uint8Array<ArrayBuffer>, };

export type Plot = { series: Array<Series>, x_label: string | null, y_label: string | null, x_range: [number, number] | null, y_range: [number, number] | null, log_x: boolean, log_y: boolean, 
/**
 * Dots, not lines.
 */
points: boolean, };

export type Series = { label: string, x: Array<number>, y: Array<number>, 
/**
 * A low and a high for each point, or for none.
 */
band: Array<[number, number]>, 
/**
 * It is drawn in grey.
 */
is_control: boolean, };

export type Table = { 
/**
 * Empty for a table with no heading row.
 */
columns: Array<string>, rows: Array<Array<Value>>, 
/**
 * For a heat map, each cell's colour.
 */
shades: Array<Array<[number, number, number] | null>>, };
