// What a provider supplies. `assemble.ts` makes a `Sandbox` of it.
import type { BlobStore } from "@loopyard/contract";
import type { Root, Sandbox, Selection, WholeFiles } from "./sandbox.ts";
import type { SnapshotEntry } from "./snapshot/manifest.ts";
import type { Scan } from "./tree/scanner.ts";
import type { Write } from "./tree/write.ts";

export interface Files {
  write(root: Root, writes: readonly Write[]): Promise<void>;
  get: Sandbox["get"];
}

export interface Watcher {
  fingerprint: Sandbox["fingerprint"];
  awaitEdit: Sandbox["awaitEdit"];
  originals: Sandbox["originals"];
  scan(selection: Selection): Promise<Scan>;
  /** Up to `size` bytes of a file that a scan found. */
  read(root: Root, path: string, size: number): AsyncIterable<Uint8Array>;
}

export interface Backend
  extends Pick<Sandbox, "paths" | "exec" | "freePort" | "isListening" | "halt" | "destroy"> {
  files: Files;
  /** Absent where commands share the machine's own folders. */
  place?(folder: string, writes: readonly Write[]): Promise<void>;
  whole?(blobs: BlobStore): WholeFiles;
  /** Absent from a grader. */
  watcher?: Watcher;
  /** Absent from a grader. */
  tunnel?: Sandbox["tunnel"];
  /** Runs `work` while none of the sandbox's processes can. */
  paused<Result>(work: () => Promise<Result>): Promise<Result>;
  /** For a provider whose roots are at a different path in each sandbox. */
  links?: {
    stored(root: Root, entry: SnapshotEntry): SnapshotEntry;
    restored(root: Root, entries: SnapshotEntry[]): SnapshotEntry[];
  };
}
