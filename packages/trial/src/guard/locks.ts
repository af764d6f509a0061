import { Fault, paperworkOf, plainFile } from "@loopyard/contract";
import { Trees } from "@loopyard/pipeline";
import {
  covering,
  foldersAbove,
  readSnapshot,
  type Sandbox,
  type Selection,
} from "@loopyard/sandbox";
import type { Trial } from "../open.ts";

const PATHS_SHOWN = 20;
const MAX_FILE_MIB = 256;
/** A snapshot lists only so many changes, so a flood of them takes more than one pass. */
const MAX_PASSES = 20;
/** Python writes these beside whatever it imports. */
const CACHES = ["**/__pycache__"];

/** Keeps the locked paths of a workspace as the agent was given them, whatever has changed them. */
export class Locks {
  private readonly trial: Trial;
  private readonly sandbox: Sandbox;
  private readonly round: number;
  private readonly isLocked: (path: string) => boolean;
  private readonly selection: Selection;
  /** The locked ones among the agent's instruction files, which no image has. */
  private readonly given: Map<string, string>;
  /** The fingerprint at which they were last found whole. */
  private whole?: string;

  constructor(trial: Trial, sandbox: Sandbox, round: number, globs: string[]) {
    if (sandbox.whole) {
      const why = "is graded on its whole container, where the guard cannot put locked files back";
      throw new Fault("task", `${trial.task.id} ${why}. Leave out loop.locked.`);
    }
    this.trial = trial;
    this.sandbox = sandbox;
    this.round = round;
    this.isLocked = covering(globs);
    const files = Object.entries(trial.spec.agent.context?.files ?? {});
    this.given = new Map(files.filter(([path]) => this.isLocked(path)));
    const { folders } = paperworkOf(trial.history.manifest.protocol);
    this.selection = { root: "workspace", include: globs, exclude: [...folders, ...CACHES] };
  }

  /** Puts back what has changed, and gives the first few of those paths. The agent may be at work. */
  async restore(): Promise<string[]> {
    const changed = await this.changed();
    if (changed.length === 0) return [];
    await this.putBack(changed);
    const redact = this.trial.line.redactor().text;
    const paths = changed.slice(0, PATHS_SHOWN).map(redact);
    await this.trial.record({
      type: "guard.restored",
      round: this.round,
      count: changed.length,
      paths,
    });
    return paths;
  }

  /** With the sandbox halted: returns only once they are seen to be whole. */
  async ensure(): Promise<void> {
    for (let pass = 1; ; pass += 1) {
      const [path] = await this.restore();
      if (path === undefined) return;
      if (pass === MAX_PASSES)
        throw new Fault("infrastructure", `The guard could not put back the locked ${path}`);
    }
  }

  private async changed(): Promise<string[]> {
    const seen = await this.sandbox.fingerprint(this.selection);
    if (seen === this.whole) return [];
    const { hash, omitted } = await this.sandbox.snapshot(this.selection);
    const entries = await readSnapshot(this.trial.blobs, hash);
    const paths = new Set([...entries.map(({ path }) => path), ...omitted]);
    for (const [path, text] of this.given) {
      const found = await this.sandbox.get("workspace", path, Buffer.byteLength(text));
      if (!(found instanceof Uint8Array && Buffer.from(text).equals(found))) paths.add(path);
    }
    if (paths.size === 0) this.whole = seen;
    return [...paths];
  }

  private async putBack(changed: string[]): Promise<void> {
    const { sandbox } = this;
    // A snapshot leaves out the new folders that hold a new file.
    const paths = [...new Set([...changed, ...foldersAbove(changed)])].filter(this.isLocked);
    const originals = new Map((await sandbox.originals(paths)).map((one) => [one.path, one]));
    for (const [path, original] of originals) {
      if (original.type !== "file" || original.size <= MAX_FILE_MIB * 2 ** 20) continue;
      const why = `is over ${MAX_FILE_MIB} MiB, and cannot be put back`;
      throw new Fault("task", `The locked file ${path} ${why}`);
    }
    const trees = new Trees(sandbox, this.trial.graders.parts);
    await trees.lay(paths.map((path) => originals.get(path) ?? { type: "delete", path }));
    const given = [...this.given].map(([path, text]) => plainFile(path, text));
    await sandbox.put("workspace", given);
  }
}
