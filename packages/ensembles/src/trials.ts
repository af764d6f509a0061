// Trials of one task as versions, and its tests as the cases.
import {
  type Coincidence,
  type Ensemble,
  InputError,
  MAX_ENSEMBLE_TRIALS,
  type TrialView,
} from "@loopyard/contract";
import type { LastTests } from "@loopyard/metrics";
import { coincidenceOf } from "./coincidence.ts";
import { Overlaps } from "./overlaps.ts";
import { fewNames, statsOf } from "./stats.ts";

/** What a trial's trace says of its last grading. */
export interface Graded {
  snapshot: string;
  finishesByScript: boolean;
  owners: LastTests[];
}

interface Member {
  trial: TrialView;
  name: string;
  graded: Graded;
}

type Choice = Pick<Ensemble, "task" | "taskVersion" | "leftOut"> & { members: Member[] };

function withNames(trials: readonly TrialView[]) {
  const nameOf = ({ agent, attempt }: TrialView) => `${agent} #${attempt}`;
  const uses = new Map<string, number>();
  for (const name of trials.map(nameOf)) uses.set(name, (uses.get(name) ?? 0) + 1);
  return trials.map((trial) => ({
    trial,
    name: nameOf(trial) + (uses.get(nameOf(trial)) === 1 ? "" : ` (${trial.id.slice(0, 8)})`),
  }));
}

function requireOneTask(trials: readonly TrialView[]): void {
  const differing = (what: string, keyOf: (trial: TrialView) => string) => {
    const kinds = [...new Map(trials.map((trial) => [keyOf(trial), trial.id]))];
    if (kinds.length < 2) return;
    const list = fewNames(kinds.map(([key, id]) => `${key} (trial ${id})`));
    throw new InputError(`the trials are of different ${what}, so their tests differ: ${list}`);
  };
  differing("tasks", ({ task }) => task);
  differing("versions of the task", ({ task, taskVersion }) => `${task}@${taskVersion}`);
}

function whyLeftOut({ status, voided }: TrialView): string | undefined {
  if (status !== "scored") return `it has no score (${status})`;
  return voided ? "it was voided" : undefined;
}

/** Keeps the trials that have a score, and refuses those that make no ensemble. */
export async function chooseMembers(
  trials: readonly TrialView[],
  read: (trial: TrialView) => Promise<Graded | undefined>,
): Promise<Choice> {
  const scored = trials.filter((trial) => !whyLeftOut(trial));
  requireOneTask(scored);
  if (scored.length > MAX_ENSEMBLE_TRIALS) {
    const limit = `an ensemble has at most ${MAX_ENSEMBLE_TRIALS} trials`;
    throw new InputError(`${limit}, and these are more: name the ones to compare`);
  }
  const members: Member[] = [];
  const leftOut: Choice["leftOut"] = [];
  for (const { trial, name } of withNames(trials)) {
    const reason = whyLeftOut(trial);
    const graded = reason ? undefined : await read(trial);
    if (graded) members.push({ trial, name, graded });
    else leftOut.push({ id: trial.id, name, reason: reason ?? "it is being graded again" });
  }
  const [first, second] = members;
  if (!first || !second) {
    const reasons = fewNames(leftOut.map(({ name, reason }) => `${name}, as ${reason}`));
    throw new InputError(
      `an ensemble needs at least two versions, which are trials with a score, and there ` +
        `${first ? "is only one" : "are none"}${reasons && `. Left out: ${reasons}`}`,
    );
  }
  return { task: first.trial.task, taskVersion: first.trial.taskVersion, members, leftOut };
}

/**
 * Without a calibration, a trial may not have reported a test that another did. It has failed that
 * test only if its unit is broken and some trial passes the test: a file that does not load is
 * reported as a test of its own, which a sound program never sees.
 */
function knownToAll(owners: readonly LastTests[], tests: string[]): string[] {
  const each = owners.map((owner) => ({
    isBroken: !owner.complete,
    seen: new Set(owner.tests),
    passes: owner.passes(tests),
  }));
  return tests.filter((test, at) => {
    const isReal = each.some(({ passes }) => passes[at]);
    return each.every(
      ({ isBroken, seen, passes }) => seen.has(test) || passes[at] || (isReal && isBroken),
    );
  });
}

