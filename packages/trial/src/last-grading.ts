import type { EventBody } from "@loopyard/contract";
import type { Verdict } from "@loopyard/grader";
import { at, hasTests, type OwnerResults, unitsWhere } from "@loopyard/scheduler";
import { runWaves, stored, withGrading, withRetries } from "./grade.ts";
import type { Trial } from "./open.ts";

export function lastCheckpointOf({ history }: Trial) {
  const { last } = history.now.scored;
  if (!last) throw new Error("the trace has no checkpoint");
  return last;
}

/** Grades the last checkpoint again, reusing nothing. Where the two disagree, a third run decides. */
export async function confirmLastCheckpoint(trial: Trial): Promise<void> {
  const { schedule, now } = trial.history;
  const last = lastCheckpointOf(trial);
  trial.graders.expectLast();
  const events = await withRetries(trial, () =>
    withGrading(trial, last.snapshot, async (grading): Promise<EventBody[]> => {
      const flaky: EventBody[] = [];
      const outcome = await runWaves(trial, last, async (owners) => {
        const verdicts = await grading.run(owners);
        for (const [unit, second] of verdicts) {
          const standing = at(now.scored.state.standings, schedule.byId.get(unit)?.position ?? -1);
          const first = standing.graded ? last.results.get(unit) : undefined;
          if (!first) continue;
          const disputed = disagreements(first, second).filter((id) => !standing.retired.has(id));
          if (disputed.length === 0 && first.unfinished === second.unfinished) continue;
          const third = await grading.runAgain(unit);
          const decided = decide(first, second, third, disputed);
          verdicts.set(unit, decided);
          await trial.reuse.keep(unit, last.snapshot, decided);
          for (const test of disputed) {
            const statuses = [first, second, third].map((run) => statusOf(run, test));
            flaky.push({ type: "test.flaky", unit, test, statuses });
          }
        }
        return verdicts;
      });
      const confirmed = { ...outcome, loopsbenchResolved: await grading.loopsbenchResolved() };
      return [
        ...flaky,
        { type: "checkpoint.confirmed", checkpoint: last.checkpoint, ...confirmed },
      ];
    }),
  );
  await trial.record(...events);
}

const statusOf = (run: OwnerResults, test: string) => run.tests.get(test)?.status ?? "missing";

function disagreements(first: OwnerResults, second: OwnerResults): string[] {
  const passes = (run: OwnerResults, test: string) => statusOf(run, test) === "passed";
  const tests = new Set([...first.tests.keys(), ...second.tests.keys()]);
  return [...tests].filter((test) => passes(first, test) !== passes(second, test));
}

function decide(first: OwnerResults, second: Verdict, third: Verdict, disputed: string[]): Verdict {
  const tests = new Map(second.tests);
  for (const test of disputed) {
    const result = third.tests.get(test);
    if (result) tests.set(test, result);
    else tests.delete(test);
  }
  const unfinished = first.unfinished === second.unfinished ? first.unfinished : third.unfinished;
  return { ...third, tests, unfinished };
}

/** Runs the tests that the last checkpoint did not, for `testPassRateAll` alone. */
export async function gradeSealedTests(trial: Trial): Promise<void> {
  const { schedule, now } = trial.history;
  const sealed = unitsWhere(
    schedule,
    now.scored.state,
    // A step that was never opened lacks the files that its tests are about.
    (standing, unit) =>
      hasTests(unit, standing) && !standing.graded && !trial.task.environment.whole,
  );
  const outcome = await withRetries(trial, () =>
    withGrading(trial, lastCheckpointOf(trial).snapshot, async (grading) =>
      stored(trial, await grading.run(sealed)),
    ),
  );
  await trial.record({ type: "sealed.graded", ...outcome });
}
