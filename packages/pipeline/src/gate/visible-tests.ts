import { type BlobHash, type GateTests, REPORT_FORMATS } from "@loopyard/contract";
import { type GraderParts, snapshotWorkspace } from "@loopyard/grader";
import { hasReport } from "@loopyard/reports";
import { EMPTY_SNAPSHOT, readSnapshot, storeSnapshot } from "@loopyard/sandbox";
import { blend } from "../work/entries.ts";
import { hasRun, type Tester, type TestRun } from "./judge.ts";
import { lookAt, printedBy, runSuite } from "./run-suite.ts";
import { type Suite, suitesFor } from "./suites.ts";

/** A round compares two or three workspaces, and the next starts from one of them. */
const RUNS_KEPT = 8;

/** Runs the tests that are in a trial's snapshots, in one way throughout the trial. */
export class VisibleTests implements Tester {
  private readonly parts: GraderParts;
  private readonly asked?: GateTests;
  private chosen?: { suite: Suite; untouched: TestRun };
  private readonly runs = new Map<BlobHash, TestRun>();

  constructor(parts: GraderParts, asked?: GateTests) {
    this.parts = parts;
    this.asked = asked;
  }

  async run(snapshot: BlobHash): Promise<TestRun> {
    const { suite, untouched } = await this.choice();
    if (snapshot === EMPTY_SNAPSHOT) return untouched;
    const run =
      this.runs.get(snapshot) ?? (await runSuite(this.parts, suite, this.workspaceAt(snapshot)));
    this.runs.delete(snapshot);
    this.runs.set(snapshot, run);
    for (const old of [...this.runs.keys()].slice(0, -RUNS_KEPT)) this.runs.delete(old);
    return run;
  }

  async runAfresh(snapshot: BlobHash, files: ReadonlySet<string>): Promise<TestRun> {
    return runSuite(this.parts, (await this.choice()).suite, this.workspaceAt(snapshot), files);
  }

  async withTestsOf(earlier: BlobHash, snapshot: BlobHash): Promise<BlobHash> {
    const { blobs } = this.parts;
    const { testCode } = await this.run(earlier);
    const [from, into] = [await readSnapshot(blobs, earlier), await readSnapshot(blobs, snapshot)];
    return storeSnapshot(blobs, blend(into, from, testCode));
  }

  /** As in grading, the runner's hooks and settings and the protected paths are the task's. */
  private workspaceAt(snapshot: BlobHash) {
    return snapshotWorkspace(this.parts.task, this.parts.blobs, snapshot);
  }

  private async choice() {
    this.chosen ??= await this.choose();
    return this.chosen;
  }

  /** It goes by the starting workspace alone, so the agent has no say, and every worker agrees. */
  private async choose() {
    const { parts } = this;
    const { candidates, fallback } = await lookAt(parts, (project) =>
      suitesFor(parts.task, project, this.asked),
    );
    for (const candidate of candidates) {
      const suite = await this.withReports(candidate);
      const untouched = await runSuite(parts, suite, this.workspaceAt(EMPTY_SNAPSHOT));
      const works =
        suite.source === "task"
          ? hasRun(untouched)
          : untouched.tests.some(({ status }) => status === "passed");
      if (works) return { suite, untouched };
    }
    return {
      suite: fallback,
      untouched: await runSuite(parts, fallback, this.workspaceAt(EMPTY_SNAPSHOT)),
    };
  }

  private async withReports({ source, runners }: Suite): Promise<Suite> {
    const settled = [];
    for (const runner of runners) {
      const output = runner.guessesReport && (await printedBy(this.parts, runner.job));
      // `exit-code` comes last, and fits any output.
      const report = output && REPORT_FORMATS.find((format) => hasReport(format, output));
      settled.push(report ? { ...runner, job: { ...runner.job, report } } : runner);
    }
    return { source, runners: settled };
  }
}
