import { type Manifest, type TrialOutcome, totalOf } from "@loopyard/contract";
import { distinct } from "./keys.ts";

const COUNTS = [
  "scored",
  "errored",
  "cancelled",
  "voided",
  "unfinished",
  "cutShort",
  "regraded",
  "uncalibrated",
] as const;

/** The sum of some trials of one task version. */
export interface Tally {
  counts: Record<(typeof COUNTS)[number], number>;
  /** By metric: the sum over the scored trials that have it, and how many do. */
  sums: Record<string, [sum: number, trials: number]>;
  /** Of the scored trials. */
  images: string[];
  /** The scored trial that began last. */
  latest: { id: string; at: string } | null;
  /** The one that began first. */
  earliest?: { at: string; resolved: boolean; turnsSurvived?: number };
  /** Of a scenario's scored trials, by the turns that they survived. */
  endings?: Record<number, [lost: number, censored: number]>;
  firstAt: string;
  lastAt: string;
}

function* numbersIn(value: unknown, name = ""): Iterable<[string, number]> {
  if (typeof value === "number" || typeof value === "boolean") yield [name, Number(value)];
  if (typeof value !== "object" || value === null || Array.isArray(value)) return;
  for (const [key, inner] of Object.entries(value)) {
    yield* numbersIn(inner, name ? `${name}.${key}` : key);
  }
}

const noCounts = () => Object.fromEntries(COUNTS.map((count) => [count, 0])) as Tally["counts"];

export function tallyOf(
  trial: { id: string; at: string; isVoid: boolean; isRegraded: boolean },
  manifest: Manifest | null,
  outcome: TrialOutcome | null,
): Tally {
  const { id, at } = trial;
  const status = trial.isVoid ? "voided" : (outcome?.status ?? "unfinished");
  const counts = { ...noCounts(), [status]: 1 };
  const tally: Tally = { counts, sums: {}, images: [], latest: null, firstAt: at, lastAt: at };
  const metrics = outcome?.metrics;
  if (status !== "scored") return tally;
  for (const [name, value] of numbersIn(metrics)) tally.sums[name] = [value, 1];
  if (metrics?.tokens) tally.sums.tokens = [totalOf(metrics.tokens), 1];
  counts.cutShort = Number(metrics?.cutByBudget === true);
  counts.uncalibrated = Number(manifest?.calibrated === false);
  counts.regraded = Number(trial.isRegraded);
  const turnsSurvived = metrics?.turnsSurvived ?? undefined;
  if (turnsSurvived !== undefined) {
    const isCensored = metrics?.scenario?.end === "finished" || metrics?.scenario?.end === "budget";
    tally.endings = { [turnsSurvived]: isCensored ? [0, 1] : [1, 0] };
  }
  const earliest = { at, resolved: metrics?.resolved === true, turnsSurvived };
  return { ...tally, images: manifest ? [manifest.image] : [], latest: { id, at }, earliest };
}

export function countsOf(tallies: Iterable<Tally>): Tally["counts"] {
  const counts = noCounts();
  for (const tally of tallies) {
    // A stored tally may be older than one of the counts.
    for (const count of COUNTS) counts[count] += tally.counts[count] ?? 0;
  }
  return counts;
}

/** A count for each number of turns, so that it cannot outgrow its scenario. */
function endingsIn(tallies: readonly Tally[]): Tally["endings"] {
  const endings = new Map<string, [number, number]>();
  for (const [turns, own] of tallies.flatMap((tally) => Object.entries(tally.endings ?? {}))) {
    const [lost, censored] = endings.get(turns) ?? [0, 0];
    endings.set(turns, [lost + own[0], censored + own[1]]);
  }
  return endings.size > 0 ? Object.fromEntries(endings) : undefined;
}

export function sumOf(tallies: readonly [Tally, ...Tally[]]): Tally {
  if (tallies.length === 1) return tallies[0];
  let { latest, earliest, firstAt, lastAt } = tallies[0];
  const sums: Tally["sums"] = {};
  for (const tally of tallies) {
    for (const [name, [sum, trials]] of Object.entries(tally.sums)) {
      const [sumBefore, trialsBefore] = sums[name] ?? [0, 0];
      sums[name] = [sumBefore + sum, trialsBefore + trials];
    }
    if (tally.latest && (!latest || tally.latest.at > latest.at)) latest = tally.latest;
    if (tally.earliest && (!earliest || tally.earliest.at < earliest.at)) earliest = tally.earliest;
    if (tally.firstAt < firstAt) firstAt = tally.firstAt;
    if (tally.lastAt > lastAt) lastAt = tally.lastAt;
  }
  const images = distinct(tallies.flatMap((tally) => tally.images));
  const endings = endingsIn(tallies);
  return { counts: countsOf(tallies), sums, images, latest, earliest, endings, firstAt, lastAt };
}

/** A mean that left out the trials without a price would make its row look cheap. */
export const isSpending = (metric: string) => /^(costUsd|tokens)(\.|$)/.test(metric);

/** Over the attempts in which the metric is defined. */
export function meanOf({ sums, counts }: Tally, metric: string): number | null {
  const [sum, trials] = sums[metric] ?? [0, 0];
  return trials === 0 || (trials < counts.scored && isSpending(metric)) ? null : sum / trials;
}
