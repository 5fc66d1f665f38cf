import { defineConfig } from "@playwright/test";
import { launchOptions } from "./browser/orbium.mjs";

export default defineConfig({
  testDir: "browser",
  outputDir: "../target/playwright",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  // Long enough that only a hang reaches them.
  timeout: 90_000,
  expect: { timeout: 30_000 },
  reporter: "dot",
  use: { launchOptions, viewport: { width: 1300, height: 900 }, screenshot: "only-on-failure" },
});
