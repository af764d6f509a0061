import type { TestResult } from "@loopyard/contract";
import { endingOf } from "./ending.ts";
import type { Job } from "./jobs.ts";
import type { Expected, Verdict } from "./verdict.ts";
import { passes, type WholeRun } from "./whole-run.ts";

export const endingOfRun = (job: Job, { exitCode }: WholeRun) =>
  `${job.coversAll?.name} ${endingOf(exitCode, job.timeoutMs)}`;

/**
 * Deals one run out to the owners. Messages can reach the agent, so an owner's verdict says nothing
 * of any other's tests, which may be sealed.
 */
export function dealerOf(job: Job, run: WholeRun, allExpected: readonly string[]) {
  const ending = endingOfRun(job, run);
  const reported = [...run.tests.values()].filter(({ id }) => id !== job.coversAll?.name);
  const isExplained =
    reported.some(({ status }) => status === "failed") ||
    !allExpected.every((test) => passes(run, test));
  const doubt =
    run.exitCode !== 0 && !isExplained && `${ending} although no test failed, so none has passed`;
  const breakage = `not run: ${ending} without reporting this test`;
  let logOwner: string | undefined;

  return (unit: string, expected: Expected): Verdict => {
    const results = (expected ?? reported.map(({ id }) => id)).map((test): TestResult => {
      const { status = "missing" as const, message = breakage } = run.tests.get(test) ?? {};
      if (doubt && status === "passed") return { unit, test, status: "failed", message: doubt };
      const hasMessage = status === "missing" || run.tests.get(test)?.message;
      return { unit, test, status, ...(hasMessage && { message }) };
    });
    // The output is kept once, however many owners fail.
    if (results.some(({ status }) => status !== "passed")) logOwner ??= unit;
    return {
      tests: new Map(results.map((result) => [result.test, result])),
      unfinished: false,
      timedOut: run.exitCode === null,
      log:
        logOwner === unit
          ? run.log
          : `All units are tested in one run. Its output is under ${logOwner}.`,
      ...(results.some(({ status }) => status === "missing") && { breakage }),
    };
  };
}
