import type { BlobHash, BlobStore, FileChange, Task } from "@loopyard/contract";
import { ancestorsOf, covering, readSnapshot, type Sandbox } from "@loopyard/sandbox";
import { protectedGlobs } from "./protect.ts";
import { keepingRunnerSettings } from "./runner-settings.ts";

/** Turns a fresh grader's starting workspace into the one to be graded. */
export type Workspace = (sandbox: Sandbox) => Promise<void>;

export function snapshotWorkspace(task: Task, blobs: BlobStore, snapshot: BlobHash): Workspace {
  const globs = protectedGlobs(task);
  const isProtected = covering(globs);
  const guarded = task.base.filter(({ path }) => path.includes("/") && isProtected(path));
  return async (sandbox) => {
    if (sandbox.whole) return sandbox.whole.restore(snapshot);
    const entries = await readSnapshot(blobs, snapshot);
    await keepingRunnerSettings(sandbox, entries, () =>
      sandbox.restore("workspace", snapshot, globs),
    );
    // A protected file also goes when a folder above it is replaced by a link or a file.
    const replaced = new Set(entries.filter(({ type }) => type !== "dir").map(({ path }) => path));
    const lost = guarded.filter(({ path }) => ancestorsOf(path).some((dir) => replaced.has(dir)));
    if (lost.length > 0) await sandbox.put("workspace", lost);
  };
}

/** What a grader would hold after an agent had made these changes. */
export function changedWorkspace(task: Task, changes: readonly FileChange[]): Workspace {
  const isDropped = covering([...protectedGlobs(task), ...task.ignore]);
  return async (sandbox) => {
    const last = new Map<string, FileChange>();
    for (const change of changes) {
      last.delete(change.path);
      last.set(change.path, change);
    }
    const kept = [...last.values()].filter(({ path }) => !isDropped(path));
    if (kept.length === 0) return;
    await keepingRunnerSettings(sandbox, kept, () => sandbox.put("workspace", kept));
  };
}
