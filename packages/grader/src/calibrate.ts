import { BASELINE, type BlobHash, type TestGraph } from "@loopyard/contract";
import { assignTests } from "./assign.ts";
import {
  type Expectations,
  failCalibration,
  type Problem,
  passed,
  problemsAtFirst,
  problemsAtLast,
  retiredBy,
  retirementOf,
  unknownRetirements,
  verdictFor,
} from "./calibration-problems.ts";
import type { Graders } from "./graders.ts";
import { Grading, type Verdicts } from "./grading.ts";
import { sharedTests } from "./ownership.ts";
import { hasSolution, referenceSteps } from "./reference.ts";
import { calibrateSteps } from "./steps/calibrate.ts";
import { forEach } from "./turns.ts";
import type { Verdict } from "./verdict.ts";
import { changedWorkspace } from "./workspace.ts";

/** For a caller that wants all that calibration sees, and not only its outcome. */
export interface CalibrationWatch {
  /** One owner's verdict after the solutions of the task's first `solved` units. */
  graded(solved: number, owner: string, verdict: Verdict): void;
  /** For a whole container: the copy on which a step passed after its solution. */
  passedOn?(step: string, copy: BlobHash): void;
  /** Takes the place of the `Fault`, so that calibration goes on to its end. */
  refuse(problems: Problem[]): void;
}

/** Finds each owner's expected tests by running them on the reference. Throws a task `Fault`. */
export async function calibrate(graders: Graders, watch?: CalibrationWatch): Promise<TestGraph> {
  if (graders.jobs.whole) return assignTests(graders, graders.jobs.whole);
  const { task } = graders.parts;
  const refuse = watch?.refuse ?? failCalibration;
  if (task.environment.whole) return calibrateSteps(graders, watch ?? { graded() {}, refuse });
  const calibrated = hasSolution(task);
  const ids = task.units.map((unit) => unit.id);
  const steps = calibrated ? await referenceSteps(graders, ids) : [];
  const changesOf = new Map(steps.map(({ unit, changes }) => [unit, changes]));
  const solvedUpTo = (count: number) =>
    changedWorkspace(
      task,
      ids.slice(0, count).flatMap((id) => changesOf.get(id) ?? []),
    );

  const first: Verdicts = new Map();
  const jobs = graders.jobs.all.filter((job) => calibrated || job.owner === BASELINE);
  await forEach(jobs, jobs.every((job) => job.parallel) ? graders.atOnce : 1, async ({ owner }) => {
    const told = ids.slice(0, ids.indexOf(owner) + 1);
    const grading = new Grading(graders, solvedUpTo(told.length), () => undefined, { told });
    first.set(owner, await grading.runApart(owner));
  });
  const own: Verdicts = new Map(jobs.map(({ owner }) => [owner, verdictFor(first, owner)]));
  for (const [owner, verdict] of own) watch?.graded(ids.indexOf(owner) + 1, owner, verdict);
  const isRetired = retirementOf(task);
  refuse([...problemsAtFirst(own, isRetired), ...unknownRetirements(task, own)]);
  const expected: Expectations = new Map([...own].map(([owner, one]) => [owner, passed(one)]));
  refuse(sharedTests(graders.jobs, expected, isRetired));

  if (calibrated) {
    for (const [owner, tests] of expected) if (tests.length === 0) expected.delete(owner);
    const retiredOf = (unit: string) =>
      new Set(expected.get(unit)?.filter((test) => isRetired({ unit, test })));
    const grading = new Grading(graders, solvedUpTo(ids.length), (owner) => expected.get(owner), {
      told: ids,
      retiredOf,
    });
    const whole = await grading.run([...expected.keys()]).finally(() => grading.close());
    for (const [owner, verdict] of whole) watch?.graded(ids.length, owner, verdict);
    for (const [owner, tests] of expected) {
      const results = verdictFor(whole, owner).tests;
      const stays = (test: string) =>
        isRetired({ unit: owner, test }) || results.get(test)?.status !== "skipped";
      expected.set(owner, tests.filter(stays));
    }
    refuse(problemsAtLast(whole, expected, isRetired));
  }
  return {
    calibrated,
    baseline: expected.get(BASELINE) ?? null,
    units: task.units.map((unit) => ({
      id: unit.id,
      needs: unit.needs,
      tests: unit.tests ? (expected.get(unit.id) ?? unit.tests.only ?? []) : null,
      retires: retiredBy(unit),
    })),
  };
}
