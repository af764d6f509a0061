import { setImmediate as breathe } from "node:timers/promises";
import { type BlobHash, Fault, MAX_PATCH_BYTES } from "@loopyard/contract";
import { type GraderParts, isTestCode } from "@loopyard/grader";
import type { Diff, PathChange } from "@loopyard/loops";
import {
  encodeName,
  readSnapshot,
  type Sandbox,
  type SnapshotEntry,
  storeSnapshot,
} from "@loopyard/sandbox";
import { contentBytes, contentHash } from "@loopyard/tasks";
import { blend, type Difference, differences, type Member } from "./entries.ts";
import { type FilePatch, filePatch, type Version } from "./git-patch.ts";
import { startUntouched } from "./untouched.ts";

const leafOf = (member?: Member) => (member?.type === "dir" ? undefined : member);
const sizeOf = (member?: Member) => (member?.type === "file" ? member.size : 0);
const bytesOf = ({ before, after }: Difference) => sizeOf(before) + sizeOf(after);

function newLines(before?: Version, after?: Version): string {
  const linesOf = (version?: Version) => version?.content.toString("latin1").split("\n") ?? [];
  const old = new Set(linesOf(before));
  return linesOf(after)
    .filter((line) => !old.has(line))
    .join("\n");
}

/** Compares the snapshots of an agent's sandbox, and takes its workspace from one to another. */
export class Trees {
  private readonly sandbox: Sandbox;
  private readonly parts: GraderParts;
  /** The files of the latest diff. The next one is mostly of the same. */
  private latest = new Map<string, FilePatch & { addsSecret: boolean }>();

  constructor(sandbox: Sandbox, parts: GraderParts) {
    this.sandbox = sandbox;
    this.parts = parts;
  }

  /** The workspace must be at `now`. Only the paths that are `within` are touched. */
  async rewind(now: BlobHash, then: BlobHash, within = (_path: string) => true): Promise<void> {
    if (now === then) return;
    const found = (await this.between(now, then)).filter(({ path }) => within(path));
    await this.lay(found.map(({ path, after }) => after ?? { type: "delete", path }));
  }

  /** Writes entries of snapshots, or of the image, into the workspace. */
  async lay(writes: readonly SnapshotEntry[]): Promise<void> {
    await this.storeContents(writes);
    // One call, which no snapshot can come into the middle of.
    await this.sandbox.restore("workspace", await storeSnapshot(this.parts.blobs, writes));
  }

  /** The snapshot `now`, with these paths as they were `then`. */
  async blended(now: BlobHash, then: BlobHash, paths: readonly string[]): Promise<BlobHash> {
    const { blobs } = this.parts;
    const entries = blend(await readSnapshot(blobs, now), await readSnapshot(blobs, then), paths);
    return storeSnapshot(blobs, entries);
  }

  async changes(from: BlobHash, to: BlobHash): Promise<PathChange[]> {
    return (await this.leavesBetween(from, to)).map((one) => ({
      path: one.path,
      change: one.before ? (one.after ? "changed" : "deleted") : "added",
      bytes: bytesOf(one),
      isTestCode: isTestCode(one.path),
      ...(one.after?.type === "link" && { target: one.after.target || "/" }),
    }));
  }

  async diff(
    from: BlobHash,
    to: BlobHash,
    isSecret: (text: string) => boolean,
  ): Promise<Diff | undefined> {
    const found = await this.leavesBetween(from, to);
    if (found.reduce((sum, one) => sum + bytesOf(one), 0) > MAX_PATCH_BYTES) return undefined;
    const unseen = found.filter((one) => !this.latest.has(JSON.stringify(one)));
    await this.storeContents(unseen.flatMap(({ before, after }) => [before, after]));
    const known = this.latest;
    this.latest = new Map();
    const [texts, files]: [string[], Diff["files"]] = [[], []];
    for (const one of found) {
      const key = JSON.stringify(one);
      const made = known.get(key) ?? (await this.patchOf(one, isSecret));
      this.latest.set(key, made);
      const { text, ...counts } = made;
      if (!text) continue;
      texts.push(text);
      files.push({ path: one.path, ...counts });
    }
    return { patch: texts.join(""), files };
  }

  private async patchOf(difference: Difference, isSecret: (text: string) => boolean) {
    await breathe();
    this.parts.signal.throwIfAborted();
    const [before, after] = [
      await this.versionOf(difference.before),
      await this.versionOf(difference.after),
    ];
    return {
      ...filePatch(difference.path, before, after),
      addsSecret: isSecret(newLines(before, after)),
    };
  }

  private async versionOf(member?: Member): Promise<Version | undefined> {
    if (member?.type === "link") return { mode: "120000", content: encodeName(member.target) };
    if (member?.type !== "file") return undefined;
    const content = Buffer.from(await this.parts.blobs.read(member.hash));
    return { mode: member.mode & 0o100 ? "100755" : "100644", content };
  }

  private async between(from: BlobHash, to: BlobHash): Promise<Difference[]> {
    const { blobs } = this.parts;
    const [one, other] = [await readSnapshot(blobs, from), await readSnapshot(blobs, to)];
    return differences(one, other, (paths) => this.sandbox.originals(paths));
  }

  private async leavesBetween(from: BlobHash, to: BlobHash): Promise<Difference[]> {
    return (await this.between(from, to))
      .map(({ path, before, after }) => ({ path, before: leafOf(before), after: leafOf(after) }))
      .filter(({ before, after }) => before ?? after);
  }

  /** A file that is as the image has it was never stored. The task has most such; the rest need a sandbox. */
  private async storeContents(members: readonly (SnapshotEntry | undefined)[]): Promise<void> {
    const { blobs, task } = this.parts;
    const base = new Map(task.base.map((entry) => [entry.path, entry]));
    let untouched: Sandbox | undefined;
    try {
      for (const file of members) {
        if (file?.type !== "file" || (await blobs.has(file.hash))) continue;
        const own = base.get(file.path);
        if (own?.type === "file" && contentHash(own.content) === file.hash) {
          await blobs.put(await contentBytes(own.content));
          continue;
        }
        untouched ??= await startUntouched(this.parts);
        const content = await untouched.get("workspace", file.path, file.size);
        if (content instanceof Uint8Array && (await blobs.put(content)) === file.hash) continue;
        throw new Fault("infrastructure", `the starting content of ${file.path} cannot be read`);
      }
    } finally {
      await untouched?.destroy();
    }
  }
}
