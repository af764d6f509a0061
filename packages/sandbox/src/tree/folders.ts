import type { Files, Watcher } from "../backend.ts";
import { collect } from "../bytes.ts";
import type { Root } from "../sandbox.ts";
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
  return {
    fingerprint: (selection) => scanners[selection.root].fingerprint(selection),
    scan: (selection) => scanners[selection.root].scan(selection),
    originals: async (paths) => scanners.workspace.originals(paths),
    read: (root, path, size) => readChunks(paths[root], path, size),
  };
}
