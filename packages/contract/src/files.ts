/** The SHA-256 of a blob, in lower-case hexadecimal. */
export type BlobHash = string;

/** Content-addressed storage. A blob is whole and durable once `put` resolves. */
export interface BlobStore {
  put(content: Uint8Array | AsyncIterable<Uint8Array>): Promise<BlobHash>;
  /** A yes counts as a `put`: gc then leaves the blob alone for as long as it would a new one. */
  has(hash: BlobHash): Promise<boolean>;
  read(hash: BlobHash): Promise<Uint8Array>;
  open(hash: BlobHash): Promise<AsyncIterable<Uint8Array>>;
}

/** Bytes in memory, or bytes on the worker's disk that are streamed when needed. */
export type FileContent = Uint8Array | OnDisk;

/** With `offset`, only that part of the file. Read it with `contentChunks`. */
export type OnDisk = { file: string; offset?: number; size: number; hash: BlobHash };

/** A member of a tree. Paths are relative, use `/`, and hold no `.` or `..` segment. */
export type FileEntry =
  | { type: "file"; path: string; mode: number; content: FileContent }
  | { type: "link"; path: string; target: string }
  | { type: "dir"; path: string };

/** A file that is not executable. */
export function plainFile(path: string, content: string | Uint8Array): FileEntry {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return { type: "file", path, mode: 0o644, content: bytes };
}

/** `delete` removes the path and all that is under it. */
export type FileChange = FileEntry | { type: "delete"; path: string };
