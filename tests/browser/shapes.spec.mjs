import { readFileSync } from "node:fs";
import { box, expect, fence, test } from "./fixtures.mjs";

const pixels = (canvas) => canvas.evaluate((element) => element.toDataURL());

/** The share of the canvas that is brighter than its ground. */
const lit = (canvas) =>
  canvas.evaluate((element) => {
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    return data.filter((value, at) => at % 4 === 0 && value > 30).length / (data.length / 4);
  });

async function saved(page, panel, kind) {
  await panel.hover();
  const download = page.waitForEvent("download");
  await panel.getByRole("link", { name: kind }).click();
  const file = await download;
  return [file.suggestedFilename(), readFileSync(await file.path())];
}

test("a mesh and lines with depth turn by pointer and by keyboard", async ({ page, open }) => {
  const shapes = '[life3d().step(4).mesh(), lsystem(#{ preset: "crown", width: 6 }).step(5)]';
  await open(fence("a", shapes));
  await expect(page.locator("canvas.solid")).toHaveCount(2);
  for (const canvas of await page.locator("canvas.solid").all()) {
    await expect.poll(() => lit(canvas)).toBeGreaterThan(0.01);
    const still = await lit(canvas);
    await canvas.hover();
    await expect(canvas).toHaveAttribute("data-turned", /\d/);
    expect((await lit(canvas)) / still).toBeCloseTo(1, 0);

    const [first, { x, y }] = [await pixels(canvas), await canvas.boundingBox()];
    await page.mouse.move(x + 50, y + 90);
    await page.mouse.down();
    await page.mouse.move(x + 120, y + 100);
    await page.mouse.up();
    const dragged = await pixels(canvas);
    await canvas.press("ArrowLeft");
    expect(new Set([first, dragged, await pixels(canvas)]).size).toBe(3);
    expect(await lit(canvas)).toBeGreaterThan(0.01);
  }
});

test("boards, lines, meshes and text download", async ({ page, open }) => {
  const code = `show([life(#{ pattern: "glider" }), lines([[0, 0], [1, 1]]), mesh([[[1]]])]);
download("page.html", "<script>1</script>");`;
  await open(fence("a", code));
  const panels = box(page, "a").element.locator(".panel");
  const [name, rle] = await saved(page, panels.nth(0), "RLE");
  expect([name, String(rle)]).toEqual(["a-1-1.rle", expect.stringContaining("bo$2bo$3o!")]);
  const svg = String((await saved(page, panels.nth(1), "SVG"))[1]);
  const paths = (text) =>
    new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("svg > path").length;
  expect(await page.evaluate(paths, svg)).toBe(1);
  expect((await saved(page, panels.nth(2), "STL"))[1].readUInt32LE(80)).toBe(8);
  expect(String((await saved(page, panels.nth(2), "OBJ"))[1]).match(/^f /gm)).toHaveLength(8);

  const href = await page
    .getByRole("link", { name: "Download page.html" })
    .evaluate((link) => link.href);
  expect((await page.request.get(href)).headers()["content-type"]).toBe("application/octet-stream");
});

test("a changed pattern file reruns its box, also by way of an import", async ({
  page,
  open,
  orbium,
}) => {
  orbium.write("p.rle", "3o!");
  const loader = fence("loader", 'export const BOARD = life(#{ file: "p.rle" });');
  await open(loader + fence("a", 'import "loader" as loader; print(loader::BOARD.population);'));
  await expect(box(page, "a").prints).toHaveText("3");
  orbium.write("p.rle", Buffer.from("#C caf\xe9\n5o!", "latin1"));
  await expect(box(page, "a").prints).toHaveText("5");
});
