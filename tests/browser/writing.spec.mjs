import { box, expect, fence, state, test } from "./fixtures.mjs";

async function choose(page, name, action) {
  await box(page, name).press("More for this box");
  await page.getByRole("menuitem", { name: action }).click();
}

async function saved(page, orbium, name = "page.md") {
  await expect(state(page)).toHaveText("Unsaved");
  await page.keyboard.press("ControlOrMeta+s");
  await expect(state(page)).toHaveText("Saved");
  return orbium.read(name);
}

const names = (page) => page.locator(".box .name");

test("the gallery searches, shows thumbnails, copies an example and starts a page", async ({
  page,
  orbium,
}) => {
  orbium.write("mine.md", `# Mine\n\n## Aardvarks\n\n${fence("a", "show(life())")}`);
  await page.goto(orbium.url.href);
  await page.getByRole("searchbox").fill("aardvark");
  await expect(page.locator(".card h3")).toHaveText(["Mine"]);
  await expect
    .poll(() => page.locator(".card img").evaluate((img) => img.naturalWidth))
    .toBeGreaterThan(0);

  await page.getByRole("searchbox").fill("a tour of orbium");
  await page.locator("li", { hasText: "tour.md" }).getByRole("button", { name: "Copy" }).click();
  await page.getByLabel("Name", { exact: true }).fill("mine");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("already");
  await page.getByLabel("Name", { exact: true }).fill("my tour");
  await page.keyboard.press("Enter");
  await expect(page.locator("h1")).toHaveText("A tour of Orbium");
  expect(orbium.read("my tour.md")).toContain("## Run a box");

  await page.getByRole("link", { name: "Orbium", exact: true }).click();
  await page.getByRole("button", { name: "New page" }).click();
  await page.keyboard.press("Enter");
  await expect(page.locator("[data-quote]")).toHaveText(/^\d+$/);
  expect(orbium.read("my-page.md")).toContain("# My page");
});

test("prose is edited in place, and only those lines change", async ({ page, open, orbium }) => {
  const text = `# Title\n\nOne.\n\n${fence("a", "1")}Two $x$.\n\nThree.\n`.replaceAll("\n", "\r\n");
  await open(text);
  await page.getByText("Three.").dblclick({ position: { x: 5, y: 5 } });
  await expect(page.getByLabel("Markdown")).toHaveValue("Two $x$.\n\nThree.");
  await page.keyboard.type("*Very* ");
  await page.keyboard.press("Shift+Enter");
  await expect(page.locator(".prose em")).toHaveText("Very");
  await expect(page.locator(".katex")).toHaveCount(1);
  await expect(page.getByLabel("Markdown")).toHaveCount(0);
  await choose(page, "a", "Edit the text above");
  await page.keyboard.type(" More.");
  expect(await saved(page, orbium)).toBe(
    text.replace("Three", "*Very* Three").replace("One.", "One. More."),
  );
});

test("prose that is being typed outlasts an outside edit and a restart", async ({
  page,
  open,
  orbium,
}) => {
  const text = `One.\n\nMiddle.\n\nTwo.\n\n${fence("a", "1")}`;
  await open(text);
  await choose(page, "a", "Edit the text above");
  await page.keyboard.type(" Mine.");
  orbium.write("page.md", text.replace("One.", "Theirs.").replace("\n1", "\n2"));
  await expect(box(page, "a").prints).toHaveText(["2"]);
  await orbium.stop();
  await expect(page.locator("body")).toHaveAttribute("data-link", "offline");
  await page.keyboard.type(" Offline.");
  await page.keyboard.press("Shift+Enter");
  await expect(page.getByLabel("Markdown")).toBeVisible();
  await orbium.start();
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(orbium.address("page.md"));
  await expect(page.locator(".prose > p")).toHaveText([
    "Theirs.",
    "Middle.",
    "Two. Mine. Offline.",
  ]);
});

test("boxes are added, moved, renamed and deleted, and it all undoes", async ({
  page,
  open,
  orbium,
}) => {
  const text = `${fence("a", 'export const n = measure("n", 4);')}${fence("b", 'import "a" as a; a::n')}It is {{ a.n }}.\n`;
  await open(text);
  await choose(page, "a", "Rename");
  await page.getByLabel("Name", { exact: true }).fill("four");
  await page.keyboard.press("Enter");
  await expect(box(page, "b").code).toContainText('import "four" as a');
  await expect(page.locator("[data-quote=four]")).toHaveText("4");
  await choose(page, "b", "Move up");
  await expect(names(page)).toHaveText(["b", "four"]);
  await choose(page, "b", "Delete");
  await expect(names(page)).toHaveText(["four"]);
  for (const order of [
    ["b", "four"],
    ["four", "b"],
    ["a", "b"],
  ]) {
    await page.getByRole("button", { name: "Undo" }).click();
    await expect(names(page)).toHaveText(order);
  }
  await expect(state(page)).toHaveText("Saved");
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(names(page)).toHaveText(["four", "b"]);

  await choose(page, "four", "Add a box below");
  await expect(page.locator(".box").nth(1).locator(".cm-content")).toBeFocused();
  await page.keyboard.type("6 * 7");
  await page.keyboard.press("Shift+Enter");
  await expect(page.locator(".print:not(.old)")).toHaveText(["42", "4"]);
  expect(await saved(page, orbium)).toContain(
    '4);\n```\n\n```rhai\n:::static\n6 * 7\n```\n\n```rhai\n:::static b\nimport "four"',
  );
});

