// Times the real page in Chromium, and prints the medians in seconds as JSON.
// Its argument is the code of the clip.
import { fence, Orbium } from "../browser/orbium.mjs";
import { Tab } from "./chromium.mjs";

const BOXES = {
  trivial: "1 + 1",
  busy: "print(1); gray_scott(#{ size: 2048 }).step(1000000)",
  clip: process.argv[2],
};

/**
 * Runs in the page. Each time starts at a click on a box's button, and ends when the page shows the result.
 * @returns {Promise<Record<string, number>>}
 */
async function measure() {
  const median = (times) => times.sort((a, b) => a - b)[times.length >> 1] / 1000;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const find = (name) => document.querySelector(`.box[data-name="${name}"]`);
  const when = (box, holds) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!holds()) return;
        observer.disconnect();
        resolve(performance.now());
      });
      observer.observe(box, { subtree: true, attributes: true, childList: true });
    });
  const press = async (box, label, ...conditions) => {
    const ends = conditions.map((holds) => when(box, holds));
    const start = performance.now();
    [...box.querySelectorAll("button")].find((button) => button.textContent === label).click();
    return (await Promise.all(ends)).map((end) => end - start);
  };
  const isNew = (box, selector) => {
    const old = box.querySelector(selector);
    return () => ![old, null].includes(box.querySelector(selector));
  };
  const times = { "run to result": [], stop: [], "first frame on screen": [], "whole clip": [] };

  for (let turn = 0; turn < 200; turn++) {
    const box = find("trivial");
    const shown = isNew(box, ".print");
    times["run to result"].push(
      ...(await press(box, "Run", () => shown() && box.dataset.status === "done")),
    );
    await pause(10);
  }
  for (let turn = 0; turn < 11; turn++) {
    const box = find("busy");
    await press(box, "Run", isNew(box, ".print"));
    await pause(200);
    times.stop.push(...(await press(box, "Stop", () => box.dataset.status === "stopped")));
  }
  for (let turn = 0; turn < 11; turn++) {
    const box = find("clip");
    await pause(200);
    const drawn = isNew(box, ".player[data-frame]");
    const painted = when(box, drawn).then(
      () => new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now()))),
    );
    const [start, replaced] = [performance.now(), isNew(box, ".player")];
    times["whole clip"].push(
      ...(await press(box, "Run", () => replaced() && box.dataset.status === "done")),
    );
    times["first frame on screen"].push((await painted) - start);
  }
  return Object.fromEntries(Object.entries(times).map(([task, all]) => [task, median(all)]));
}

const orbium = new Orbium();
const boxes = Object.entries(BOXES).map(([name, code]) =>
  fence(name, code).replace(":::static", ":::live"),
);
orbium.write("page.md", boxes.join(""));
await orbium.start();
const tab = await new Tab().start();
await tab.open(orbium.address("page.md"));
console.log(JSON.stringify(await tab.evaluate(measure)));
await tab.close();
await orbium.close();
