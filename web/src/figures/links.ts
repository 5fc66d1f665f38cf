// Links that save a figure, or one panel of it.

import { type Child, el } from "../dom";

export interface Download {
  href: string;
  /** Of the file, without its extension. */
  name: string;
  /** The server can make MP4. */
  mp4: boolean;
}

export function links(
  className: string,
  download: Download | undefined,
  kinds: string[],
  panel?: number,
): Child {
  if (!download || kinds.length === 0) return null;
  const link = (kind: string): HTMLElement => {
    const href = `${download.href}?kind=${kind}${panel === undefined ? "" : `&panel=${panel}`}`;
    const label = kind.toUpperCase();
    return el(
      "a",
      { href, download: `${download.name}.${kind}`, title: `Download as ${label}` },
      label,
    );
  };
  return el("span", className, ...kinds.map(link));
}
