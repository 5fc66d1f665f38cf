import { box, expect, fence, state, test } from "./fixtures.mjs";

test("Shift-Enter shows the new result, and Ctrl-S saves only the edit", async ({
  page,
  open,
  orbium,
}) => {
  const text = `Some prose: {{ a.x:.2 }}\r\n\r\n${fence("a", 'measure("x", 1 / 3.0);\n6').replaceAll("\n", "\r\n")}The end`;
  await open(text);
  const a = box(page, "a");
  await expect(a.prints).toHaveText(["6"]);
  await expect(page.locator("[data-quote]")).toHaveText("0.33");
  await a.type(" * 7");
  await expect(a.element).toHaveClass(/stale/);
  await page.keyboard.press("Shift+Enter");
  await expect(a.prints).toHaveText(["42"]);
  await expect(state(page)).toHaveText("Unsaved");
  expect(orbium.read("page.md")).toBe(text);
  await page.keyboard.press("ControlOrMeta+s");
  await expect(state(page)).toHaveText("Saved");
  expect(orbium.read("page.md")).toBe(text.replace("\n6", "\n6 * 7"));
});

test("old output stays dimmed and in place until Stop, and the next run works", async ({
  page,
  open,
}) => {
  await open(`${fence("a", "fn before() { }\nbefore(); print(1); show(life());")}Below`);
  const a = box(page, "a");
  await expect(a.element).toHaveAttribute("data-status", "done");
  const below = await page.getByText("Below").boundingBox();
  await a.retype(":::static a\n// The same number of lines\nloop { }");
  await page.keyboard.press("Shift+Enter");
  await expect(a.element).toHaveAttribute("data-status", "running");
  await expect(a.element.locator(".old")).toHaveCount(2);
  expect(await page.getByText("Below").boundingBox()).toEqual(below);
  await a.press("Stop");
  await expect(a.element).toHaveAttribute("data-status", "stopped");
  await a.retype(":::static a\nprint(2)");
  await a.press("Run");
  await expect(a.element.locator(".output")).toHaveText("2");
});

test("a box that prints for ever leaves the page working", async ({ page, open }) => {
  await open(fence("a", "let n = 0; loop { print(n); n += 1; }") + fence("b", "1"));
  await expect(box(page, "a").prints.last()).toContainText("lines omitted");
  await box(page, "b").type(" + 1");
  await page.keyboard.press("Shift+Enter");
  await expect(box(page, "b").prints).toHaveText(["2"]);
  await page.keyboard.press("ControlOrMeta+.");
  await expect(box(page, "a").element).toHaveAttribute("data-status", "stopped");
  await expect(box(page, "a").prints).toHaveCount(5001);
});

test("a box that prints one huge line leaves the page working", async ({ page, open }) => {
  const huge = 'let s = "word "; for n in 0..22 { s += s; } print(s); loop {}';
  await open(fence("a", huge) + fence("b", "1"));
  await expect(box(page, "a").prints).toContainText("bytes omitted");
  await box(page, "b").type(" + 1");
  await page.keyboard.press("Shift+Enter");
  await expect(box(page, "b").prints).toHaveText(["2"]);
  await page.keyboard.press("ControlOrMeta+.");
  await expect(box(page, "a").element).toHaveAttribute("data-status", "stopped");
});

test("a reload and a second tab show the same page, draft and output", async ({
  page,
  context,
  open,
}) => {
  await open("```rhai\n:::live a\n1\n```\n");
  await box(page, "a").type(" + 1");
  await page.keyboard.press("Shift+Enter");
  await expect(box(page, "a").prints).toHaveText(["2"]);
  await page.keyboard.type(" + 1");
  await page.reload();
  const second = await context.newPage();
  await second.goto(page.url());
  for (const tab of [page, second]) {
    await expect(box(tab, "a").code).toHaveText(":::live a1 + 1 + 1");
    await expect(box(tab, "a").prints).toHaveText(["2"]);
  }
  await box(second, "a").type("0");
  await second.keyboard.press("Shift+Enter");
  await expect(box(page, "a").code).toContainText("1 + 10");
  await expect(box(page, "a").prints).toHaveText(["12"]);
});

