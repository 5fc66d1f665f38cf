import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";
import { Orbium } from "./orbium.mjs";

export { fence } from "./orbium.mjs";
export { expect };

/** Any script error, breach of the security policy or request to another server fails the test. */
export const test = base.extend({
  orbium: async ({ context }, use) => {
    const [orbium, problems] = [new Orbium(), []];
    await orbium.start();
    context.on("weberror", (error) => problems.push(error.error().message));
    context.on(
      "console",
      (message) => /Content.Security.Policy/i.test(message.text()) && problems.push(message.text()),
    );
    context.on(
      "request",
      (request) =>
        [orbium.url.origin, pathToFileURL(orbium.root).href].some((ours) =>
          request.url().startsWith(ours),
        ) || problems.push(request.url()),
    );
    await use(orbium);
    await orbium.close();
    expect(problems).toEqual([]);
  },

  /** Writes page.md and opens it. */
  open: async ({ orbium, page }, use) => {
    await use(async (text) => {
      orbium.write("page.md", text);
      await page.goto(orbium.address("page.md"));
    });
  },
});

export function box(page, name) {
  const element = page.locator(`.box[data-name="${name}"]`);
  const code = element.locator(".cm-content");
  return {
    element,
    code,
    prints: element.locator(".print:not(.old)"),
    press: (label) => element.getByRole("button", { name: label, exact: true }).click(),
    /** Playwright's `fill` selects behind the editor's back, and may type before it has noticed. */
    async retype(text) {
      await code.focus();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(text);
    },
    /** Types at the end of the code. */
    async type(text) {
      await code.focus();
      await page.keyboard.press("ControlOrMeta+End");
      await page.keyboard.type(text);
    },
  };
}

export const state = (page) => page.locator(".bar .state");
