// Writes a file's change in git's own format, so that `git apply` gives back the very bytes.
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { encodeName } from "@loopyard/sandbox";
import { structuredPatch } from "diff";

export interface Version {
  mode: "100644" | "100755" | "120000";
  /** A link's is its target. */
  content: Buffer;
}

export interface FilePatch {
  /** Empty when git would see no change. */
  text: string;
  added: number;
  removed: number;
}

/** A diff holds up the worker for the square of this. Past it, the whole file is replaced. */
const MAX_EDITS = 2000;
const NO_NEWLINE = "\\ No newline at end of file";
const BASE_85 =
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BYTES_PER_LINE = 52;
const NOTHING = Buffer.alloc(0);

function quoted(name: string): string {
  if (/^[\w./@+=,~-]+$/.test(name)) return name;
  const octal = (byte: string) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${encodeName(name)
    .toString("latin1")
    .replace(/[^ -~]|["\\]/g, octal)}"`;
}

const objectId = (version?: Version) =>
  version
    ? createHash("sha1")
        .update(`blob ${version.content.length}\0`)
        .update(version.content)
        .digest("hex")
    : "0".repeat(40);

/** Text in another encoding counts as binary, so that the patch itself is always UTF-8. */
const isText = (content: Buffer) => !content.includes(0) && isUtf8(content);

function binaryLines(content: Buffer): string[] {
  const packed = deflateSync(content);
  const lines = ["GIT binary patch", `literal ${content.length}`];
  for (let start = 0; start < packed.length; start += BYTES_PER_LINE) {
    const bytes = packed.subarray(start, start + BYTES_PER_LINE);
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
    // The letters from A to z stand for the lengths from 1 to 52.
    let line = BASE_85.charAt(9 + bytes.length);
    for (let at = 0; at < padded.length; at += 4) {
      const word = padded.readUInt32BE(at);
      for (let power = 4; power >= 0; power -= 1)
        line += BASE_85[Math.floor(word / 85 ** power) % 85];
    }
    lines.push(line);
  }
  return [...lines, ""];
}

function whole(sign: string, text: string) {
  const lines = text.split("\n").map((line) => sign + line);
  const isEnded = text === "" || text.endsWith("\n");
  const count = lines.length - Number(isEnded);
  return { count, lines: isEnded ? lines.slice(0, -1) : [...lines, NO_NEWLINE] };
}

function hunksOf(before: string, after: string) {
  const options = { context: 3, maxEditLength: MAX_EDITS };
  const found = before && after && structuredPatch("", "", before, after, "", "", options);
  if (found) return found.hunks;
  const [gone, come] = [whole("-", before), whole("+", after)];
  const lines = [...gone.lines, ...come.lines];
  return [{ oldStart: 1, oldLines: gone.count, newStart: 1, newLines: come.count, lines }];
}

function modeLines(before?: Version, after?: Version): string[] {
  if (!before) return [`new file mode ${after?.mode}`];
  if (!after) return [`deleted file mode ${before.mode}`];
  return before.mode === after.mode ? [] : [`old mode ${before.mode}`, `new mode ${after.mode}`];
}

export function filePatch(path: string, before?: Version, after?: Version): FilePatch {
  if (before && after && (before.mode === "120000") !== (after.mode === "120000")) {
    const [gone, come] = [filePatch(path, before), filePatch(path, undefined, after)];
    return { text: gone.text + come.text, added: come.added, removed: gone.removed };
  }
  const [from, to] = [before?.content ?? NOTHING, after?.content ?? NOTHING];
  const [oldName, newName] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  const modes = modeLines(before, after);
  const head = [`diff --git ${oldName} ${newName}`, ...modes];
  const uncounted = (lines: string[]) => ({ text: `${lines.join("\n")}\n`, added: 0, removed: 0 });
  if (from.equals(to))
    return modes.length > 0 ? uncounted(head) : { text: "", added: 0, removed: 0 };

  head.push(
    `index ${objectId(before)}..${objectId(after)}${modes.length > 0 ? "" : ` ${after?.mode}`}`,
  );
  if (!isText(from) || !isText(to)) return uncounted([...head, ...binaryLines(to)]);

  const hunks = hunksOf(from.toString(), to.toString());
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
  const names = [`--- ${before ? oldName : "/dev/null"}`, `+++ ${after ? newName : "/dev/null"}`];
  const count = (sign: string) => body.filter((line) => line.startsWith(sign)).length;
  return {
    text: `${[...head, ...names, ...body].join("\n")}\n`,
    added: count("+"),
    removed: count("-"),
  };
}
