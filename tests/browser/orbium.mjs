// A real server over a temporary folder, and the system's Chromium. The benchmark uses these too.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const binary =
  process.env.ORBIUM ?? fileURLToPath(new URL("../../target/debug/orbium", import.meta.url));

function onPath(names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath(["chromium", "chromium-browser", "google-chrome"]),
  args: ["--disable-gpu", "--disable-quic"],
};

export const fence = (name, code) => `\`\`\`rhai\n:::static ${name}\n${code}\n\`\`\`\n\n`;

export class Orbium {
  constructor() {
    this.root = mkdtempSync(join(tmpdir(), "orbium-"));
    this.folder = join(this.root, "pages");
    mkdirSync(this.folder);
    this.env = {
      ...process.env,
      ORBIUM_DRAFTS: join(this.root, "drafts"),
      ORBIUM_CACHE: join(this.root, "cache"),
    };
  }

  /** Runs a command in the folder. */
  command(...words) {
    return execFileSync(binary, words, { cwd: this.folder, env: this.env, encoding: "utf8" });
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** A second start takes the same port. */
  async start() {
    const port = this.url?.port ?? "0";
    this.child = spawn(binary, ["serve", this.folder, "--no-open", "--port", port], {
      env: this.env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [line] = await once(createInterface(this.child.stdout), "line");
    this.url = new URL(line);
  }

  async stop() {
    if (this.child?.kill("SIGKILL")) await once(this.child, "exit");
  }

  async close() {
    await this.stop();
    rmSync(this.root, { recursive: true });
  }

  address(name) {
    return `${this.url.origin}/page/${encodeURIComponent(name)}${this.url.search}`;
  }
}
