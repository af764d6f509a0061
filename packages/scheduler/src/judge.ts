import type { Owner } from "./schedule.ts";
import { hasTests, type Mark, type OwnerResults, type Standing } from "./state.ts";

/** What an owner's results change in its standing. */
export function judge(
  owner: Owner,
  before: Standing,
  results: OwnerResults | undefined,
): Pick<Standing, "tests" | "marks" | "complete"> {
  const parents = owner.learns && results ? parentsIn(results) : undefined;
  const passed = (test: string) =>
    wasSeen(results, test) ? results?.tests.get(test)?.status === "passed" : parents?.get(test);
  const tests = owner.learns && results ? withNewlySeen(before, results) : before.tests;
  const marks = tests.map((test, index): Mark => {
    if (passed(test)) return "passing";
    return (before.marks[index] ?? "never") === "never" ? "never" : "lapsed";
  });
  let complete = marks.every((mark) => mark === "passing");
  if (owner.learns) {
    const hasRun = tests.length > 0 || [...before.retired].some((test) => wasSeen(results, test));
    complete &&= hasRun && results?.unfinished === false;
  }
  return { tests, marks, complete };
}

const wasSeen = (results: OwnerResults | undefined, test: string) =>
  (results?.tests.get(test)?.status ?? "missing") !== "missing";

/**
 * For each test with subtests, whether they all pass. That stands for its own result, since a test
 * that throws before it declares its subtests is seen by its own name only while it fails.
 */
function parentsIn({ tests }: OwnerResults): Map<string, boolean> {
  const parents = new Map<string, boolean>();
  for (const { test, status } of tests.values()) {
    if (status === "missing") continue;
    for (let end = test.indexOf(" > "); end !== -1; end = test.indexOf(" > ", end + 1)) {
      const parent = test.slice(0, end);
      parents.set(parent, status === "passed" && parents.get(parent) !== false);
    }
  }
  return parents;
}

function withNewlySeen({ tests, retired }: Standing, results: OwnerResults): readonly string[] {
  const known = new Set(tests);
  const isNew = (test: string) => !known.has(test) && !retired.has(test) && wasSeen(results, test);
  return [...tests, ...[...results.tests.keys()].filter(isNew)];
}

/**
 * An owner's passing tests and all its tests. An uncalibrated unit that is incomplete though no
 * known test fails has at least one unseen test, which is counted so that its rate is not 1.
 */
export function tally(owner: Owner, standing: Standing): { passing: number; total: number } {
  let passing = 0;
  for (const mark of standing.marks) if (mark === "passing") passing += 1;
  const hasUnseen =
    hasTests(owner, standing) && !standing.complete && passing === standing.tests.length;
  return { passing, total: standing.tests.length + (hasUnseen ? 1 : 0) };
}
