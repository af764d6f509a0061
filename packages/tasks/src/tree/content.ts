import { createHash } from "node:crypto";
import { createReadStream, readFileSync } from "node:fs";
import type { BlobHash, FileContent, FileEntry, OnDisk } from "@loopyard/contract";
import { showSize } from "../limits.ts";
import { mistakeAt } from "../mistakes.ts";

/** A file up to this size is read and written at one go, which is several times faster. */
export const SMALL_FILE_BYTES = 256 * 1024;
const MAX_HELD_BYTES = 64 * 2 ** 20;

/** Says, for each file of a tree by its size, whether to hold it in memory or leave it on disk. */
export function memoryAllowance(): (size: number) => boolean {
  let left = MAX_HELD_BYTES;
  return (size) => {
    if (size > SMALL_FILE_BYTES || size > left) return false;
    left -= size;
    return true;
  };
}

export function contentHash(content: FileContent): BlobHash {
  if (content instanceof Uint8Array) return createHash("sha256").update(content).digest("hex");
  return content.hash;
}

export function contentSize(content: FileContent): number {
  return content instanceof Uint8Array ? content.length : content.size;
}

export function chunksOnDisk({
  file,
  offset,
  size,
}: Omit<OnDisk, "hash">): Iterable<Buffer> | AsyncIterable<Buffer> {
  if (offset === undefined)
    return size <= SMALL_FILE_BYTES ? [readFileSync(file)] : createReadStream(file);
  return createReadStream(file, { start: offset, end: offset + size - 1 });
}

/** Fails if a file on disk is no longer the one that was hashed into a version. */
export async function* contentChunks(content: FileContent): AsyncGenerator<Uint8Array> {
  if (content instanceof Uint8Array) return yield content;
  const hash = createHash("sha256");
  for await (const chunk of chunksOnDisk(content)) {
    hash.update(chunk);
    yield chunk;
  }
  if (hash.digest("hex") !== content.hash) {
    throw new Error(`${content.file} changed after it was read`);
  }
}

/** `buffer` of node:stream/consumers goes through a Blob, which is slow for many small files. */
export async function wholeOf(chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const held: Uint8Array[] = [];
  for await (const chunk of chunks) held.push(chunk);
  return Buffer.concat(held);
}

export async function contentBytes(content: FileContent): Promise<Uint8Array> {
  return content instanceof Uint8Array ? content : wholeOf(contentChunks(content));
}

/** The bytes of what was found at a path, which must be a plain file of at most `limit` bytes. */
export async function bytesWithin(path: string, entry: FileEntry | undefined, limit: number) {
  if (!entry) throw mistakeAt(path, "is missing");
  if (entry.type !== "file") throw mistakeAt(path, "must be a file, not a link or a folder");
  if (contentSize(entry.content) > limit) {
    throw mistakeAt(path, `is over the limit of ${showSize(limit)}`);
  }
  return contentBytes(entry.content);
}
