import type { FileEntry, Task } from "@loopyard/contract";

/** A task's folder, whether on disk or from an archive. */
export interface TaskSource {
  id: string;
  /** The bytes of the format's `manifest`. */
  manifest: Uint8Array;
  /** Walks the folder, which a format can spare itself when the manifest is beyond use. */
  tree(): Promise<FileEntry[]>;
}

export interface TaskFormat {
  /** The file at the top of a folder that marks it as a task of this format. */
  manifest: string;
  /** For a manifest that formats share: whether a folder with these names at its top is this one's. */
  claims?(names: readonly string[]): boolean;
  /** Whether a folder of this name is no task, although it looks like one. */
  isSetAside?(folderName: string): boolean;
  /** Throws an `InputError` with all the mistakes that it can find. */
  read(source: TaskSource): Promise<Task>;
}
