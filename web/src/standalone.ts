// The start of an exported file, which holds a recording of what a server would have sent.

import { showGallery } from "./gallery";
import { showExport } from "./page/exported";
import { decode } from "./page/link";
import type { Recording } from "./protocol";
import { restoreTheme } from "./theme";

const text = atob(document.getElementById("recording")?.textContent ?? "");
const bytes = new Uint8Array(text.length);
for (let at = 0; at < text.length; at += 1) bytes[at] = text.charCodeAt(at);
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
const recording = decode<Recording>(await new Response(unpacked).arrayBuffer());

restoreTheme();
if (recording.type === "index") showGallery(recording.gallery);
else showExport(recording);
