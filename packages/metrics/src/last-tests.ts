import { at, hasTests, judge } from "@loopyard/scheduler";
import type { History } from "./history.ts";

/** The tests of one unit, or of the baseline, as a trial's last grading left them. */
export interface LastTests {
  unit: string;
  /** False for a step that was never opened, whose tests say nothing about the program. */
  wasRun: boolean;
  released: boolean;
  told: boolean;
  complete: boolean;
  /** Those that count. Without a calibration, only those that this trial has seen. */
  tests: readonly string[];
  retired: ReadonlySet<string>;
  /** Whether each passed. They may be tests that only another trial has seen. */
  passes(tests: readonly string[]): boolean[];
}

/** Undefined until the last grading is done. */
export function lastTestsOf(history: History): LastTests[] | undefined {
  if (history.stage !== "sealed" || history.awaitsRegrade) return undefined;
  return history.schedule.owners.flatMap((owner) => {
    const standing = at(history.now.scored.state.standings, owner.position);
    if (!hasTests(owner, standing) && standing.retired.size === 0) return [];
    const results = history.results.get(owner.id);
    const ranSealed = !history.graph.rewardOf && (owner.learns || results !== undefined);
    const { released, told, retired } = standing;
    const { tests, complete } = standing.graded ? standing : judge(owner, standing, results);
    return {
      ...{ unit: owner.id, wasRun: standing.graded || ranSealed },
      ...{ released, told, complete, tests, retired },
      passes: passing(owner, standing, results),
    };
  });
}

/** Apart from the above, so that it keeps no `History` alive. */
const passing =
  (...[owner, standing, results]: Parameters<typeof judge>) =>
  (tests: readonly string[]) => {
    const { marks } = judge(owner, { ...standing, tests, marks: [] }, results);
    return tests.map((_, index) => marks[index] === "passing");
  };
