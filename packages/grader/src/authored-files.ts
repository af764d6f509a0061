// Tells, by their paths, which of the files that an agent wrote are tests, and what runs them.
import { dirname, extname } from "node:path/posix";
import type { SnapshotEntry } from "@loopyard/sandbox";
import type { Job } from "./jobs.ts";

export type WrittenFile = Extract<SnapshotEntry, { type: "file" }>;

const NAMED_AS_TEST =
  /(^|\/)(tests?([._-][^/]*)?|[^/]+[._-](tests?|spec)|Test[A-Z][^/.]*|[^/.]+(Tests?|Spec))\.\w+$/;
const IN_TEST_FOLDER =
  /(^|\/)(tests?|agent_tests|specs?|__tests__|testdata|__mocks__|__snapshots__)\//;
const SUPPORT =
  /(^|\/)_*(test[._-]?)?(helpers?|fixtures?|utils?|support|common|setup|mocks?|snapshots?|data|conftest|init)_*(\/|\.\w+$)/;
const NAMED_AS_HELPER = /(^|\/)test([._-](helpers?|fixtures?|support|setup)|-utils?)\.\w+$/;
const FOREIGN = /(^|\/)(node_modules|vendor|site-packages|__pycache__|\.[^/]+)\//;
const BUILT = /(^|\/)(target|dist|build|coverage)(\/|$)/;

/** `tests/build/` holds the tests of a build, and `build/tests/` a copy of the tests. */
export const isOwn = (path: string) =>
  !FOREIGN.test(path) && !BUILT.test(path.split(IN_TEST_FOLDER)[0] ?? "");

/** `test_utils.py` and `utils/a.test.js` are tests, and `test/utils.js` is not. */
export const isHelper = (path: string) =>
  (NAMED_AS_TEST.test(path) ? NAMED_AS_HELPER : SUPPORT).test(path);

export const isInTestFolder = (path: string) => IN_TEST_FOLDER.test(path);

export const isTestCode = (path: string) =>
  NAMED_AS_TEST.test(path) || IN_TEST_FOLDER.test(path) || /(^|\/)conftest\.py$/.test(path);

/** The tests and their helpers and fixtures that a snapshot adds or changes. */
export const testCodeIn = (entries: readonly SnapshotEntry[]): WrittenFile[] =>
  entries
    .filter((entry) => entry.type === "file")
    .filter(({ path }) => isTestCode(path) && isOwn(path));

/** Source code, as against a report or a table that has `test` in its name. */
const SOURCE =
  /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|scala|cs|php|swift|c|cc|cpp|exs|sh|bats|lua|pl|t|dart|hs)$/;

export const isSurelyTest = (path: string) =>
  NAMED_AS_TEST.test(path) && SOURCE.test(path) && !isHelper(path);

export const languageOf = (path: string) => extname(path).replace(/^\.[cm]?([jt]s)x?$/, ".$1");

export const takesFiles = (job: Job) => job.command.includes("{files}");

/**
 * Gives the job whose command would run a test file: one with tests in the same language, by
 * preference one that takes `{files}`, and then one with tests in the same folder.
 */
export function runnerChooser(jobs: readonly Job[]): (path: string) => Job | undefined {
  const first = new Map<string, Job>();
  const keysOf = (takes: boolean, path: string) => [
    JSON.stringify([takes, languageOf(path), dirname(path)]),
    JSON.stringify([takes, languageOf(path)]),
  ];
  for (const job of jobs) {
    const paths = takesFiles(job) ? job.targets : job.files.map(({ path }) => path);
    for (const key of paths.flatMap((path) => keysOf(takesFiles(job), path))) {
      if (!first.has(key)) first.set(key, job);
    }
  }
  const findsItsTests = jobs.find((job) => !takesFiles(job));
  return (path) => {
    if (isHelper(path)) return undefined;
    const keys = [...keysOf(true, path), ...keysOf(false, path)];
    const job = keys.map((key) => first.get(key)).find(Boolean);
    return job ?? (isSurelyTest(path) ? findsItsTests : undefined);
  };
}
