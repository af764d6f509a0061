import { createHash } from "node:crypto";
import type { BlobHash } from "@loopyard/contract";
import { readSnapshot, type Selector, selector } from "@loopyard/sandbox";
import type { Graders } from "./graders.ts";
import type { Verdict } from "./verdict.ts";

const KEPT_PER_OWNER = 4;

/** A trial's latest verdicts, by the content that they were reached on. */
export class Reuse {
  private readonly graders: Graders;
  private readonly verdicts = new Map<string, Map<string, Verdict>>();
  private readonly parts = new Map<string, Selector>();
  private latest?: { snapshot: BlobHash; entries: Awaited<ReturnType<typeof readSnapshot>> };
  private toldCount = 0;

  constructor(graders: Graders) {
    this.graders = graders;
  }

  /** Verdicts that were reached with a task's `latest` files lapse when more units are told. */
  tell(told: readonly string[]): void {
    if (this.graders.parts.task.latest && told.length !== this.toldCount) this.verdicts.clear();
    this.toldCount = told.length;
  }

  async recall(owner: string, snapshot: BlobHash): Promise<Verdict | undefined> {
    const kept = this.verdicts.get(owner);
    return kept && (kept.get(snapshot) ?? kept.get(await this.keyOf(owner, snapshot)));
  }

  /** A timeout is never kept: it may have been the agent's own commands that took the cores. */
  async keep(owner: string, snapshot: BlobHash, verdict: Verdict): Promise<void> {
    const key = await this.keyOf(owner, snapshot);
    const kept = this.verdicts.get(owner) ?? new Map<string, Verdict>();
    this.verdicts.set(owner, kept);
    kept.delete(key);
    kept.delete(snapshot);
    // A build or a server that fails may have been broken by any file.
    const { setup, serve } = this.graders.jobs.of(owner);
    const isOfAllFiles = verdict.breakage && (setup ?? serve) !== undefined;
    if (!verdict.timedOut) kept.set(isOfAllFiles ? snapshot : key, verdict);
    for (const old of [...kept.keys()].slice(0, -KEPT_PER_OWNER)) kept.delete(old);
  }

  /** The whole snapshot, or the part of it that the job names in `inputs`. */
  private async keyOf(owner: string, snapshot: BlobHash): Promise<string> {
    const { inputs } = this.graders.jobs.of(owner);
    if (!inputs) return snapshot;
    if (this.latest?.snapshot !== snapshot) {
      this.latest = { snapshot, entries: await readSnapshot(this.graders.parts.blobs, snapshot) };
    }
    const { entries } = this.latest;
    const part = this.parts.get(owner) ?? selector({ include: inputs });
    this.parts.set(owner, part);
    // What a link leads to may change though nothing under `inputs` does.
    if (entries.some(({ type, path }) => type === "link" && part.enters(path))) return snapshot;
    const own = entries.filter(({ path }) => part.enters(path) && part.selects(path));
    return createHash("sha256").update(JSON.stringify(own)).digest("hex");
  }
}
