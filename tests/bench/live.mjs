// Times live boxes of documents/rules.md in Chromium, and prints the figures as JSON.
// With a number of seconds, it watches the drift for that long, and reports memory on stderr.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions, Orbium } from "../browser/orbium.mjs";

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
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1300, height: 1400 } });

await page.goto(orbium.address("spread.md"));
const edits = [];
for (let turn = 0; turn < 11; turn++) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(" 1;");
  edits.push(await page.evaluate(runToFirstFrame));
}
await page.getByRole("button", { name: "Stop", exact: true }).first().click();

await page.goto(orbium.address("drift.md"));
await page.getByRole("button", { name: "Run", exact: true }).click();
const player = page.locator(".player[data-frame]");
await player.scrollIntoViewIfNeeded();
await page.waitForTimeout(2000);
await page.evaluate(() => {
  window.shown = 0;
  new MutationObserver((changes) => {
    window.shown += changes.length;
  }).observe(document.querySelector(".player"), { attributeFilter: ["data-frame"] });
});
const [start, rates] = [performance.now(), []];
for (let second = 0; second < seconds; second++) {
  await page.waitForTimeout(1000);
  rates.push(Number.parseFloat(await page.locator(".box .state").textContent()));
  if (second % 60 === 59) console.error(`${second + 1} s: ${await memory()}`);
}
const shown = (1000 * (await page.evaluate(() => window.shown))) / (performance.now() - start);
const median = (all) => all.sort((a, b) => a - b)[all.length >> 1];
console.log(JSON.stringify({ edit: median(edits), "drift, stepped": median(rates), "drift, shown": shown }));
await browser.close();
await orbium.close();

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
  const heap = await page.evaluate(() => performance.memory.usedJSHeapSize >> 10);
  return `server and workers ${sizes.trim().split(/\s+/).join(" + ")} KiB, page ${heap} KiB`;
}
