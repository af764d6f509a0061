import type { FileEntry } from "@loopyard/contract";
import { despiteDownloads } from "./downloads.ts";
import { Grader } from "./grader.ts";
import type { Graders } from "./graders.ts";
import { batchesOf, type Job } from "./jobs.ts";
import { hasSolution } from "./reference.ts";
import { referenceCopy } from "./steps/container.ts";
import { CORES, forEach } from "./turns.ts";
import { allPass, type Expected, type Failure, unrunVerdict, type Verdict } from "./verdict.ts";
import { isResolvedRun, runWhole } from "./whole-run.ts";
import { dealerOf } from "./whole-verdicts.ts";
import { snapshotWorkspace, type Workspace } from "./workspace.ts";

export type Verdicts = Map<string, Verdict>;

/** A run of the job that covers all units. */
interface Dealt {
  verdictFor(owner: string): Verdict;
  isResolved: boolean;
}

/** How far the work on a workspace has come. */
export interface Reach {
  /** The units whose requirements it is meant to meet. They supply the task's `latest` files. */
  told: readonly string[];
  /** An owner's tests that no longer count. */
  retiredOf?(owner: string): ReadonlySet<string> | undefined;
}

/** The grading of one workspace. Its graders are never used for another. */
export class Grading {
  private readonly graders: Graders;
  private readonly workspace: Workspace;
  private readonly expectedOf: (owner: string) => Expected;
  private readonly reach: Reach;
  private readonly shared = new Map<string, Grader>();
  private readonly wholeRuns: { first?: Promise<Dealt>; again?: Promise<Dealt> } = {};

  constructor(
    graders: Graders,
    workspace: Workspace,
    expectedOf: (owner: string) => Expected,
    reach: Reach = { told: [] },
  ) {
    this.graders = graders;
    this.workspace = workspace;
    this.expectedOf = expectedOf;
    this.reach = reach;
  }

  /** Runs the owners' tests, side by side where their files allow. */
  async run(owners: readonly string[]): Promise<Verdicts> {
    const verdicts: Verdicts = new Map();
    const { whole } = this.graders.jobs;
    if (whole && owners.length > 0) {
      const { verdictFor } = await this.wholeRun(whole, "first");
      return new Map(owners.map((owner) => [owner, verdictFor(owner)]));
    }
    const jobs = owners.map((owner) => this.graders.jobs.of(owner));
    const apart = jobs.filter((job) => job.alone);
    for (const [key, group] of groupsOf(jobs.filter((job) => !job.alone))) {
      for (const batch of batchesOf(group)) {
        for (const job of await this.runBatch(key, batch, verdicts)) apart.push(job);
      }
    }
    const atOnce = apart.every((job) => job.parallel) ? this.graders.atOnce : 1;
    await forEach(apart, atOnce, async ({ owner }) => {
      verdicts.set(owner, await this.runApart(owner));
    });
    return verdicts;
  }

  /** Runs one owner's tests in a grader of their own. */
  async runApart(owner: string): Promise<Verdict> {
    const job = this.graders.jobs.of(owner);
    if (job.coversAll) return (await this.deal(job)).verdictFor(owner);
    const expected = this.expectedOf(owner);
    const verdict = await (job.reward ? this.runStep(job) : this.runAlone(job));
    const mayHaveStrays =
      !expected && job.alone && job.files.length > 0 && job.report !== "exit-code";
    return mayHaveStrays && verdict.tests.size > 0 ? this.withoutStrays(job, verdict) : verdict;
  }

  /** A second opinion on an owner's tests. Owners that share a job share that run too. */
  async runAgain(owner: string): Promise<Verdict> {
    const { whole } = this.graders.jobs;
    return whole ? (await this.wholeRun(whole, "again")).verdictFor(owner) : this.runApart(owner);
  }

  /** What LoopsBench's harness would make of the latest run. Undefined for other kinds of job. */
  async loopsbenchResolved(): Promise<boolean | undefined> {
    const { whole } = this.graders.jobs;
    return whole && (await (this.wholeRuns.again ?? this.wholeRun(whole, "first"))).isResolved;
  }

  async close(): Promise<void> {
    const graders = [...this.shared.values()];
    this.shared.clear();
    await Promise.all(graders.map((grader) => grader.close()));
  }

  /** Runs a job, which need not be the task's, with these test files in a grader of its own. */
  runAlone(job: Job, files = this.filesFor([job])): Promise<Verdict> {
    const expected = this.expectedOf(job.owner);
    return this.withOwnGrader(
      async (grader) => {
        const failure = await grader.prepare(job, files);
        return failure ? unrunVerdict(job, expected, failure) : grader.test(job, expected);
      },
      job.placed ? undefined : files,
    );
  }

  private runStep(job: Job): Promise<Verdict> {
    const { graders } = this;
    const { task, blobs } = graders.parts;
    const needsNetwork = task.environment.asks?.some(
      ({ kind, optional }) => kind === "test-network" && !optional,
    );
    // Unsolved, the control always fails, and such a phrase may be what the task is about.
    if (!hasSolution(task) && !needsNetwork) return this.runAlone(job);
    const control = async () => {
      const workspace = snapshotWorkspace(task, blobs, await referenceCopy(graders, job.owner));
      return new Grading(graders, workspace, this.expectedOf).runAlone(job);
    };
    const attempt = () => this.runAlone(job);
    return despiteDownloads(graders, { script: "test.sh", attempt, control, passes: allPass });
  }

