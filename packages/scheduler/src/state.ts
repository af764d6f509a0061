import type { TestResult, UnitState } from "@loopyard/contract";
import { at, type Owner, type Schedule } from "./schedule.ts";

/** One owner's results on one snapshot. A test that is absent has not passed. */
export interface OwnerResults {
  tests: ReadonlyMap<string, TestResult>;
  /** The command broke off, so an uncalibrated owner may have tests that nobody has seen. */
  unfinished: boolean;
}

export type Results = ReadonlyMap<string, OwnerResults>;

/** A test that is `passing` or `lapsed` is an obligation. */
export type Mark = "never" | "passing" | "lapsed";

/** How one owner stands. */
export interface Standing {
  released: boolean;
  /** The agent has been told of it. Always true under `all` disclosure. */
  told: boolean;
  /** Its tests ran at the latest checkpoint. */
  graded: boolean;
  complete: boolean;
  everComplete: boolean;
  /** The tests that count, and beside them their marks. */
  tests: readonly string[];
  marks: readonly Mark[];
  retired: ReadonlySet<string>;
}

/** Sums over all checkpoints so far. */
interface Totals {
  checkpoints: number;
  obligations: number;
  regressionEvents: number;
  regressedCheckpoints: number;
}

/** A value: no function changes one, so going back to an earlier state is keeping it. */
export interface State {
  readonly standings: readonly Readonly<Standing>[];
  readonly totals: Readonly<Totals>;
}

const NONE: ReadonlySet<string> = new Set();

/** The state before checkpoint 0. */
export function initialState(schedule: Schedule): State {
  const standings = schedule.owners.map((owner): Standing => {
    const isBaseline = owner === schedule.baseline;
    const tests = owner.tests ?? [];
    return {
      released: isBaseline,
      told: isBaseline || !schedule.staged,
      graded: false,
      complete: false,
      everComplete: false,
      tests,
      marks: tests.map(() => (isBaseline ? "passing" : "never")),
      retired: NONE,
    };
  });
  if (!schedule.staged) retire(schedule, standings, schedule.units);
  const totals = { checkpoints: 0, obligations: 0, regressionEvents: 0, regressedCheckpoints: 0 };
  return { standings, totals };
}

/** Starts a round that is told of these units: their tests fall due, and what they retire goes. */
export function tell(schedule: Schedule, state: State, ids: readonly string[]): State {
  if (!schedule.staged || ids.length === 0) return state;
  const units = ids.flatMap((id) => schedule.byId.get(id) ?? []);
  const standings = [...state.standings];
  for (const { position } of units) {
    standings[position] = { ...at(standings, position), released: true, told: true };
  }
  retire(schedule, standings, units);
  return { ...state, standings };
}

function retire(schedule: Schedule, standings: Standing[], by: readonly Owner[]): void {
  const gone = new Map<number, Set<string>>();
  for (const { unit, test } of by.flatMap((owner) => owner.retires)) {
    const position = schedule.byId.get(unit)?.position;
    if (position === undefined) continue;
    const retired = gone.get(position) ?? new Set(at(standings, position).retired);
    gone.set(position, retired.add(test));
  }
  for (const [position, retired] of gone) {
    const standing = at(standings, position);
    const stays = (_: unknown, index: number) => !retired.has(at(standing.tests, index));
    const [tests, marks] = [standing.tests.filter(stays), standing.marks.filter(stays)];
    standings[position] = { ...standing, tests, marks, retired };
  }
}

/** False for an owner without test files, and for one whose tests are all retired. */
export function hasTests(owner: Owner, standing: Standing): boolean {
  return owner.learns || standing.tests.length > 0;
}

export function unitStateOf({ released, complete, everComplete }: Standing): UnitState {
  if (!released) return "sealed";
  if (complete) return "complete";
  return everComplete ? "regressed" : "open";
}

export function isResolved(state: State): boolean {
  return state.standings.every((standing) => standing.complete);
}

/** The ids of the units whose standing passes the test, by layer. */
export function unitsWhere(
  schedule: Schedule,
  state: State,
  test: (standing: Standing, unit: Owner) => boolean,
): string[] {
  return schedule.units
    .filter((unit) => test(at(state.standings, unit.position), unit))
    .map((unit) => unit.id);
}
