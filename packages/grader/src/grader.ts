import type { FileEntry, TestJob } from "@loopyard/contract";
import type { Sandbox } from "@loopyard/sandbox";
import { endingOf } from "./ending.ts";
import { gatherEvidence, logOf } from "./evidence.ts";
import { type Graders, TEST_ENVIRONMENT } from "./graders.ts";
import type { Job } from "./jobs.ts";
import { Server } from "./server.ts";
import { rewardVerdict } from "./steps/reward.ts";
import { inTurn } from "./turns.ts";
import {
  type Evidence,
  type Expected,
  type Failure,
  hasFailed,
  type Verdict,
  verdictOf,
  withServerGone,
} from "./verdict.ts";
import type { Workspace } from "./workspace.ts";

/** One throwaway sandbox, for jobs that have the same `setup` and `serve`. */
export class Grader {
  /** The test files that have been laid over the workspace. */
  readonly laid = new Map<string, FileEntry>();
  /** How many jobs have run here. */
  testsRun = 0;
  private readonly graders: Graders;
  private readonly sandbox: Sandbox;
  private env: Record<string, string> = TEST_ENVIRONMENT;
  private server?: Server;
  private prepared?: { failure: Failure | undefined };

  private constructor(graders: Graders, sandbox: Sandbox) {
    this.graders = graders;
    this.sandbox = sandbox;
  }

  /** `files` are those that `prepare` will be given, if they are known. They cost less now. */
  static async open(
    graders: Graders,
    workspace: Workspace,
    files: ReadonlyMap<string, FileEntry> = new Map(),
    needsAllCores = false,
  ): Promise<Grader> {
    const sandbox = await graders.fresh(needsAllCores);
    const grader = new Grader(graders, sandbox);
    try {
      await sandbox.together(() => workspace(sandbox).then(() => grader.lay(files)));
    } catch (error) {
      await sandbox.destroy();
      throw error;
    }
    return grader;
  }

  /** True when the files would need `setup` to run again, which few are written to bear. */
  isSpentFor(job: TestJob, files: ReadonlyMap<string, FileEntry>): boolean {
    if (!this.prepared || (job.setup === undefined && !this.prepared.failure)) return false;
    return this.unlaid(files).length > 0;
  }

  /** Lays the files, then runs `setup` and `serve` unless that is done. */
  async prepare(job: TestJob, files: ReadonlyMap<string, FileEntry>): Promise<Failure | undefined> {
    if (!this.prepared) {
      for (const { folder, files } of job.placed ?? []) await this.sandbox.place(folder, files);
    }
    await this.lay(files);
    this.prepared ??= { failure: (await this.setUp(job)) ?? (await this.serve(job)) };
    return this.prepared.failure;
  }

  async remove(paths: readonly string[]): Promise<void> {
    await this.sandbox.put(
      "workspace",
      paths.map((path) => ({ type: "delete", path })),
    );
  }

  async test(job: Job, expected: Expected): Promise<Verdict> {
    const { parts } = this.graders;
    const { reward } = job;
    if (reward) return inTurn(parts.signal, () => rewardVerdict(this.sandbox, job, reward, parts));
    const verdict = verdictOf(job, expected, await this.gather(job));
    const gone = [...verdict.tests.values()].some(hasFailed) && (await this.server?.gone());
    return gone ? withServerGone(job, verdict, gone) : verdict;
  }

  async gather(job: Job): Promise<Evidence> {
    const { parts, trustsReportFile } = this.graders;
    const run = { env: this.env, trustsReportFile, signal: parts.signal };
    const evidence = await inTurn(parts.signal, () => gatherEvidence(this.sandbox, job, run));
    this.testsRun += 1;
    return evidence;
  }

  async close(): Promise<void> {
    await this.server?.stop();
    await this.graders.discard(this.sandbox);
  }

  private async setUp({ setup, setupTimeoutMs }: TestJob): Promise<Failure | undefined> {
    if (setup === undefined) return undefined;
    const { signal } = this.graders.parts;
    const command = { script: setup, env: TEST_ENVIRONMENT, timeoutMs: setupTimeoutMs, signal };
    const result = await inTurn(signal, () => this.sandbox.exec(command));
    if (result.exitCode === 0) return undefined;
    const reason = `setup ${endingOf(result.exitCode, setupTimeoutMs)}`;
    return { reason, log: logOf(this.sandbox, result), timedOut: result.timedOut };
  }

  private async serve({ serve, setupTimeoutMs }: TestJob): Promise<Failure | undefined> {
    if (serve === undefined) return undefined;
    const { signal } = this.graders.parts;
    return inTurn(signal, async () => {
      const port = await this.sandbox.freePort();
      this.env = { ...TEST_ENVIRONMENT, PORT: String(port) };
      this.server = new Server(this.sandbox, serve, port, this.env);
      return this.server.listening(setupTimeoutMs, signal);
    });
  }

  private async lay(files: ReadonlyMap<string, FileEntry>): Promise<void> {
    const unlaid = this.unlaid(files);
    if (unlaid.length > 0) await this.sandbox.put("workspace", unlaid);
    for (const file of unlaid) this.laid.set(file.path, file);
  }

  private unlaid(files: ReadonlyMap<string, FileEntry>): FileEntry[] {
    return [...files.values()].filter((file) => this.laid.get(file.path) !== file);
  }
}