test("a dropped link loses no line and no typing", async ({ page, open }) => {
  const sockets = [];
  await page.routeWebSocket(/socket/, (socket) => sockets.push([socket, socket.connectToServer()]));
  await open(
    fence("a", "for n in 0..100 { print(n); life(#{ size: 256 }).step(4000).steps; }") +
      fence("b", "1"),
  );
  await expect(box(page, "a").prints.nth(9)).toBeVisible();
  await box(page, "b").type("23");
  await Promise.all(sockets[0].map((end) => end.close()));
  await page.keyboard.type("45");
  await expect(box(page, "a").prints).toHaveText(Array.from({ length: 100 }, (_, n) => String(n)));
  await expect.poll(() => sockets.length).toBe(2);
  await expect(page.locator("body")).toHaveAttribute("data-link", "online");
  await page.keyboard.press("Shift+Enter");
  await expect(box(page, "b").prints).toHaveText(["12345"]);
});

test("what is typed before and during a restart of the server survives it", async ({
  page,
  open,
  orbium,
}) => {
  await open(fence("a", "1"));
  await box(page, "a").type("2");
  await expect(box(page, "a").element).toHaveClass(/stale/);
  await orbium.stop();
  await expect(page.locator(".notice")).toContainText("not answering");
  await page.keyboard.type("3");
  await orbium.start();
  await expect(page.locator(".notice")).toContainText("has restarted");
  await page.request.get(orbium.url.href);
  await expect(box(page, "a").prints).toHaveText(["12"]);
  await expect(box(page, "a").code).toHaveText(":::static a123");
  await page.getByRole("button", { name: "Save" }).click();
  await expect.poll(() => orbium.read("page.md")).toBe(fence("a", "123"));
});

test("typing goes on through saves and outside edits, and a conflict keeps both texts", async ({
  page,
  open,
  orbium,
}) => {
  await open(`Old prose\n\n${fence("a", "1")}`);
  await box(page, "a").type("2");
  await page.keyboard.press("ControlOrMeta+s");
  await page.keyboard.type("3");
  await expect.poll(() => orbium.read("page.md")).toContain("12");
  orbium.write("page.md", orbium.read("page.md").replace("Old", "New"));
  await expect(page.getByText("New prose")).toBeVisible();
  await page.keyboard.type("4");
  await expect(box(page, "a").code).toHaveText(":::static a1234");
  // The notice is for text that the server has. Text still on its way is merged into the box.
  await page.keyboard.press("Shift+Enter");
  await expect(box(page, "a").prints).toHaveText(["1234"]);

  orbium.write("page.md", `New prose\n\n${fence("a", "99")}`);
  await expect(page.locator(".notice pre")).toContainText("+1234");
  await page.getByRole("button", { name: "Load theirs" }).click();
  await expect(box(page, "a").prints).toHaveText(["99"]);
  expect(orbium.read("page.conflict-1.md")).toBe(`New prose\n\n${fence("a", "1234")}`);
});

test("Revert throws a draft away", async ({ page, open }) => {
  await open(fence("a", "1"));
  await box(page, "a").type("2");
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Revert" }).click();
  await expect(box(page, "a").code).toHaveText(":::static a1");
  await expect(state(page)).toHaveText("Saved");
});

test("Tab passes through the editors", async ({ page, open }) => {
  await open(fence("a", "1") + fence("b", "2"));
  await box(page, "a").code.focus();
  for (let press = 0; press < 4; press++) await page.keyboard.press("Tab");
  await expect(box(page, "b").code).toBeFocused();
});

test("a new line between brackets is indented", async ({ open, page }) => {
  await open(fence("a", ""));
  await box(page, "a").type("life(#{\n1");
  await expect(box(page, "a").code.locator(".cm-line")).toHaveText([
    /a$/,
    /#\{$/,
    /^ {4}1$/,
    /^\}\)$/,
  ]);
});
