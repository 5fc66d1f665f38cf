// Bundles src/ into the folder given as the argument. build.rs runs this.
import { readFile, rm } from "node:fs/promises";
import { build } from "esbuild";

const outdir = process.argv[2];

/**
 * KaTeX lists each font in three formats. Every browser that runs this page reads the first.
 * @type {import("esbuild").Plugin}
 */
const woff2Only = {
  name: "woff2-only",
  setup(bundler) {
    bundler.onLoad({ filter: /katex\.min\.css$/ }, async ({ path }) => {
      const css = await readFile(path, "utf8");
      return {
        contents: css.replace(/,url\([^)]+\.(woff|ttf)\) format\([^)]+\)/g, ""),
        loader: "css",
      };
    });
  },
};

await rm(outdir, { recursive: true, force: true });
const common = {
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  plugins: [woff2Only],
  logLevel: "warning",
};
// These two are built apart, since a chunk in common would cost each a second round of requests.
for (const entryPoints of [{ main: "src/main.ts" }, { page: "src/page/main.ts" }])
  await build({ ...common, entryPoints, splitting: true, chunkNames: "[name]" });
await build({
  ...common,
  entryPoints: { style: "src/style/index.css", math: "katex/dist/katex.min.css" },
  assetNames: "[name]",
  loader: { ".woff2": "file" },
});
// An export holds all of it.
await build({
  ...common,
  entryPoints: [
    { in: "src/standalone.ts", out: "standalone" },
    { in: "src/style/standalone.css", out: "standalone" },
  ],
  loader: { ".woff2": "dataurl" },
});
