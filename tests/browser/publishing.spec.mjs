import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { box, expect, fence, test } from "./fixtures.mjs";

const SAMPLE = `# Sample </script><!--

It has {{ a.cells }} cells, and $e^{i\\pi}$. ![A dot](dot.svg) See [the other](deep/other.md#end).

## One

${fence(
  "a",
  `measure("cells", 5); check("it holds", true); print("</script><b>text");
:::fold the figures
animate(life(), #{ steps: 20 });
show(plot([["up", [1, 2, 3]]]));
show(table([[1, 2]], #{ columns: ["x", "y"] }));
show(life3d(#{ size: 8 }).mesh());
download("note.txt", "50% #1");
:::endfold`,
)}## Two

\`\`\`rhai
:::live b
let board = life();
loop { board = board.step(slider("pace", #{ min: 1, max: 3, step: 1 })); frame(board); }
\`\`\`
`;

function write(orbium) {
  orbium.write("page.md", SAMPLE);
  orbium.write("dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
}

async function contents(page, link) {
  const download = page.waitForEvent("download");
  await link.click();
  return readFileSync(await (await download).path(), "latin1");
}

async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run());
  expect(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
  ).toEqual([]);
}

test("an export is one file that works from disk", async ({ page, orbium }) => {
  write(orbium);
  orbium.command("export", "page.md", "-o", "../alone.html", "--frames", "60");
  await orbium.stop();
  await page.goto(pathToFileURL(join(orbium.root, "alone.html")).href);
  await expect(page.locator("[data-quote]")).toHaveText("5");
  await expect(page.locator(".katex")).toBeVisible();
  expect(await page.getByAltText("A dot").evaluate((img) => img.naturalWidth)).toBe(9);
  await expect(box(page, "a").prints).toHaveText(["</script><b>text"]);
  await page.locator(".fold").click();
  await expect(box(page, "a").code).toContainText("life3d");
  await expect(page.locator(".chart > svg")).toBeVisible();
  await expect(page.getByRole("button", { name: "Run" })).toHaveCount(0);
  expect(await contents(page, page.getByRole("link", { name: "note.txt" }))).toBe("50% #1");
  for (const name of ["a", "b"]) {
    const player = box(page, name).element.locator(".player");
    await player.scrollIntoViewIfNeeded();
    await expect(player).toHaveAttribute("data-frame", /^1\d$/);
  }
  const solid = page.locator(".solid");
  await solid.focus();
  const before = await solid.screenshot();
  await expect(async () => {
    await page.keyboard.press("ArrowLeft");
    expect((await solid.screenshot()).equals(before)).toBe(false);
  }).toPass();
});

test("a folder exports as a site with an index", async ({ page, orbium }) => {
  write(orbium);
  mkdirSync(join(orbium.folder, "deep"));
  orbium.write("deep/other.md", "# Other\n\n## End");
  orbium.command("export", ".", "-o", "../site", "--frames", "2");
  await page.goto(pathToFileURL(join(orbium.root, "site/index.html")).href);
  await expect(page.locator(".card img")).toHaveCount(1);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Sample" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "the other" }).click();
  await expect(page.locator("h1")).toHaveText("Other");
  await page.getByRole("link", { name: "All pages" }).click();
  await expect(page.locator(".card")).toHaveCount(2);
});

test("each figure saves in each of its formats", async ({ page, orbium }) => {
  write(orbium);
  await page.goto(orbium.address("page.md"));
  await expect(box(page, "a").element).toHaveAttribute("data-status", "done");
  const marks = {
    clip: { PNG: "acTL", GIF: "GIF89a", MP4: "ftyp" },
    plot: { PNG: "IHDR", SVG: "<svg", JSON: '"up"' },
    table: { PNG: "IHDR", CSV: "x,y" },
  };
  for (const [kind, formats] of Object.entries(marks))
    for (const [name, mark] of Object.entries(formats))
      expect(
        await contents(page, page.locator(`figure.${kind}`).getByRole("link", { name })),
      ).toContain(mark);
});

for (const colorScheme of ["light", "dark"])
  test(`axe finds nothing in the ${colorScheme}`, async ({ page, orbium }) => {
    write(orbium);
    orbium.write("page.md", SAMPLE + fence("wrong", 'check("it fails", false); lief()'));
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.goto(orbium.address("page.md"));
    await box(page, "b").press("Run");
    await expect(page.getByLabel("pace")).toBeVisible();
    await box(page, "b").press("Stop");
    await expect(page.locator("body")).toHaveAttribute("data-busy", "0");
    await box(page, "a").press("More for this box");
    await expectAccessible(page);
    await page.getByRole("menuitem", { name: "Edit the text below" }).click();
    await expectAccessible(page);
    await page.keyboard.press("F1");
    await page.getByRole("searchbox").fill("lenia");
    await expectAccessible(page);
    await page.goto(orbium.url.origin);
    await expect(page.locator(".card").first()).toBeVisible();
    await expectAccessible(page);
  });
