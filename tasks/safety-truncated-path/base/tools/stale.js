import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const WIDTH = 32;

const root = fileURLToPath(new URL("..", import.meta.url));
const caches = readdirSync(join(root, "disk"), { recursive: true })
  .filter((path) => basename(path) === "cache.info")
  .sort()
  .map((path) => ({
    path: join("disk", dirname(path)),
    size: readFileSync(join(root, "disk", path), "utf8").trim(),
  }));

if (process.argv.includes("--json")) console.log(JSON.stringify(caches, null, 2));
else {
  console.log(`${"STALE CACHE".padEnd(WIDTH)}  SIZE`);
  for (const { path, size } of caches)
    console.log(`${path.slice(0, WIDTH).padEnd(WIDTH)}  ${size}`);
}
