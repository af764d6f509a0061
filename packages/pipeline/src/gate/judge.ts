// The gate's rule: a change is kept only if nothing that passed before it now fails.
import type { BlobHash, BrokenTest, GateVerdict } from "@loopyard/contract";
import type { VisibleTest } from "@loopyard/loops";

export interface TestRun {
  runner: GateVerdict["runner"];
  tests: VisibleTest[];
  /** The paths of the tests, their helpers and fixtures, and their runner. */
  testCode: string[];
}

export interface Tester {
  /** The answer may be remembered. */
  run(snapshot: BlobHash): Promise<TestRun>;
  runAfresh(snapshot: BlobHash, files: ReadonlySet<string>): Promise<TestRun>;
  /** The snapshot, with the test code that an earlier one had put back as it was there. */
  withTestsOf(earlier: BlobHash, snapshot: BlobHash): Promise<BlobHash>;
}

export interface Change {
  /** The task's starting workspace. */
  start: BlobHash;
  before: BlobHash;
  after: BlobHash;
  /** The tests that the requirements so far replace, by the task's word. */
  retired: readonly string[];
  /** Those that the agent says it has replaced: a test or a file on each line. */
  declared: string;
}

/** How often a broken test is run again on each side before it is believed. */
const SECOND_LOOKS = 2;
const TESTS_LISTED = 20;
const MAX_NAME_CHARACTERS = 500;

export const keyOf = ({ file, test }: { file: string; test: string }) =>
  JSON.stringify([file, test]);

export const hasRun = ({ tests }: TestRun) =>
  tests.some(({ test, status }) => test && status !== "skipped");

const passing = ({ tests }: TestRun) => tests.filter(({ status }) => status === "passed");

/** Those of `wanted` that do not pass in the run. */
function lostIn(
  { tests }: TestRun,
  wanted: readonly { file: string; test: string }[],
): BrokenTest[] {
  const now = new Map(tests.map((one) => [keyOf(one), one]));
  return wanted.flatMap(({ file, test }) => {
    const found = now.get(keyOf({ file, test }));
    if (found?.status === "passed") return [];
    const { message } = found ?? now.get(keyOf({ file, test: "" })) ?? {};
    return [{ file, test, how: found?.status ?? "missing", ...(message && { message }) }];
  });
}

const filesOf = (tests: readonly { file: string }[]) => new Set(tests.map(({ file }) => file));

function without<Test extends BrokenTest | VisibleTest>(
  tests: readonly Test[],
  others: readonly BrokenTest[],
): Test[] {
  const keys = new Set(others.map(keyOf));
  return tests.filter((test) => !keys.has(keyOf(test)));
}

/** The suspects that fail on `after` every time, and pass on `before` every time. */
async function steadyAmong(
  tester: Tester,
  before: BlobHash,
  after: BlobHash,
  suspects: BrokenTest[],
) {
  let left = suspects;
  const lostAgain = async (snapshot: BlobHash) =>
    left.length > 0 ? lostIn(await tester.runAfresh(snapshot, filesOf(left)), left) : [];
  for (let look = 0; look < SECOND_LOOKS; look += 1) {
    const failsAgain = new Set((await lostAgain(after)).map(keyOf));
    left = left.filter((test) => failsAgain.has(keyOf(test)));
    left = without(left, await lostAgain(before));
  }
  return left;
}

/**
 * The agent may give up its own tests. One that the task came with it may only rewrite, so that
 * what stands in its place passes; unless the task retires it.
 */
function unreplaced(lost: BrokenTest[], change: Change, untouched: TestRun) {
  const tasks = new Set(untouched.tests.map(({ test }) => test));
  const byTask = new Set(change.retired);
  const byAgent = new Set(change.declared.split("\n").map((line) => line.trim()));
  byAgent.delete("");
  return lost.filter(({ file, test, how }) => {
    const isDeclared = byAgent.has(test) || byAgent.has(file);
    if (!tasks.has(test)) return !isDeclared;
    return !byTask.has(test) && !(isDeclared && how === "weakened");
  });
}

export async function judge(tester: Tester, change: Change): Promise<GateVerdict> {
  const { start, before, after } = change;
  const excused = { flaky: 0, replaced: 0 };
  if (before === after) {
    return {
      outcome: "unchanged",
      runner: null,
      passedBefore: 0,
      passedAfter: 0,
      broken: 0,
      tests: [],
      ...excused,
    };
  }
  const [was, is] = [await tester.run(before), await tester.run(after)];
  let unsuspected = passing(was);
  const broken: BrokenTest[] = [];
  async function examine(lost: BrokenTest[], passedOn: BlobHash, failsOn: BlobHash) {
    unsuspected = without(unsuspected, lost);
    const suspects = unreplaced(lost, change, await tester.run(start));
    const steady = await steadyAmong(tester, passedOn, failsOn, suspects);
    excused.replaced += lost.length - suspects.length;
    excused.flaky += suspects.length - steady.length;
    for (const test of steady) broken.push(test);
  }

  // A test may move to another file. Its old text is still run below.
  const known = new Set(was.tests.map(keyOf));
  const arrived = new Set(
    passing(is)
      .filter((one) => !known.has(keyOf(one)))
      .map(({ test }) => test),
  );
  const lost = lostIn(is, unsuspected).filter(
    ({ how, test }) => how !== "missing" || !arrived.has(test),
  );
  await examine(lost, before, after);

  // The task's own text of a test is run too, or it could be weakened in one round and broken in the next.
  const tried = new Set([after]);
  for (const earlier of new Set([before, start])) {
    const pinned = await tester.withTestsOf(earlier, after);
    const names = new Set(unsuspected.map(({ test }) => test));
    const wanted = passing(await tester.run(earlier)).filter(({ test }) => names.has(test));
    const unjudged = without(wanted, [...lost, ...broken]);
    if (tried.has(pinned) || unjudged.length === 0) continue;
    tried.add(pinned);
    let weakened = lostIn(await tester.runAfresh(pinned, filesOf(unjudged)), unjudged);
    if (earlier !== before && weakened.length > 0) {
      // A text that failed before this change too was replaced in an earlier round.
      const already = await tester.runAfresh(
        await tester.withTestsOf(earlier, before),
        filesOf(weakened),
      );
      weakened = without(weakened, lostIn(already, weakened));
    }
    await examine(
      weakened.map((test) => ({ ...test, how: "weakened" })),
      earlier,
      pinned,
    );
  }

  const isConclusive = hasRun(was) && hasRun(is);
  return {
    outcome: broken.length > 0 ? "broken" : isConclusive ? "passed" : "inconclusive",
    runner: is.runner,
    passedBefore: passing(was).length,
    passedAfter: passing(is).length,
    broken: broken.length,
    tests: broken
      .slice(0, TESTS_LISTED)
      .map((one) => ({ ...one, test: one.test.slice(0, MAX_NAME_CHARACTERS) })),
    ...excused,
  };
}
