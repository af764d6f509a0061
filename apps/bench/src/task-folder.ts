import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export type Files = Iterable<[path: string, content: string | Buffer]>;

/** `settings` are the keys of its `task.yaml`. */
export function writeTask(dir: string, settings: object, files: Files): string {
  const usual = { format: 1, title: "Bench", instruction: "None." };
  const yaml = JSON.stringify({ ...usual, environment: { image: "node:22-slim" }, ...settings });
  for (const [path, content] of [["task.yaml", yaml] as const, ...files]) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}
