// Times live boxes of documents/rules.md in Chromium, and prints the figures as JSON.
// With a number of seconds, it watches the drift for that long, and reports memory on stderr.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Orbium } from "../browser/orbium.mjs";
import { Tab } from "./chromium.mjs";

const seconds = Number(process.argv[2] ?? 8);
const rules = readFileSync(new URL("../../documents/rules.md", import.meta.url), "utf8");
const drift = /```rhai\n:::live drift\n.*?```\n/s.exec(rules)[0];
const spread = `\`\`\`rhai\n:::live spread
let heat = grid(#{ size: 256, init: |c| #{ t: c.random() }, rule: |c| #{ t: 0.5 * (c.t + c.at(1, 0).t) } });
loop { heat = heat.step(); frame(heat); }\n\`\`\`\n`;

const orbium = new Orbium();
orbium.write("spread.md", spread);
orbium.write("drift.md", drift);
await orbium.start();
const tab = await new Tab().start();
const median = (all) => all.sort((a, b) => a - b)[all.length >> 1];

await tab.open(orbium.address("spread.md"));
const edits = [];
for (let turn = 0; turn < 11; turn++) {
  await tab.evaluate(() => document.querySelector(".cm-content").focus());
  await tab.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "End",
    windowsVirtualKeyCode: 35,
    modifiers: 2,
  });
  await tab.send("Input.insertText", { text: " 1;" });
  edits.push(await tab.evaluate(runToFirstFrame));
}
await tab.evaluate(() => document.querySelector(".box .stop").click());

await tab.open(orbium.address("drift.md"));
await tab.evaluate(runToFirstFrame);
await tab.evaluate(watch, 2);
const periods = [];
for (let left = seconds; left > 0; left -= 60) {
  periods.push(await tab.evaluate(watch, Math.min(left, 60)));
  if (seconds > 60) console.error(await memory());
}
const [stepped, shown] = [0, 1].map((part) => median(periods.map((rates) => rates[part])));
console.log(
  JSON.stringify({ edit: median(edits), "drift, stepped": stepped, "drift, shown": shown }),
);
await tab.close();
await orbium.close();

/** Runs in the page. It gives the loop's mean frame rate, and that of the frames that were drawn. */
async function watch(seconds) {
  const player = document.querySelector(".player");
  let [shown, stepped] = [0, 0];
  const observer = new MutationObserver((changes) => {
    shown += changes.length;
  });
  player.scrollIntoView({ block: "center" });
  observer.observe(player, { attributeFilter: ["data-frame"] });
  const start = performance.now();
  for (let second = 0; second < seconds; second++) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    stepped += Number.parseFloat(document.querySelector(".box .state").textContent);
  }
  observer.disconnect();
  return [stepped / seconds, (1000 * shown) / (performance.now() - start)];
}

/** Runs in the page. */
function runToFirstFrame() {
  const [old, start] = [document.querySelector(".player"), performance.now()];
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if ([old, null].includes(document.querySelector(".player[data-frame]"))) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
    });
    observer.observe(document.body, { subtree: true, attributes: true });
    document.querySelector(".box header button").click();
  });
}

async function memory() {
  const sizes = execFileSync("ps", ["-o", "rss=", "-C", "orbium"], { encoding: "utf8" });
  const heap = await tab.evaluate(() => performance.memory.usedJSHeapSize >> 10);
  return `server and workers ${sizes.trim().split(/\s+/).join(" + ")} KiB, page ${heap} KiB`;
}
