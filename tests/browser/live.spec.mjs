import { box, expect, fence, test } from "./fixtures.mjs";

const live = (name, code) => fence(name, code).replace(":::static", ":::live");
const reading = (element, name) => element.locator(`.measure:has(dt:text-is("${name}")) dd`);

test("inputs and the pointer steer a loop without restarting it", async ({ page, open }) => {
  const code = `let world = grid(#{ size: [200, 100], params: #{ red: 0 }, init: |c| #{ t: 0 },
    rule: |c| #{ t: c.t }, draw: |c| vec3(c.red, 0, 0) });
let most = 0;
let at = 0;
loop {
    let red = slider("red", #{ value: 0 });
    if red > most { most = red; }
    if pointer().pressed { at = round(pointer().x / 10); }
    measure("most", most);
    measure("at", at);
    measure("says", \`\${toggle("on")} \${choice("way", ["up", "<b>down</b>"])}\`);
    frame(world.set(#{ red: red }));
}`;
  await open(live("a", code));
  const { element, press } = box(page, "a");
  await press("Run");
  const canvas = element.locator("canvas");
  const red = () => canvas.evaluate((it) => it.getContext("2d").getImageData(5, 5, 1, 1).data[0]);
  await canvas.scrollIntoViewIfNeeded();
  await expect(element.locator("header .state")).toHaveText(/\d+ fps/);

  await element.getByRole("slider", { name: "red" }).fill("1");
  await expect.poll(red).toBe(255);
  await element.getByRole("slider", { name: "red" }).fill("0");
  await expect.poll(red).toBe(0);
  await element.getByRole("checkbox", { name: "on" }).check();
  await element.getByRole("combobox").selectOption("<b>down</b>");
  await expect(reading(element, "says")).toContainText("true <b>down</b>");

  const { width } = await canvas.boundingBox();
  await canvas.hover({ position: { x: width * 0.75, y: 10 } });
  await page.mouse.down();
  await expect(reading(element, "at")).toHaveText("15");
  await page.mouse.up();
  await expect(reading(element, "most")).toHaveText("1");

  await press("Stop");
  await expect(element).toHaveAttribute("data-status", "stopped");
  await expect(canvas).toBeVisible();
});

test("a slider reruns a static box, and keeps its place on a reload", async ({ page, open }) => {
  await open(fence("a", 'print(slider("n", #{ max: 9, step: 1 }) * 2);'));
  const { element, prints } = box(page, "a");
  await element.getByRole("slider").focus();
  for (let press = 0; press < 4; press++) await page.keyboard.press("ArrowRight");
  await expect(prints).toHaveText("8");
  await page.reload();
  await expect(element.getByRole("slider")).toHaveValue("4");
});

test("a dragged slider runs its newest value, and waits for none before it", async ({
  page,
  open,
}) => {
  await open(fence("a", 'let n = slider("n", #{ max: 200, step: 1 }); while n % 200 > 0 {} n'));
  const { element, prints } = box(page, "a");
  await expect(prints).toHaveText("0");
  await element.getByRole("slider").evaluate(async (slider) => {
    for (let value = 1; value <= 200; value++) {
      slider.value = value;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise((resolve) => setTimeout(resolve));
    }
  });
  await expect(prints).toHaveText("200");
  await expect(element.getByRole("slider")).toHaveValue("200");
});
