// The start of a page that a server has open.

import { restoreTheme } from "../theme";
import { Page } from "./page";

restoreTheme();
// A font is otherwise decoded only once some text needs it, which is too late for the first frame.
for (const font of [
  "1em 'Source Serif 4 Variable'",
  "italic 1em 'Source Serif 4 Variable'",
  "1em 'JetBrains Mono Variable'",
])
  void document.fonts.load(font);
new Page(location.pathname.slice("/page/".length));
