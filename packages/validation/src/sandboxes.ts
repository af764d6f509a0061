import { setMaxListeners } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import type { SandboxChoice } from "@loopyard/contract";
import { openSandboxes } from "@loopyard/sandbox";
import { passingBlobs } from "./blobs.ts";
import type { Means } from "./validate.ts";

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/**
 * Lends sandboxes that need no database. They are labelled with this process's id, so that
 * a later validation removes those of one that was killed.
 */
export async function withSandboxes<Result>(
  choice: SandboxChoice,
  signal: AbortSignal,
  work: (means: Means) => Promise<Result>,
): Promise<Result> {
  // Every command that waits for a core listens to it.
  setMaxListeners(0, signal);
  const cacheDir = await mkdtemp(join(tmpdir(), "loopyard-validation-"));
  const blobs = await passingBlobs(join(cacheDir, "blobs"));
  const installation = `validation-${hostname()}-${process.getuid?.()}`;
  const sandboxes = openSandboxes(choice, { blobs, cacheDir, installation });
  const owner = String(process.pid);
  try {
    return await work({ sandboxes, blobs, owner, signal });
  } finally {
    // An engine that has gone away must not hide the results, and the next validation tries again.
    await sandboxes.reap(async (pid) => pid !== owner && isRunning(Number(pid))).catch(() => 0);
    await rm(cacheDir, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}
