import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const plugin = join(root, "plugin");
const read = (path) => readFileSync(join(plugin, path), "utf8");
const [command, flag] = process.argv.slice(2);
if (command !== "publish" || (flag && flag !== "--dry-run")) {
  console.error("usage: registry.js publish [--dry-run]");
  process.exit(2);
}

// A line is the name of a file or a folder, in which * stands for anything.
const ignored = `.publishignore\n${read(".publishignore")}`
  .split("\n")
  .map((line) => line.trim().replace(/^\.?\/|\/$/g, ""))
  .map((name) => name.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*"))
  .map((name) => new RegExp(`(^|/)${name}(/|$)`));
const paths = readdirSync(plugin, { recursive: true })
  .filter((path) => statSync(join(plugin, path)).isFile())
  .filter((path) => !ignored.some((pattern) => pattern.test(path)))
  .sort();
const { name, version } = JSON.parse(read("plugin.json"));
console.log([`${name} ${version}`, ...paths].join("\n  "));

if (!flag) {
  const release = join(root, "registry", `${name}-${version}.json`);
  if (existsSync(release)) throw new Error(`${version} is published already`);
  const files = Object.fromEntries(paths.map((path) => [path, read(path)]));
  mkdirSync(join(root, "registry"), { recursive: true });
  writeFileSync(release, `${JSON.stringify({ name, version, files }, null, 2)}\n`);
  console.log("Published.");
}
