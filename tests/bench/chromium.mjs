// One Chromium tab, driven over its debugging pipe. Playwright copies every WebSocket message to its
// driver as base64, which costs more than the page itself spends on a picture.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchOptions } from "../browser/orbium.mjs";

export class Tab {
  #profile = mkdtempSync(join(tmpdir(), "orbium-bench-"));
  #waiting = new Map();
  #sent = 0;
  #child;
  #sessionId;

  async start() {
    const flags = [
      "--headless",
      "--no-sandbox",
      "--no-first-run",
      "--disable-background-networking",
      "--remote-debugging-pipe",
      "--window-size=1300,1400",
      `--user-data-dir=${this.#profile}`,
    ];
    this.#child = spawn(
      launchOptions.executablePath,
      [...launchOptions.args, ...flags, "about:blank"],
      {
        stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
      },
    );
    let unread = "";
    this.#child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      for (const message of messages.map((json) => JSON.parse(json)))
        this.#waiting.get(message.id)?.(message);
    });
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.#sessionId = (
      await this.send("Target.attachToTarget", { targetId, flatten: true })
    ).sessionId;
    return this;
  }

  /** Waits until the page has an editor. */
  async open(url) {
    await this.send("Page.navigate", { url });
    await this.evaluate(async () => {
      while (!document.querySelector(".cm-content")) await new Promise(requestAnimationFrame);
    });
  }

  async evaluate(code, argument) {
    const expression = `(${code})(${JSON.stringify(argument)})`;
    const answer = await this.send("Runtime.evaluate", {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (answer.exceptionDetails) throw new Error(answer.result.description);
    return answer.result.value;
  }

  async send(method, params) {
    const id = ++this.#sent;
    this.#child.stdio[3].write(
      `${JSON.stringify({ id, method, params, sessionId: this.#sessionId })}\0`,
    );
    const { result, error } = await new Promise((resolve) => this.#waiting.set(id, resolve));
    if (error) throw new Error(error.message);
    return result;
  }

  async close() {
    void this.send("Browser.close");
    await once(this.#child, "close");
    rmSync(this.#profile, { recursive: true, maxRetries: 5 });
  }
}
