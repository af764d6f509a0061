// What the verdicts on a task's reference show to be wrong with the task.
import {
  BASELINE,
  didYouMean,
  Fault,
  someNames,
  type Task,
  type TestRef,
  type Unit,
} from "@loopyard/contract";
import type { Verdicts } from "./grading.ts";
import type { Verdict } from "./verdict.ts";

const PROBLEMS_SHOWN = 10;
const IDS_SHOWN = 3;

export type Expectations = Map<string, string[]>;

/** What is wrong with a task: in words alone, or with the unit and the test that it concerns. */
export type Problem = string | { unit: string; test?: string; message: string };

export function verdictFor(verdicts: Verdicts, owner: string): Verdict {
  const verdict = verdicts.get(owner);
  if (!verdict) throw new Error(`${owner} was not graded`);
  return verdict;
}

export const passed = ({ tests }: Verdict) =>
  [...tests.values()].filter(({ status }) => status === "passed").map(({ test }) => test);

export const retiredBy = (unit: Unit): TestRef[] =>
  unit.retires.flatMap(({ unit, tests }) => tests.map((test) => ({ unit, test })));

type IsRetired = (test: TestRef) => boolean;

export function retirementOf(task: Task): IsRetired {
  const keyOf = ({ unit, test }: TestRef) => JSON.stringify([unit, test]);
  const retired = new Set(task.units.flatMap(retiredBy).map(keyOf));
  return (test) => retired.has(keyOf(test));
}

function failures({ tests }: Verdict, when: string, isRetired: IsRetired): Problem[] {
  return [...tests.values()]
    .filter(({ status }) => status === "failed" || status === "missing")
    .filter((result) => !isRetired(result))
    .map(({ unit, test, status, message }) => {
      const what = status === "failed" ? "fails" : "is not reported";
      const why = message ? `: ${message}` : "";
      return { unit, test, message: `the test ${JSON.stringify(test)} ${what} ${when}${why}` };
    });
}

export function problemsAtFirst(own: Verdicts, isRetired: IsRetired): Problem[] {
  return [...own].flatMap(([owner, verdict]) => {
    const when = owner === BASELINE ? "on the untouched workspace" : "after the unit's solution";
    const failed = failures(verdict, when, isRetired);
    if (failed.length > 0) return failed;
    if (verdict.breakage)
      return [{ unit: owner, message: `its tests do not all run ${when}: ${verdict.breakage}` }];
    return passed(verdict).length > 0 ? [] : [{ unit: owner, message: `no test passes ${when}` }];
  });
}

export function problemsAtLast(
  whole: Verdicts,
  expected: Expectations,
  isRetired: IsRetired,
): Problem[] {
  const when = "after the whole solution";
  return [...expected].flatMap(([owner, tests]) =>
    tests.length === 0
      ? [{ unit: owner, message: `every test is skipped ${when}` }]
      : failures(verdictFor(whole, owner), when, isRetired),
  );
}

export function unknownRetirements(task: Task, own: Verdicts): Problem[] {
  return task.units.flatMap((unit) =>
    retiredBy(unit).flatMap(({ unit: owner, test }) => {
      const verdict = own.get(owner);
      if (!verdict || verdict.breakage || verdict.tests.has(test)) return [];
      const ids = [...verdict.tests.keys()];
      const known = someNames(
        ids.map((id) => JSON.stringify(id)),
        IDS_SHOWN,
      );
      const hint = didYouMean(test, ids) || `, which has ${known}`;
      const message = `it retires ${JSON.stringify(test)}, which is no test of ${owner}${hint}`;
      return [{ unit: unit.id, message }];
    }),
  );
}

export function failCalibration(problems: Problem[]): void {
  if (problems.length === 0) return;
  const lines = problems
    .slice(0, PROBLEMS_SHOWN)
    .map((one) => (typeof one === "string" ? one : `${one.unit}: ${one.message}`));
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  throw new Fault("task", `calibration failed:\n${lines.join("\n")}`);
}
