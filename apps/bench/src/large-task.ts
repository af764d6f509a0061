import { createHash } from "node:crypto";
import { fractions } from "./chance.ts";
import { writeTask } from "./task-folder.ts";

/** The most that the LoopsBench paper reports of a workspace. */
export const FILES = 38_800;

const word = (n: number) =>
  createHash("md5")
    .update(String(n))
    .digest("hex")
    .slice(0, 3 + (n % 7));

/** Text that packs about as well as source code does. */
function sourceText(bytes: number): Buffer {
  const words = Array.from({ length: 300 }, (_, n) => word(n));
  const lines: string[] = [];
  const draw = fractions();
  const next = () => words[Math.floor(draw() ** 3 * words.length)];
  for (let size = 0; size < bytes; size += lines.at(-1)?.length ?? 0) {
    lines.push(`    const ${next()} = await this.${next()}(${next()}, options);\n`);
  }
  return Buffer.from(lines.join(""));
}

/** A task's `base/`, with files from tiny to twice `meanBytes`. */
export function* workspaceFiles(count: number, meanBytes: number): Generator<[string, Buffer]> {
  const text = sourceText(4 * 2 ** 20);
  for (let n = 0; n < count; n++) {
    const start = (n * 104_729) % (text.length - 2 * meanBytes);
    const content = text.subarray(start, start + ((n * 7919) % (2 * meanBytes)));
    yield [`base/${word(n % 40)}/${word(n % 2000)}/file-${n}.js`, content];
  }
}

/** Writes a task whose workspace has `FILES` files. */
export function writeLargeTask(dir: string, meanBytes: number): void {
  const units = [{ id: "a", test: { command: "true", report: "exit-code" } }];
  writeTask(dir, { units }, [
    ["units/a/requirement.md", "Nothing.\n"],
    ...workspaceFiles(FILES, meanBytes),
  ]);
}
