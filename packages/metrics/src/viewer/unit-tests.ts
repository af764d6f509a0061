import type { UnitTests } from "@loopyard/contract";
import { at } from "@loopyard/scheduler";
import type { Cell, Frame } from "./frames.ts";

const MAX_TESTS_SHOWN = 500;

/** For each of the tests, the latest checkpoint before `frame` at which it passed. */
function lastPasses(frame: Frame, row: number, tests: string[]): Map<string, number> {
  const sought = new Set(tests);
  const found = new Map<string, number>();
  let seen: Cell | undefined;
  for (let past = frame.earlier; past && sought.size > 0; past = past.earlier) {
    const cell = at(past.cells, row);
    if (cell === seen) continue;
    seen = cell;
    for (const [index, test] of cell.tests.entries()) {
      const passed = cell.marks[index] === "passing";
      if (passed && sought.delete(test)) found.set(test, past.summary.checkpoint);
    }
  }
  return found;
}

/** The tests that count for an owner. None is listed if they did not run at this checkpoint. */
export function testsAt(frame: Frame, row: number): Pick<UnitTests, "tests" | "total"> {
  const { tests, marks, results, ...cell } = at(frame.cells, row);
  if (!results) return { tests: [], total: tests.length };
  const regressed = new Set(cell.regressed);
  const all = tests.map((test, index) => {
    // The mark decides, as it does for the score: a test can pass through its subtests alone.
    const { status = "missing", message } =
      marks[index] === "passing" ? { status: "passed" as const } : (results.get(test) ?? {});
    return { test, status, message, regressed: regressed.has(test) };
  });
  const rank = ({ regressed, status }: (typeof all)[number]) =>
    regressed ? 0 : status === "passed" ? 2 : 1;
  const shown = all.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_TESTS_SHOWN);
  const names = shown.map(({ test }) => test);
  const passes = lastPasses(frame, row, names);
  return {
    tests: shown.map((one) => ({ ...one, lastPassed: passes.get(one.test) ?? null })),
    total: tests.length,
  };
}
