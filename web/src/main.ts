// The start of the server's welcome page.

import { showGallery } from "./gallery";
import { restoreTheme } from "./theme";

restoreTheme();
showGallery(await (await fetch("/gallery")).json());
