import type { TestResult } from "@loopyard/contract";
import { BARE_TAP, type Report, type ReportedTest } from "@loopyard/reports";
import type { OwnerResults } from "@loopyard/scheduler";
import { endingOf } from "./ending.ts";
import { sortEntries } from "./file-entries.ts";
import type { Job } from "./jobs.ts";

/** One run of one owner's tests. */
export interface Verdict extends OwnerResults {
  /** Why some of its tests may not have reported. */
  breakage?: string;
  timedOut: boolean;
  /** For a reward: the phrases in the output that report a failed download. */
  downloadFailures?: string[];
  /** The end of the command's output. */
  log: string;
}

/** What a test command left behind, with the workspace's own path taken out. */
export interface Evidence {
  report: Report;
  /** Null when the command timed out. */
  exitCode: number | null;
  log: string;
  stdout: Uint8Array;
}

/** The tests that count. Undefined while they are not known, and every reported one counts. */
export type Expected = readonly string[] | undefined;

const MESSAGE_LENGTH = 2000;
const OUTPUT_QUOTED = 800;

/** Holds the report, the expected ids and the exit status against each other. */
export function verdictOf(job: Job, expected: Expected, evidence: Evidence): Verdict {
  const { report, exitCode, log } = evidence;
  const { reported, silentFiles } = sortEntries(job, report.tests);
  const wanted = expected ?? job.only;
  const counts = wanted && new Set(wanted);
  const own = reported.filter(({ id }) => counts?.has(id) ?? true);
  const isShort = counts ? own.length < counts.size : true;
  const ending = endingOf(exitCode, job.timeoutMs);

  let doubt: string | undefined;
  const ownSilent = silentFiles.find(({ id }) => job.files.some(({ path }) => path === id));
  if (ownSilent && !isShort && !job.only) {
    // Its tests must have the same names as another file's, so nothing says which of them ran.
    doubt = `${ownSilent.id} did not run to its end, so no test has passed`;
  } else if (exitCode !== 0 && ![...reported, ...silentFiles].some(hasFailed)) {
    doubt = `the test command ${ending} although no test failed, so none has passed`;
  }
  const tests = new Map<string, TestResult>();
  for (const { id, status, message } of own) {
    const result =
      doubt && status === "passed" ? resultOf("failed", doubt) : resultOf(status, message);
    tests.set(id, { unit: job.owner, test: id, ...result });
  }

  const troubles = [
    ...silentFiles.map(({ id, message }) => `${id}: ${message ?? "it reported no test"}`),
    ...report.problems.filter((problem) => problem !== BARE_TAP),
  ];
  const isBroken = counts ? isShort : own.length === 0 || troubles.length > 0 || exitCode === null;
  const verdict = { tests, unfinished: false, timedOut: exitCode === null, log };
  if (!isBroken) return verdict;
  const detail = troubles.join("\n") || log.slice(-OUTPUT_QUOTED);
  return broken(job, expected, verdict, `the test command ${ending}`, detail);
}

export const allPass = ({ breakage, tests }: Verdict, retired?: ReadonlySet<string>) =>
  !breakage &&
  [...tests.values()].every(({ test, status }) => status === "passed" || retired?.has(test));

/** Says, on the first test that failed, that the server was gone by the end. */
export function withServerGone(job: Job, verdict: Verdict, { reason, log }: Failure): Verdict {
  const first = [...verdict.tests.values()].find(hasFailed);
  if (!first) return verdict;
  const output = job.only ? "" : log.slice(-OUTPUT_QUOTED).trim();
  const message = [reason, output, first.message].filter(Boolean).join("\n");
  const tests = new Map(verdict.tests).set(first.test, {
    ...first,
    ...resultOf("failed", message),
  });
  return { ...verdict, tests, log: `${verdict.log}\n${reason}\n${log}` };
}

export const hasFailed = ({ status }: ReportedTest | TestResult) => status === "failed";

/** The verdict when `setup` or `serve` failed, so that the tests could not run. */
export function unrunVerdict(job: Job, expected: Expected, failure: Failure): Verdict {
  const { reason, log, timedOut } = failure;
  const verdict = { tests: new Map(), unfinished: false, timedOut, log };
  return broken(job, expected, verdict, reason, log.slice(-OUTPUT_QUOTED));
}

export interface Failure {
  reason: string;
  log: string;
  timedOut: boolean;
}

/** Adds the tests that never reported. The first of them carries the reason for all. */
function broken(
  job: Job,
  expected: Expected,
  verdict: Verdict,
  reason: string,
  output: string,
): Verdict {
  // Messages can reach the agent, and output about a shared file may quote its sealed tests.
  const breakage = job.only ? reason : `${reason}\n${output}`.trim();
  const tests = new Map(verdict.tests);
  const silent = (expected ?? job.only ?? []).filter((test) => !tests.has(test));
  silent.forEach((test, index) => {
    tests.set(test, { unit: job.owner, test, ...resultOf("missing", index ? "" : breakage) });
  });
  const unfinished = expected === undefined && job.only === undefined;
  return { ...verdict, tests, unfinished, breakage };
}

function resultOf(status: TestResult["status"], message: string | undefined) {
  if (status === "passed" || !message) return { status };
  return { status, message: message.slice(0, MESSAGE_LENGTH) };
}
