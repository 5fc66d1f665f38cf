// The start of a page that a server has open.

import { restoreTheme } from "../theme";
import { Page } from "./page";

restoreTheme();
new Page(location.pathname.slice("/page/".length));
