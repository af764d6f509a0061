// Runs a snapshot's own tests in a throwaway sandbox, so that they leave nothing in the workspace.
import { type FileEntry, plainFile } from "@loopyard/contract";
import {
  forEach,
  Grader,
  type GraderParts,
  Graders,
  isInTestFolder,
  isOwn,
  isSurelyTest,
  type Job,
  verdictOf,
  type Workspace,
} from "@loopyard/grader";
import type { VisibleTest } from "@loopyard/loops";
import type { Sandbox } from "@loopyard/sandbox";
import { startUntouched } from "../work/untouched.ts";
import type { TestRun } from "./judge.ts";
import { type Project, type Runner, type Suite, wordsOf } from "./suites.ts";

/** Files that have not started by then report nothing. */
const MAX_RUN_MS = 30 * 60_000;
const MAX_READ_BYTES = 2 ** 20;
const MAX_MESSAGE_CHARACTERS = 1000;
const LISTING = {
  script: "find . \\( -name node_modules -o -name .git \\) -prune -o -type f -print0",
  timeoutMs: 10 * 60_000,
  keepBytes: 256 * 2 ** 20,
};
/** A file that a command names may be the program under test, which must stay the agent's. */
const NAMED_AS_RUNNER = /test|check|spec|run/i;

/** Graders for one job, of a task that has lost its hidden tests. */
class OpenGraders extends Graders {
  constructor(parts: GraderParts, job: Job) {
    super({ ...parts, task: { ...parts.task, units: [], baseline: job } });
  }

  override fresh(): Promise<Sandbox> {
    return startUntouched(this.parts);
  }
}

async function pathsIn(sandbox: Sandbox, signal: AbortSignal): Promise<string[]> {
  const { stdout } = await sandbox.exec({ ...LISTING, signal });
  return Buffer.from(stdout)
    .toString()
    .split("\0")
    .slice(0, -1)
    .map((path) => path.slice(2))
    .sort();
}

async function contentOf(sandbox: Sandbox, path: string): Promise<Uint8Array> {
  const content = await sandbox.get("workspace", path, MAX_READ_BYTES);
  return content instanceof Uint8Array ? content : new Uint8Array();
}

export async function lookAt<Value>(
  parts: GraderParts,
  look: (project: Project) => Promise<Value>,
): Promise<Value> {
  const sandbox = await startUntouched(parts);
  try {
    const paths = new Set(await pathsIn(sandbox, parts.signal));
    return await look({
      paths,
      read: async (path) => new TextDecoder().decode(await contentOf(sandbox, path)),
    });
  } finally {
    await sandbox.destroy();
  }
}

/** The standard output of a command on the starting workspace. */
export async function printedBy(parts: GraderParts, job: Job): Promise<Uint8Array> {
  const grader = await Grader.open(new OpenGraders(parts, job), async () => {});
  try {
    return (await grader.gather(job)).stdout;
  } finally {
    await grader.close();
  }
}

const brokenOff = (file: string, why: string): VisibleTest => ({
  file,
  test: "",
  status: "failed",
  message: why.slice(0, MAX_MESSAGE_CHARACTERS),
});

async function testsOf(grader: Grader, job: Job, file: string): Promise<VisibleTest[]> {
  const evidence = await grader.gather({ ...job, targets: file ? [file] : [] });
  const { exitCode, log } = evidence;
  if (job.report === "exit-code") {
    // Each file then stands for its tests, so that at least the loss of a whole file is seen.
    const names = file ? [file] : ["the test command", ...job.files.map(({ path }) => path)];
    const failure = { status: "failed", message: log.slice(-MAX_MESSAGE_CHARACTERS) } as const;
    return names.map((test) => ({
      file,
      test,
      ...(exitCode === 0 ? { status: "passed" } : failure),
    }));
  }
  const { tests, breakage } = verdictOf(job, undefined, evidence);
  const reported = [...tests.values()].flatMap(({ test, status, message }) =>
    status === "missing"
      ? []
      : [{ file, test, status, message: message?.slice(0, MAX_MESSAGE_CHARACTERS) }],
  );
  return breakage && exitCode !== 0 ? [...reported, brokenOff(file, breakage)] : reported;
}

interface Share {
  runner: Runner;
  /** What it is given; or, for a command that finds its tests, what it is likely to find. */
  paths: string[];
}

function sharesOf(
  { runners }: Suite,
  paths: readonly string[],
  named: ReadonlySet<string>,
): Share[] {
  const left = new Set(paths.filter((path) => !named.has(path)));
  return runners.map((runner) => {
    const takes = runner.takes ?? ((path: string) => isSurelyTest(path) && isOwn(path));
    return { runner, paths: [...left].filter((path) => takes(path) && left.delete(path)) };
  });
}

/** With `only`, a command that takes files is given no others. */
export async function runSuite(
  parts: GraderParts,
  suite: Suite,
  workspace: Workspace,
  only?: ReadonlySet<string>,
): Promise<TestRun> {
  const deadline = performance.now() + MAX_RUN_MS;
  const named = wordsOf(...suite.runners.map(({ job }) => job.command));
  const tests: VisibleTest[] = [];
  let listing: { paths: string[]; shares: Share[] } | undefined;
  const sourcesOf = ({ runner, paths }: Share) =>
    runner.takes ? paths.filter((path) => only?.has(path) ?? true) : [""];

  for (const [place, { job }] of suite.runners.entries()) {
    const hasWork = (share?: Share) => share !== undefined && sourcesOf(share).length > 0;
    if (listing && !hasWork(listing.shares[place])) continue;
    const graders = new OpenGraders(parts, job);
    const files: FileEntry[] = [];
    const grader = await Grader.open(graders, async (sandbox) => {
      await workspace(sandbox);
      const paths = listing?.paths ?? (await pathsIn(sandbox, parts.signal));
      listing ??= { paths, shares: sharesOf(suite, paths, named) };
      for (const path of listing.shares[place]?.paths ?? []) {
        // By a script's text the grader tells plain assertions from a test file that ended early.
        const content = /\.[cm]?[jt]sx?$/.test(path)
          ? await contentOf(sandbox, path)
          : new Uint8Array();
        files.push(plainFile(path, content));
      }
    });
    try {
      const share = listing?.shares[place];
      const sources = share ? sourcesOf(share) : [];
      const failure = sources.length > 0 ? await grader.prepare(job, new Map()) : undefined;
      const atOnce = job.parallel && job.serve === undefined ? graders.atOnce : 1;
      const found = new Map<string, VisibleTest[]>();
      await forEach(sources, atOnce, async (file) => {
        if (failure)
          found.set(file, [brokenOff(file, `${failure.reason}\n${failure.log.slice(-800)}`)]);
        else if (performance.now() < deadline)
          found.set(file, await testsOf(grader, { ...job, files }, file));
      });
      for (const file of sources) for (const test of found.get(file) ?? []) tests.push(test);
    } finally {
      await grader.close();
    }
  }

  const reporting = new Set(tests.filter(({ test }) => test).map(({ file }) => file));
  const isTestCode = (path: string) =>
    reporting.has(path) ||
    (named.has(path) && NAMED_AS_RUNNER.test(path)) ||
    (isOwn(path) && (isInTestFolder(path) || (reporting.has("") && isSurelyTest(path))));
  return { runner: suite.source, tests, testCode: listing?.paths.filter(isTestCode) ?? [] };
}
