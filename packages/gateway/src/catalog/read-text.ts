import { readFileSync, statSync } from "node:fs";
import { markedEncoding } from "@loopyard/contract";

const MAX_BYTES = 2 ** 20;

/** A small file of settings, in UTF-8 or as Windows saves "Unicode". */
export function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error("no such file");
  if (!stats.isFile()) throw new Error("is not a file");
  if (stats.size > MAX_BYTES) throw new Error("is larger than 1 MiB");
  const bytes = readFileSync(path);
  const encoding = markedEncoding(bytes);
  return new TextDecoder(encoding).decode(bytes);
}
