import { showGallery } from "./gallery";
import { restoreTheme } from "./theme";

restoreTheme();
if (location.pathname.startsWith("/page/")) {
  const { Page } = await import("./page/page");
  new Page(location.pathname.slice("/page/".length));
} else {
  showGallery(await (await fetch("/gallery")).json());
}
