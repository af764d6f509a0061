// Finds the ways in which a workspace's own tests might be run. Of the hidden tests it uses only
// their command, and what kind of name they have.
import { dirname } from "node:path/posix";
import {
  durationMs,
  type GateTests,
  type GateVerdict,
  type Task,
  type TestJob,
} from "@loopyard/contract";
import {
  isHelper,
  isInTestFolder,
  isOwn,
  isSurelyTest,
  isTestCode,
  type Job,
  languageOf,
} from "@loopyard/grader";
import { covering } from "@loopyard/sandbox";

export interface Runner {
  /** It has no files. */
  job: Job;
  /** Which files it is given, one at a time. Without this, its command finds the tests. */
  takes?(path: string): boolean;
  /** Its `report` is a guess, to be replaced by what it is seen to print. */
  guessesReport?: boolean;
}

export interface Suite {
  source: NonNullable<GateVerdict["runner"]>;
  /** A file goes to the first that takes it. */
  runners: Runner[];
}

/** The starting workspace. */
export interface Project {
  paths: ReadonlySet<string>;
  read(path: string): Promise<string>;
}

const TIMEOUT_MS = 10 * 60_000;

type Recipe = Pick<TestJob, "command" | "report"> & Partial<TestJob>;

/** Takes only what says how to run tests, and nothing that holds or names one. */
function jobOf(recipe: Recipe): Job {
  const { command, report, setup, serve, parallel = true } = recipe;
  const { timeoutMs = TIMEOUT_MS, setupTimeoutMs = TIMEOUT_MS } = recipe;
  const how = { command, report, setup, serve, parallel, timeoutMs, setupTimeoutMs };
  return { ...how, files: [], targets: [], owner: "visible", alone: true, contested: new Map() };
}

const takesFiles = ({ command }: Recipe) => command.includes("{files}");

/** The paths that a command may be naming. */
export const wordsOf = (...scripts: (string | undefined)[]) =>
  new Set(
    scripts
      .flatMap((script) => script?.split(/[\s'"=;&|<>()]+/) ?? [])
      .map((word) => word.replace(/^\.\//, "")),
  );

const isNamedAsTest = (path: string) => isSurelyTest(path) && isOwn(path);

/** Files of the same language that are named as tests; or, where these are not, that lie beside them. */
function like(targets: readonly string[]): (path: string) => boolean {
  const named = new Set(targets.filter(isSurelyTest).map(languageOf));
  const placeOf = (path: string) => `${dirname(path)}/*${languageOf(path)}`;
  const isInFolder = (path: string) =>
    isInTestFolder(path) || /(^|\/)(checks?|cases|e2e|t)\//.test(path);
  const places = new Set(
    targets.filter((path) => isInFolder(path) && !named.has(languageOf(path))).map(placeOf),
  );
  const languages = new Set(targets.map(languageOf));
  return (path) =>
    (isNamedAsTest(path) && languages.has(languageOf(path))) ||
    (places.has(placeOf(path)) && !isHelper(path));
}

/** The task's commands that give nothing away, the commonest first. */
function taskRunners(task: Task, { paths }: Project): Runner[] {
  const jobs = [task.baseline, ...task.units.map(({ tests }) => tests)].flatMap((job) => job ?? []);
  const hidden = new Set(
    jobs.flatMap(({ files }) => files.map(({ path }) => path)).filter((path) => !paths.has(path)),
  );
  const groups = new Map<string, [TestJob, ...TestJob[]]>();
  for (const job of jobs) {
    if (job.placed || job.coversAll || job.reward || job.files.length === 0) continue;
    const key = JSON.stringify([job.command, job.report, job.setup, job.serve]);
    if (!groups.get(key)?.push(job)) groups.set(key, [job]);
  }
  return [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((group): Runner[] => {
      const [first] = group;
      const { command, setup, serve, report } = first;
      if ([...wordsOf(command, setup, serve)].some((word) => hidden.has(word))) return [];
      const job = jobOf(first);
      if (takesFiles(job)) return [{ job, takes: like(group.flatMap(({ targets }) => targets)) }];
      // A command of one unit's, or one that is judged by its status alone, may itself be the hidden test.
      const findsTests =
        group.length === jobs.length &&
        report !== "exit-code" &&
        !command.includes("LOOPYARD_UNIT");
      return findsTests ? [{ job }] : [];
    });
}

const SCRIPTS: [file: string, holds: RegExp, command: string][] = [
  ["package.json", /"test"\s*:\s*"(?!echo \\"Error: no test)/, "npm test --silent"],
  ["go.mod", /^module\b/m, "go test -json ./..."],
  ["Cargo.toml", /^\[(package|workspace)\]/m, "cargo test --offline --no-fail-fast"],
  ["Makefile", /^test\s*:/m, "make test"],
  ...["test.sh", "run-tests.sh", "run_tests.sh"].map((file): [string, RegExp, string] => [
    file,
    /\S/,
    `if [ -x ${file} ]; then ./${file} ; else sh ${file} ; fi`,
  ]),
];

/** A script that has nothing to run may still exit with 0, and would pass for a suite. */
function hasTests({ paths }: Project, ofTask: readonly Runner[]): boolean {
  const runners = wordsOf(...ofTask.map(({ job }) => job.command));
  // Rust keeps tests in its sources.
  const isTest = (path: string) =>
    (isTestCode(path) && !isHelper(path)) || (ofTask.length === 0 && path.endsWith(".rs"));
  return [...paths].some((path) => isOwn(path) && isTest(path) && !runners.has(path));
}

async function scriptRunners({ paths, read }: Project): Promise<Runner[]> {
  const runners: Runner[] = [];
  for (const [file, holds, command] of SCRIPTS) {
    if (!paths.has(file) || !holds.test(await read(file))) continue;
    runners.push({ job: jobOf({ command, report: "tap" }), guessesReport: true });
  }
  return runners;
}

const CONVENTIONS: Runner[] = [
  {
    job: jobOf({ command: "node --test --test-reporter=tap {files}", report: "tap" }),
    takes: (path) => isNamedAsTest(path) && /\.[cm]?[jt]s$/.test(path),
  },
  {
    job: jobOf({ command: "python3 -m pytest -rA -v {files}", report: "pytest" }),
    takes: (path) => isNamedAsTest(path) && path.endsWith(".py"),
  },
];

/** The first of `candidates` that runs a test of the starting workspace is used, or else `fallback`. */
export async function suitesFor(
  task: Task,
  project: Project,
  { command, report, setup, files, timeout }: GateTests = {},
): Promise<{ candidates: Suite[]; fallback: Suite }> {
  const isListed = files && covering(files);
  const suite = (source: Suite["source"], runners: Runner[]): Suite => ({
    source,
    runners: runners.map((runner) => ({
      ...runner,
      job: timeout ? { ...runner.job, timeoutMs: durationMs(timeout) } : runner.job,
      takes: runner.takes && (isListed ?? runner.takes),
    })),
  });
  if (command && report) {
    const job = jobOf({ command, report, setup });
    return {
      candidates: [],
      fallback: suite("run", [{ job, takes: takesFiles(job) ? isNamedAsTest : undefined }]),
    };
  }
  const own = taskRunners(task, project);
  const scripts = files || !hasTests(project, own) ? [] : await scriptRunners(project);
  const candidates = [
    ...(own.length > 0 ? [suite("task", own)] : []),
    ...scripts.map((runner) => suite("workspace", [runner])),
  ];
  const fallback = own.some(({ takes }) => !takes) ? own : [...own, ...CONVENTIONS];
  return { candidates, fallback: suite(own.length > 0 ? "task" : "convention", fallback) };
}
