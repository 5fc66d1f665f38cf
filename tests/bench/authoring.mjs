// Times writing and reopening pages in Chromium, and prints the figures in seconds as JSON.
import { readFileSync } from "node:fs";
import { fence, Orbium } from "../browser/orbium.mjs";
import { Tab } from "./chromium.mjs";

const orbium = new Orbium();
orbium.write("life.md", readFileSync(new URL("../../documents/spatial-life.md", import.meta.url)));
orbium.write(
  "long.md",
  Array.from(
    { length: 500 },
    (_, n) => `Paragraph ${n}.\n\n${fence(`b${n}`, `let x = ${n};\n`)}`,
  ).join(""),
);
orbium.write("short.md", fence("a", "let x = 1;\n"));
orbium.command("run", "life.md");
const tab = await new Tab().start();
const quantile = (all, share) => all.sort((a, b) => a - b)[Math.floor(all.length * share)] / 1000;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Each is a new server, so only the disk has the results.
const reopenings = [];
for (let turn = 0; turn < 7; turn++) {
  await tab.send("Page.navigate", { url: "about:blank" });
  await orbium.stop();
  await orbium.start();
  await pause(300);
  await tab.send("Page.navigate", { url: orbium.address("life.md") });
  reopenings.push(await tab.evaluate(firstScreen));
}

const [[completions], [, strokes]] = [await type("short.md"), await type("long.md")];
console.log(
  JSON.stringify({
    "cached first screen": quantile(
      reopenings.map((times) => times.drawn),
      0.5,
    ),
    "its editor": quantile(
      reopenings.map((times) => times.editable),
      0.5,
    ),
    completion: quantile(completions, 0.5),
    "a key, 500 boxes": quantile(strokes, 0.5),
    "the same, 95th of 100": quantile(strokes, 0.95),
  }),
);
await tab.close();
await orbium.close();

/** Runs in the page. It gives the times from the request until the screen is painted whole, and can be typed in. */
async function firstScreen() {
  const painted = async (holds) => {
    do await new Promise(requestAnimationFrame);
    while (!holds());
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now();
  };
  const isShown = (element) =>
    element.checkVisibility() && element.getBoundingClientRect().top < innerHeight;
  const pending =
    ".box:not([data-status=done]), .player:not([data-frame]), .math:not(:has(*)), .code > pre";
  const isWhole = () =>
    document.querySelector(".box") &&
    ![...document.querySelectorAll(pending)].some(isShown) &&
    document.fonts.status === "loaded";
  return {
    drawn: await painted(isWhole),
    editable: await painted(() => document.querySelector(".cm-content")),
  };
}

/** Runs in the page. It times the next input, until a frame that has `selector` in it is painted. */
function awaitInput(selector) {
  window.waited = new Promise((resolve) => {
    const typed = async ({ timeStamp }) => {
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(selector));
      setTimeout(() => resolve(performance.now() - timeStamp));
    };
    addEventListener("beforeinput", typed, { once: true, capture: true });
  });
}

/** The times from a key to its completions, and from a key to its frame. */
async function type(page) {
  await tab.open(orbium.address(page));
  await tab.evaluate(async () => {
    while (document.body.dataset.busy !== "0") await new Promise(requestAnimationFrame);
    document.querySelector(".cm-content").focus();
  });
  const key = (key, windowsVirtualKeyCode, modifiers) =>
    tab.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      key,
      windowsVirtualKeyCode,
      modifiers,
    });
  const timed = async (text, selector) => {
    await pause(60);
    await tab.evaluate(awaitInput, selector);
    await tab.send("Input.insertText", { text });
    return tab.evaluate(() => window.waited);
  };
  await key("End", 35, 2);
  await pause(2000);
  const [completions, strokes] = [[], []];
  for (let turn = 0; turn < 11; turn++) {
    completions.push(await timed("g", ".cm-tooltip-autocomplete li"));
    await key("Escape", 27);
    // Each new line renumbers every box below it.
    for (const text of "ray_scott;\n") strokes.push(await timed(text, "body"));
  }
  return [completions, strokes];
}