/**
 * The cases are the tests that were run, and count, in every trial. Taking a test that never ran
 * for a failure would make up coincidences, and taking it for a pass would hide them.
 */
function casesOf(members: readonly Member[]) {
  const byUnit = members.map(({ graded }) => new Map(graded.owners.map((one) => [one.unit, one])));
  const cases: { unit: string; test: string; isSealed: boolean }[] = [];
  const failed = members.map(() => ({ tests: [] as number[], units: [] as number[] }));
  const counts = { units: 0, unrun: 0, retired: 0, untold: 0 };
  for (const unit of new Set(byUnit.flatMap((owners) => [...owners.keys()]))) {
    const owners = byUnit.flatMap((each) => each.get(unit) ?? []);
    const seen = [...new Set(owners.flatMap(({ tests }) => tests))];
    if (owners.length < members.length || owners.some(({ wasRun }) => !wasRun)) {
      counts.unrun += seen.length;
      continue;
    }
    const current = seen.filter((test) => !owners.some(({ retired }) => retired.has(test)));
    const tests = knownToAll(owners, current);
    counts.retired += seen.length - current.length;
    counts.unrun += current.length - tests.length;
    if (tests.length === 0) continue;
    if (owners.some(({ told }) => !told)) counts.untold += tests.length;
    counts.units += 1;
    for (const [member, owner] of owners.entries()) {
      const passes = owner.passes(tests);
      for (const [at, passed] of passes.entries()) {
        if (!passed) failed[member]?.tests.push(cases.length + at + 1);
      }
      if (passes.includes(false)) failed[member]?.units.push(counts.units);
    }
    const isSealed = owners.every(({ released }) => !released);
    for (const test of tests) cases.push({ unit, test, isSealed });
  }
  return { cases, failed, counts };
}

function coincidenceByUnit(units: number, failed: readonly number[][]): Coincidence {
  const sizes = failed.map(({ length }) => length);
  return coincidenceOf(units, sizes, new Overlaps(failed.map((list) => Float64Array.from(list))));
}

/** `maySeeSealed`: the reader may have the names of tests that none of the trials released. */
export function ensembleOf(
  { members, ...choice }: Choice,
  maySeeSealed: boolean,
): Omit<Ensemble, "votes"> {
  const { cases, failed, counts } = casesOf(members);
  const versions = members.map(({ name }, at) => ({
    name,
    failures: Float64Array.from(failed[at]?.tests ?? []),
  }));
  const stats = statsOf({ cases: cases.length, versions });
  // One bug fails many tests of a unit, so tests alone would find a pattern in any chance overlap.
  const byUnit = coincidenceByUnit(
    counts.units,
    failed.map(({ units }) => units),
  );
  const verdict = stats.verdict === byUnit.verdict ? stats.verdict : "cannot tell";
  const images = new Set(members.map(({ trial }) => trial.manifest?.image));
  const notes = [
    verdict !== stats.verdict &&
      "Tests alone suggest a pattern, but one bug fails many tests, and units do not bear it out.",
    counts.unrun > 0 && `Tests left out, as some trial never ran them: ${counts.unrun}.`,
    counts.retired > 0 && `Tests left out, as some trial had retired them: ${counts.retired}.`,
    counts.untold > 0 && `Tests of units that some trial was never told of: ${counts.untold}.`,
    images.size > 1 && "The trials were not all graded on the same image.",
  ].filter((note) => note !== false);
  const examples = new Set(stats.clusters.flatMap((cluster) => cluster.examples));
  return {
    ...choice,
    ...stats,
    verdict,
    notes: [...stats.notes, ...notes],
    byUnit,
    members: members.map(({ trial: { id, run, marks, manifest }, name, graded }) => ({
      ...{ id, run, name, marks },
      agentKind: manifest?.agent.kind ?? "",
      snapshot: graded.snapshot,
    })),
    finishesByScript: members.some(({ graded }) => graded.finishesByScript),
    tests: cases.flatMap(({ unit, test, isSealed }, at) =>
      examples.has(at + 1)
        ? { case: at + 1, unit, test: isSealed && !maySeeSealed ? null : test }
        : [],
    ),
  };
}