  private filesFor(jobs: readonly Job[]): Map<string, FileEntry> {
    return this.graders.jobs.filesFor(jobs, this.reach.told);
  }

  private wholeRun(job: Job, which: "first" | "again"): Promise<Dealt> {
    this.wholeRuns[which] ??= this.deal(job);
    return this.wholeRuns[which];
  }

  private async deal(job: Job): Promise<Dealt> {
    const expected = this.graders.jobs.all.flatMap(({ owner }) => this.expectedOf(owner) ?? []);
    const run = await runWhole(this.graders, job, this.workspace, expected);
    const dealer = dealerOf(job, run, expected);
    const verdictFor = (owner: string) => dealer(owner, this.expectedOf(owner));
    return { verdictFor, isResolved: isResolvedRun(run) };
  }

  /**
   * A command that runs whatever it finds also reports the workspace's own tests, and the agent's.
   * They are the ones that it reports just the same without the job's files.
   */
  private async withoutStrays(job: Job, verdict: Verdict): Promise<Verdict> {
    const strays = await this.withOwnGrader(async (grader) => {
      await grader.remove(job.files.map(({ path }) => path));
      return (await grader.prepare(job, new Map())) ? undefined : grader.test(job, undefined);
    });
    const own = [...verdict.tests].filter(
      ([id, { status }]) => strays?.tests.get(id)?.status !== status,
    );
    // With nothing left, the job's files are fixtures, or hidden copies of visible tests.
    return own.length > 0 || verdict.breakage ? { ...verdict, tests: new Map(own) } : verdict;
  }

  private async sharedGrader(
    key: string,
    job: Job,
    files: Map<string, FileEntry>,
    needsAllCores: boolean,
  ): Promise<Grader> {
    const current = this.shared.get(key);
    if (current && !current.isSpentFor(job, files)) return current;
    this.shared.delete(key);
    await current?.close();
    const grader = await Grader.open(this.graders, this.workspace, files, needsAllCores);
    this.shared.set(key, grader);
    return grader;
  }

  /** Returns the jobs that another owner's tests may have broken, which must be run apart. */
  private async runBatch(key: string, batch: Job[], verdicts: Verdicts): Promise<Job[]> {
    const [first] = batch;
    if (!first) return [];
    const files = this.filesFor(batch);
    const parallel = batch.filter(isParallel);
    const needsAllCores = Math.min(parallel.length - 1, this.graders.atOnce) >= CORES;
    const grader = await this.sharedGrader(key, first, files, needsAllCores);
    const hadCompany = (job: Job) => grader.laid.size > this.filesFor([job]).size;
    const failure = await grader.prepare(first, files);
    if (failure) {
      for (const job of batch) {
        verdicts.set(job.owner, unrunVerdict(job, this.expectedOf(job.owner), failure));
      }
      const mayBeSpoilt = (job: Job) =>
        (job.setup !== undefined || !job.sharesServer) && hadCompany(job);
      const suspects = failure.timedOut ? [] : batch.filter(mayBeSpoilt);
      return suspects.length > 2 && (await this.failsWithoutTests(first, failure)) ? [] : suspects;
    }
    const suspects: Job[] = [];
    const test = async (job: Job) => {
      if (job === parallel.at(-1)) this.graders.standBy();
      const hasUsedServer = job.serve !== undefined && !job.sharesServer && grader.testsRun > 0;
      const verdict = await grader.test(job, this.expectedOf(job.owner));
      verdicts.set(job.owner, verdict);
      const isBroken = verdict.breakage && !verdict.timedOut && seesOtherFiles(job);
      const fails = !allPass(verdict, this.reach.retiredOf?.(job.owner));
      if ((isBroken && hadCompany(job)) || (hasUsedServer && fails)) suspects.push(job);
    };
    await forEach(parallel, this.graders.atOnce, test);
    for (const job of batch) if (!isParallel(job)) await test(job);
    return suspects;
  }

  /** True when the snapshot alone fails in the same way, so that no test file is to blame. */
  private async failsWithoutTests(job: Job, failure: Failure): Promise<boolean> {
    const bare = await this.withOwnGrader((grader) => grader.prepare(job, new Map()));
    return failure.log !== "" && bare?.reason === failure.reason && bare.log === failure.log;
  }

  private async withOwnGrader<Value>(
    work: (grader: Grader) => Promise<Value>,
    files?: Map<string, FileEntry>,
  ): Promise<Value> {
    const grader = await Grader.open(this.graders, this.workspace, files);
    try {
      return await work(grader);
    } finally {
      await grader.close();
    }
  }
}

const isParallel = (job: Job) => job.parallel && job.serve === undefined;

/** A build, or a command that picks tests by name, takes in every test file that it finds. */
const seesOtherFiles = (job: Job) => job.setup !== undefined || !job.command.includes("{files}");

function groupsOf(jobs: readonly Job[]): Map<string, Job[]> {
  const groups = new Map<string, Job[]>();
  for (const job of jobs) {
    const key = JSON.stringify([job.setup, job.serve]);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(job);
  }
  return groups;
}
