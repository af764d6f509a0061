import { type BlobStore, Fault, type Task } from "@loopyard/contract";
import type { Image, Sandbox, SandboxProvider } from "@loopyard/sandbox";
import { namesReportFile } from "./evidence.ts";
import { Jobs } from "./jobs.ts";
import { type Installed, withKeptInstalls } from "./kept-installs.ts";
import { startingFile } from "./starting-files.ts";
import { CORES } from "./turns.ts";

/** Set for every test, so that no result depends on where it was graded. */
export const TEST_ENVIRONMENT = { TZ: "UTC", PYTHONHASHSEED: "0", LC_ALL: "C.UTF-8" };

export interface GraderParts {
  task: Task;
  image: Image;
  sandboxes: SandboxProvider;
  blobs: BlobStore;
  /** The trial that the graders work for. */
  owner: string;
  signal: AbortSignal;
}

/** The source of one trial's graders. It keeps one started ahead of time. */
export class Graders {
  readonly parts: GraderParts;
  readonly jobs: Jobs;
  readonly trustsReportFile: boolean;
  /** How many test commands a checkpoint runs at once. */
  readonly atOnce: number;
  /** What calibration found: the reference needs the task's `wholeSolution`. */
  finishesByScript = false;
  private installing?: Promise<Installed>;
  private spare?: Promise<Sandbox | undefined>;
  private opened = 0;
  /** The number of the grader that is expected to be the last. */
  private last?: number;
  private readonly leaving = new Set<Promise<void>>();

  constructor(parts: GraderParts) {
    this.parts = parts;
    this.jobs = new Jobs(parts.task);
    this.trustsReportFile = namesReportFile(parts.task);
    this.atOnce = Math.max(1, Math.floor(Math.min(parts.task.environment.cpus ?? 2, CORES)));
  }

  /**
   * A sandbox that nothing has run in. The caller destroys it. One that `needsAllCores` for a while
   * calls `standBy` itself, when it has a core to spare.
   */
  async fresh(needsAllCores = false): Promise<Sandbox> {
    const spare = this.spare;
    this.spare = undefined;
    this.opened += 1;
    if (!needsAllCores) this.standBy();
    return (await spare) ?? this.start();
  }

  /** None is started ahead of time after the next grader, until a further one is asked for. */
  expectLast(): void {
    this.last = this.opened + 1;
  }

  /** Starts the next grader, unless that is done. */
  standBy(): void {
    if (this.opened !== this.last) this.startSpare();
  }

  /** A file of the starting workspace. It is read from the spare, so no grader may be opening. */
  readStarting(path: string, maxBytes: number): ReturnType<Sandbox["get"]> {
    return startingFile(this.parts, path, maxBytes, async () => {
      this.startSpare();
      const spare = this.spare;
      try {
        const sandbox = await spare;
        if (!sandbox) throw new Fault("infrastructure", "a grader could not be started");
        return await sandbox.get("workspace", path, maxBytes);
      } catch (error) {
        if (this.spare === spare) await this.close();
        throw error;
      }
    });
  }

  /** Destroys a grader. One that is isolated cannot disturb the next, so that need not wait. */
  async discard(sandbox: Sandbox): Promise<void> {
    if (!this.parts.sandboxes.isolated) return sandbox.destroy();
    const earlier = [...this.leaving];
    // What cannot be removed now is reaped with the rest of the trial's.
    const leaving = sandbox.destroy().catch(() => {});
    this.leaving.add(leaving);
    void leaving.then(() => this.leaving.delete(leaving));
    if (earlier.length >= this.atOnce) await Promise.race(earlier);
  }

  async close(): Promise<void> {
    const spare = this.spare;
    this.spare = undefined;
    await Promise.all([spare?.then((sandbox) => sandbox?.destroy()), ...this.leaving]);
  }

  /** The image that the tests run in. It is the same for all of one trial's graders. */
  installed(): Promise<Installed> {
    const kept = this.jobs.whole?.coversAll?.kept;
    this.installing ??= withKeptInstalls(this.parts, kept).catch((error) => {
      this.installing = undefined;
      throw error;
    });
    return this.installing;
  }

  private startSpare(): void {
    // A spare that fails to start is no loss: the next caller starts its own, and sees the error.
    this.spare ??= this.start().catch(() => undefined);
  }

  private async start(): Promise<Sandbox> {
    const { sandboxes, owner, task, signal } = this.parts;
    const { image } = await this.installed();
    const { cpus, memoryBytes } = task.environment;
    return sandboxes.start(
      { image, role: "grader", side: "tests", owner, cpus, memoryBytes },
      signal,
    );
  }
}