test("functions, options and methods complete, and have docs under the pointer", async ({
  page,
  open,
}) => {
  await open(fence("a", ""));
  const a = box(page, "a");
  for (const [typed, offered] of [
    ["gray_sc", "gray_scott"],
    ["(#{ pres", "preset"],
    ['"maze"}).fie', "field"],
  ]) {
    await a.code.focus();
    if (offered === "gray_scott") await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.type(typed);
    const option = page.getByRole("option").first();
    await expect(option.locator(".cm-completionLabel")).toHaveText(offered);
    await option.click();
  }
  await expect(a.code).toContainText('gray_scott(#{ preset: "maze"}).field');
  await a.code.getByText("gray_scott").hover();
  await expect(page.locator(".docs")).toContainText("gray_scott(options)");
  await a.type(" // gray");
  await page.keyboard.press("Control+Space");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await expect(page.getByRole("option")).toHaveCount(0);
});

test("a mistake is underlined before the box runs", async ({ page, open }) => {
  await open(fence("a", "1;"));
  const [a, marked] = [box(page, "a"), page.locator(".cm-lintRange-error")];
  await a.retype(':::static a\nprint("🙂"); life(#{ sise: 3 })');
  await expect(marked).toHaveText("sise");
  await marked.hover();
  await expect(page.locator(".cm-diagnostic")).toContainText("did you mean size");
  await a.retype(":::static a\nlife(#{ size: 3 })");
  await expect(marked).toHaveCount(0);
});

test("help lists the keys and searches the reference", async ({ page, open }) => {
  await open("# Page");
  await page.getByRole("button", { name: "Help" }).click();
  await expect(page.locator("kbd").first()).toHaveText("Shift-Enter");
  await page.getByRole("searchbox").fill("lenia");
  await expect(page.locator(".entry .forms").first()).toHaveText("lenia(options)");
  await page.getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("a dropped pattern is kept beside the page, and plays", async ({ page, open, orbium }) => {
  await open(fence("a", "1"));
  const drop = async (name, text) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, text]) => {
        const data = new DataTransfer();
        data.items.add(new File([text], name));
        return data;
      },
      [name, text],
    );
    await box(page, "a").code.dispatchEvent("drop", { dataTransfer });
  };
  await drop("notes.txt", "hello");
  await expect(page.locator(".notice")).toContainText("notes.txt was not added");
  await drop("my glider.rle", "x = 3, y = 3\nbo$2bo$3o!");
  await expect(page.locator(".player[data-frame]")).toBeVisible();
  expect(orbium.read("my-glider.rle")).toContain("bo$2bo$3o!");
  await expect(box(page, "a").code).toHaveText(":::static a1");
});

test("an outside edit above the reader moves nothing, and a second server uses the cache", async ({
  page,
  open,
  orbium,
}) => {
  const prose = (from) =>
    Array.from({ length: 40 }, (_, n) => `Paragraph ${from + n}.\n\n`).join("");
  const text = prose(0) + fence("a", "print(1)") + prose(40);
  await open(text);
  await expect(box(page, "a").prints).toHaveText(["1"]);
  const watched = page.getByText("Paragraph 60.");
  await watched.scrollIntoViewIfNeeded();
  const before = (await watched.boundingBox()).y;
  orbium.write("page.md", prose(100) + fence("b", "show(life())") + text);
  await expect(box(page, "b").element).toHaveAttribute("data-status", "done");
  expect(Math.abs((await watched.boundingBox()).y - before)).toBeLessThan(2);

  await orbium.stop();
  await orbium.start();
  await page.goto(orbium.address("page.md"));
  const header = box(page, "a").element.locator(".state");
  await expect(header).toContainText("cached");
  await box(page, "a").press("Run");
  await expect(header).toHaveText(/^[\d.]+ m?s$/);
});

test("long work shows a bar", async ({ page, open }) => {
  await open(
    fence(
      "a",
      "search(#{ genome: lenia_genome(), objective: soliton(), budget: 1000000 }).finish()",
    ),
  );
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(box(page, "a").element.locator(".state")).toContainText("of 1,000,000");
});
