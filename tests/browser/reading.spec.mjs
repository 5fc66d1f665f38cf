import { readFileSync } from "node:fs";
import { box, expect, fence, test } from "./fixtures.mjs";

test("the gallery leads to an example that is already running", async ({ page, orbium }) => {
  await page.goto(orbium.url.href);
  expect(page.url()).not.toContain("token");
  await page.getByRole("link", { name: /Spatial artificial life/ }).click();
  await expect(box(page, "glider").element.locator(".measure").first()).toHaveText(
    "after 4 generations[1, 1]",
  );
  await expect(box(page, "glider").element.locator(".montage img")).toHaveCount(10);
  await expect(page.locator('[data-quote="pentomino"][data-measure="peak"]')).toHaveText("319");
  await expect(page.locator(".math-display .katex").first()).toBeVisible();
  await page.getByRole("link", { name: "How the maze gets there" }).click();
  await box(page, "maze").element.locator(".player").scrollIntoViewIfNeeded();
  await expect(box(page, "maze").element.locator(".player")).toHaveAttribute(
    "data-frame",
    /^[1-9]/,
  );
  await expect(page.locator("body")).toHaveAttribute("data-busy", "0");
  await expect(page.locator(".fails, .error, .katex-error, .notice")).toHaveCount(0);

  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("an awkward file name lists, opens, saves and downloads", async ({ page, orbium }) => {
  const name = "生命 50% #1.md";
  orbium.write(name, fence("a", "show(life());"));
  await page.goto(orbium.url.href);
  await page.getByRole("link", { name }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "PNG" }).click();
  expect(
    readFileSync(await (await download).path())
      .subarray(1, 4)
      .toString(),
  ).toBe("PNG");
  await box(page, "a").type(" 1");
  await page.keyboard.press("ControlOrMeta+s");
  await expect.poll(() => orbium.read(name)).toBe(fence("a", "show(life()); 1"));
});

test("whatever a page holds or a box says stays text", async ({ page, open }) => {
  const markup = "<img src=x onerror=document.title='broken'>";
  const code = `let m = "${markup}"; print(m); measure(m, m); check(m, true);
    show(montage([[m, life()]]), #{ caption: m }); show(table([[m]], #{ columns: [m] })); show(plot([[m, [1, 2]]], #{ x_label: m })); throw m;`;
  await open(
    `# Title\n\n<script>document.title='broken'</script>\n\n[link](javascript:alert(1)) $\\href{javascript:alert(1)}{x}$\n\n${fence("a", code)}`,
  );
  await expect(page.locator(".error")).toContainText(markup);
  await expect(page.locator(".katex")).toBeVisible();
  expect((await page.locator(".output").textContent()).split(markup).length - 1).toBe(11);
  await expect(page.locator('img[src="x"], .prose script, [href^="javascript"]')).toHaveCount(0);
  await expect(page).toHaveTitle("Title · Orbium");
});

test("folds hide code and prose, and an error opens its fold", async ({ page, open }) => {
  const code = ":::fold outer\nprint(1);\n:::fold inner\nprint(2);\n:::endfold\n:::endfold";
  await open(
    `${fence("a", code)}:::fold Aside\nHidden prose.\n:::endfold\n\n${fence("b", ":::fold f\n  1 / 2\n:::endfold")}`,
  );
  const a = box(page, "a");
  await expect(a.prints).toHaveText(["1", "2"]);
  await expect(a.code).not.toContainText("print");
  await a.press("outer");
  await expect(a.code).toContainText("print(1)");
  await expect(a.code).not.toContainText("print(2)");

  await expect(page.getByText("Hidden prose.")).toBeHidden();
  await page.getByText("Aside").click();
  await expect(page.getByText("Hidden prose.")).toBeVisible();

  await expect(page.locator(".faulty")).toHaveText("1 / 2");
  await box(page, "b").press("page.md:18:5");
  await page.keyboard.type("+ 1 ");
  await expect(box(page, "b").code).toContainText("1 + 1 / 2");
});

test("a long clip never shows a blank frame, and pauses, scrubs and rests off screen", async ({
  page,
  open,
}) => {
  const clip =
    "animate(#{ steps: 299, frames: 300, seconds: 3, view: |_s, n| field(64, 0.2 + n / 400.0) });";
  await open(fence("a", clip) + "Prose.\n\n".repeat(100));
  const player = page.locator(".player");
  await expect(player).toHaveAttribute("data-frame", /\d/);
  const blanks = await player.evaluate(async (element) => {
    let [blank, last] = [0, 0];
    // Until it has been to its end and started again.
    while (last < 290 || Number(element.dataset.frame) >= last) {
      last = Number(element.dataset.frame);
      await new Promise(requestAnimationFrame);
      const [, green, , alpha] = element
        .querySelector("canvas")
        .getContext("2d")
        .getImageData(9, 9, 1, 1).data;
      blank += Number(green === 0 || alpha === 0);
    }
    return blank;
  });
  expect(blanks).toBe(0);

  const moves = async () => {
    const ticks = () =>
      page.evaluate(async () => {
        for (let tick = 0; tick < 15; tick++) await new Promise(requestAnimationFrame);
        return document.querySelector(".player").dataset.frame;
      });
    const before = await ticks();
    return (await ticks()) !== before;
  };
  await page.getByRole("slider").fill("20");
  await expect(page.locator(".counter")).toHaveText("step 20");
  expect(await moves()).toBe(false);
  await box(page, "a").press("Play");
  expect(await moves()).toBe(true);
  await page.evaluate(() => scrollTo(0, 3000));
  expect(await moves()).toBe(false);
});

test("the theme follows the system until it is chosen", async ({ page, open }) => {
  const isDark = () =>
    page.evaluate(
      () => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 128,
    );
  await page.emulateMedia({ colorScheme: "dark" });
  await open("Text");
  expect(await isDark()).toBe(true);
  await page.getByRole("button", { name: /light and dark/ }).click();
  await page.reload();
  await expect.poll(isDark).toBe(false);
});

test("a mistake in the page is shown with its line", async ({ page, open, orbium }) => {
  await open("Text\n\n:::statik\nkept\n:::\n");
  await expect(page.locator(".notice")).toContainText("page.md:3 :::statik is not a marker");
  await expect(page.locator(".prose")).toContainText("kept");
  await page.goto(orbium.address("missing.md"));
  await expect(page.locator(".notice")).toContainText("no such file");
});

test("the first screen is whole before the editor loads, and does not move when it has", async ({
  open,
  page,
}) => {
  let resolve;
  const promise = new Promise((done) => {
    resolve = done;
  });
  await page.route("**/editor.js", (route) => promise.then(() => route.continue()));
  const long = `print("${"word ".repeat(40)}");`;
  await open(
    fence("a", `let x = life(); // one\n\n${long}\n:::fold hidden\n1;\n:::endfold\nprint(2);`) +
      "A paragraph.\n\n".repeat(30),
  );
  const a = box(page, "a");
  const look = () =>
    a.element.evaluate((element) => [
      element.offsetHeight,
      ...[...element.querySelectorAll("[class^=token-], .fold")].map(
        (part) => `${part.className} ${part.textContent}`,
      ),
    ]);
  await expect(a.prints.last()).toHaveText("2");
  await expect(page.getByText("A paragraph.").last()).toBeVisible();
  await expect(a.code).toHaveCount(0);
  await page.evaluate(() => document.fonts.ready);
  const listed = await look();
  expect(listed).toEqual(expect.arrayContaining(["token-call life", "fold hidden"]));
  resolve();
  await expect(a.code).toBeVisible();
  await expect.poll(look).toEqual(listed);
});

test("an editor that fails to load comes once it can, without a reload", async ({ open, page }) => {
  let refusals = 0;
  await page.route(/editor\.js/, (route) => (refusals++ < 2 ? route.abort() : route.continue()));
  await open(fence("a", "1"));
  await box(page, "a").type(" + 1");
  await page.keyboard.press("Shift+Enter");
  await expect(box(page, "a").prints).toHaveText(["2"]);
  expect(refusals).toBeGreaterThan(2);
});

test("a page opens whole at an address with a broken fragment", async ({ orbium, page }) => {
  orbium.write("page.md", fence("a", "1"));
  await page.goto(`${orbium.address("page.md")}#100%`);
  await expect(box(page, "a").prints).toHaveText(["1"]);
  await expect(page.locator(".bar .state")).toHaveText("Saved");
});
