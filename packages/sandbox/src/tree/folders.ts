import type { Files, Watcher } from "../backend.ts";
import { collect } from "../bytes.ts";
import type { Root, Selection } from "../sandbox.ts";
import { lookForEdit } from "./looks.ts";
import { readChunks, sizeOf } from "./read.ts";
import { Scanner } from "./scanner.ts";
import { applyWrites, type User } from "./write.ts";

/** A sandbox's files, for a process that can see them: the sidecar, or a local worker. */
export function folderFiles(paths: Record<Root, string>, user?: User): Files {
  return {
    write: (root, writes) => applyWrites(paths[root], writes, user),
    async get(root, path, maxBytes) {
      const size = sizeOf(paths[root], path);
      if (size === undefined) return undefined;
      return size > maxBytes ? "too-large" : collect(readChunks(paths[root], path, size));
    },
  };
}

/** Takes the folders, as they are now, for the image. */
export async function watchFolders(paths: Record<Root, string>): Promise<Watcher> {
  const scanners = {
    workspace: await Scanner.start(paths.workspace),
    home: await Scanner.start(paths.home),
  };
  const fingerprint = (selection: Selection) => scanners[selection.root].fingerprint(selection);
  return {
    fingerprint,
    awaitEdit: (selection, known, signal) =>
      lookForEdit(() => fingerprint(selection), known, signal),
    scan: (selection) => scanners[selection.root].scan(selection),
    originals: async (paths) => scanners.workspace.originals(paths),
    read: (root, path, size) => readChunks(paths[root], path, size),
  };
}
