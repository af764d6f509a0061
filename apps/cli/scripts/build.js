// Bundles the command and its background process into dist/.
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundling } from "@loopyard/tooling/bundling";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

/** Zod's messages in other languages are half of its size, and every command would parse them. */
const englishOnly = {
  name: "english-only",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\/zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

const { outputFiles } = await build({
  ...bundling,
  absWorkingDir: root,
  entryPoints: { main: "src/main.ts", owner: "src/owner/main.ts" },
  plugins: [englishOnly],
  outdir: dist,
  write: false,
});

// A command may start during the build, so files appear whole, and chunks before their importers.
const isEntry = ({ path }) => /^(main|owner)\.js$/.test(basename(path));
mkdirSync(dist, { recursive: true });
for (const { path, contents } of outputFiles.toSorted((a, b) => isEntry(a) - isEntry(b))) {
  writeFileSync(`${path}.${process.pid}`, contents);
  renameSync(`${path}.${process.pid}`, path);
}
const written = new Set(outputFiles.map(({ path }) => basename(path)));
for (const name of readdirSync(dist)) {
  if (name.endsWith(".js") && !written.has(name)) rmSync(join(dist, name), { force: true });
}
