import type { PathChange, Snapshot, VisibleTest } from "@loopyard/loops";
import { keyOf } from "../gate/judge.ts";
import { refusalOf } from "./controls.ts";
import { type Crew, describeBreach } from "./crew.ts";
import type { Inputs } from "./prompts.ts";

const TRIES = 2;

/** Tests that were seen to fail before the coder began. */
export interface Reproduction {
  files: string[];
  failedFirst: VisibleTest[];
  /** Those that a run does not show to pass. */
  failingIn(run: readonly VisibleTest[]): VisibleTest[];
}

/** Undefined unless `now` has a failure that the new files are the cause of. */
export function reproductionOf(
  files: string[],
  earlier: readonly VisibleTest[],
  now: readonly VisibleTest[],
): Reproduction | undefined {
  const failedEarlier = new Set(earlier.filter(({ status }) => status === "failed").map(keyOf));
  const isOwn = (one: VisibleTest) =>
    one.file ? files.includes(one.file) : !failedEarlier.has(keyOf(one));
  const failures = (run: readonly VisibleTest[]) =>
    run.filter((one) => one.status === "failed" && isOwn(one));
  const failedFirst = failures(now);
  if (failedFirst.length === 0) return undefined;
  return {
    files,
    failedFirst,
    failingIn(run) {
      const heard = run.filter(({ status }) => status !== "skipped");
      // A file that did not load at first must now report something.
      const silent = failedFirst.filter(
        ({ file, test }) =>
          !heard.some((one) => one.file === file && (!test || !one.test || one.test === test)),
      );
      return [...failures(run), ...silent.map(({ message: _, ...one }) => one)];
    },
  };
}

const notNewTests = (changes: PathChange[]) => ({
  control: "read-only" as const,
  what: "The reproducer's edits, other than new test files, were undone",
  paths: changes
    .filter(({ change, isTestCode }) => change !== "added" || !isTestCode)
    .map(({ path }) => path),
});

/** The workspace must be at `start`. Without a reproduction it is left so. */
export async function reproduce(
  crew: Crew,
  start: Snapshot,
  inputs: Inputs,
): Promise<Reproduction | undefined> {
  const { round } = crew;
  let problem: string | undefined;
  let found: Reproduction | undefined;
  for (let tries = 0; tries < TRIES && !found && !round.isOver(); tries += 1) {
    const undone = await crew.employ(
      "reproducer",
      { ...inputs, "Your last try": problem },
      start,
      notNewTests,
    );
    const written = await round.snapshot();
    const files = (await round.changes(start, written)).map(({ path }) => path);
    // The coder cannot change these files, so it must not inherit a refusal of them.
    const refusal = await refusalOf(
      await round.changes(null, written),
      () => round.diff(null, written),
      crew.limits,
    );
    if (refusal) await crew.report("reproducer", refusal, written);
    else if (files.length > 0)
      found = reproductionOf(files, await round.test(start), await round.test(written));

    // Its claims and commits go in any case.
    await round.restore(start);
    if (found) await round.restore(written, { only: files });
    if (files.length === 0 && undone.length === 0) break;
    const why = refusal
      ? describeBreach(refusal)
      : "None of your tests failed, or the test runner found none.";
    problem = [...undone.map(describeBreach), why, "All that you wrote has been removed."].join(
      "\n",
    );
  }
  await round.record({ type: "reproduction.checked", failing: found?.failedFirst.length ?? 0 });
  return found;
}
