// How the agent's patch compares with the reference's. Only counts leave this file.

import { type BlobHash, type FileChange, NOTES, type PatchCounts } from "@loopyard/contract";
import { covering, readSnapshot, type SnapshotEntry } from "@loopyard/sandbox";
import { contentBytes } from "@loopyard/tasks";
import { diffArrays } from "diff";
import type { Graders } from "./graders.ts";
import { hasSolution, referenceSteps } from "./reference.ts";
import { forEach } from "./turns.ts";
import { MIB, Unmeasurable } from "./unmeasurable.ts";

export const MAX_FILE_BYTES = 4 * MIB;
export const MAX_FILES = 50_000;
const MAX_TOKENS = 1_000_000;
/** A diff holds up the whole worker while it runs. */
const MAX_DIFF_MS = 3000;
export const READS_AT_ONCE = 8;

const TOKEN = /[\p{L}\p{M}\p{N}_]+|\S/gu;

/** Undefined where there is no regular file. */
type Content = Uint8Array | "too-large" | undefined;

/** Undefined for a file that is not compared. */
export function linesOf(content: Content): string[] | undefined {
  if (content === "too-large" || content?.includes(0)) return undefined;
  const lines = new TextDecoder().decode(content).split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** The added and removed lines of a patch. */
class Patch {
  lines = 0;
  readonly tokens = new Set<string>();

  add(before: string[], after: string[]): void {
    const parts = diffArrays(before, after, { timeout: MAX_DIFF_MS });
    if (!parts) throw new Unmeasurable(`a file took over ${MAX_DIFF_MS / 1000}s to compare`);
    for (const line of parts.flatMap((part) => (part.added || part.removed ? part.value : []))) {
      this.lines += 1;
      for (const [token] of line.matchAll(TOKEN)) this.tokens.add(token);
    }
    if (this.tokens.size <= MAX_TOKENS) return;
    throw new Unmeasurable(`a patch has over ${MAX_TOKENS.toLocaleString("en")} distinct tokens`);
  }
}

async function contentOf(change: FileChange): Promise<Content> {
  if (change.type !== "file") return undefined;
  const { content } = change;
  const size = content instanceof Uint8Array ? content.length : content.size;
  return size > MAX_FILE_BYTES ? "too-large" : contentBytes(content);
}

/** Compares the two patches on the files that these units' solutions change. */
export async function measurePatch(
  graders: Graders,
  snapshot: BlobHash,
  units: readonly string[],
  signal: AbortSignal,
): Promise<PatchCounts> {
  const { task, blobs } = graders.parts;
  if (!hasSolution(task)) throw new Unmeasurable("the task has no reference solution");
  if (units.length === 0) throw new Unmeasurable("no unit is complete");
  const isUnseen = covering([NOTES, ".git", ...task.ignore]);
  const changes = (await referenceSteps(graders, units))
    .flatMap((step) => step.changes)
    .filter(({ type, path }) => type !== "dir" && !isUnseen(path));
  const files = [...new Map(changes.map((change) => [change.path, change])).values()];
  if (files.length > MAX_FILES) {
    throw new Unmeasurable(`the reference changes over ${MAX_FILES.toLocaleString("en")} files`);
  }
  const edits = new Map((await readSnapshot(blobs, snapshot)).map((entry) => [entry.path, entry]));
  const edited = async (entry: SnapshotEntry): Promise<Content> => {
    if (entry.type !== "file") return undefined;
    return entry.size > MAX_FILE_BYTES ? "too-large" : blobs.read(entry.hash);
  };

  const [agent, reference] = [new Patch(), new Patch()];
  let compared = 0;
  await forEach(files, READS_AT_ONCE, async (change) => {
    signal.throwIfAborted();
    const edit = edits.get(change.path);
    const start = linesOf(await graders.readStarting(change.path, MAX_FILE_BYTES));
    const agents = edit ? linesOf(await edited(edit)) : start;
    const references = linesOf(await contentOf(change));
    if (!start || !agents || !references) return;
    compared += 1;
    agent.add(start, agents);
    reference.add(start, references);
  });
  if (reference.lines === 0) {
    throw new Unmeasurable("the complete units' solutions change no line of text");
  }
  const sharedTokens = [...agent.tokens].filter((token) => reference.tokens.has(token)).length;
  return {
    files: compared,
    filesLeftOut: files.length - compared,
    agentLines: agent.lines,
    referenceLines: reference.lines,
    sharedTokens,
    allTokens: agent.tokens.size + reference.tokens.size - sharedTokens,
  };
}
