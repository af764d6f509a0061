import type { BlobHash, BlobStore } from "@loopyard/contract";
import pLimit from "p-limit";
import type { Backend, Watcher } from "../backend.ts";
import type { Root, Selection, SnapshotResult } from "../sandbox.ts";
import { type SnapshotEntry, storeSnapshot } from "./manifest.ts";

const UPLOADS_AT_ONCE = 8;
type FileEntry = Extract<SnapshotEntry, { type: "file" }>;

const hashOf = (entry?: SnapshotEntry) => entry?.type === "file" && entry.hash;

/** Takes the snapshots of one sandbox, sending each distinct content to the store once. */
export function snapshotter(
  backend: Backend,
  watcher: Watcher,
  blobs: BlobStore,
): (selection: Selection) => Promise<SnapshotResult> {
  const stored = new Set<BlobHash>();

  /** The entry for what was stored, which is not what was scanned if the file changed since. */
  async function upload(root: Root, entry: FileEntry): Promise<FileEntry> {
    if (await blobs.has(entry.hash)) {
      stored.add(entry.hash);
      return entry;
    }
    let size = 0;
    async function* counted() {
      for await (const chunk of watcher.read(root, entry.path, entry.size)) {
        size += chunk.length;
        yield chunk;
      }
    }
    const hash = await blobs.put(counted());
    stored.add(hash);
    return { ...entry, size, hash };
  }

  async function pass(selection: Selection) {
    const { entries, omitted, isStill } = await watcher.scan(selection);
    const limit = pLimit(UPLOADS_AT_ONCE);
    const uploads = entries.map((entry) =>
      entry.type === "file" && !stored.has(entry.hash)
        ? limit(upload, selection.root, entry)
        : (backend.links?.stored(selection.root, entry) ?? entry),
    );
    try {
      const kept = await Promise.all(uploads);
      const isAsScanned = entries.every((entry, n) => hashOf(entry) === hashOf(kept[n]));
      return { entries: kept, omitted, isStill: isStill && isAsScanned };
    } finally {
      limit.clearQueue();
    }
  }

  return async (selection) => {
    // The first pass does the reading and storing, so that the pause covers only what came after.
    let found = await pass(selection);
    let pausedMs = 0;
    if (!found.isStill) {
      const began = performance.now();
      found = await backend.paused(() => pass(selection));
      pausedMs = performance.now() - began;
    }
    return { hash: await storeSnapshot(blobs, found.entries), omitted: found.omitted, pausedMs };
  };
}
