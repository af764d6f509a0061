import type { Metrics, TrialView } from "@loopyard/contract";
import { mean } from "@loopyard/statistics";

/** The metrics that can have a floor. True and false count as 1 and 0. */
const READERS = {
  resolved: (metrics) => metrics.resolved,
  testPassRate: (metrics) => metrics.testPassRate,
  testPassRateAll: (metrics) => metrics.testPassRateAll,
  reward: (metrics) => metrics.reward,
  turnsSurvived: (metrics) => metrics.turnsSurvived,
  meanPassFraction: (metrics) => metrics.meanPassFraction,
  depth: (metrics) => metrics.depth,
  "firstRound.resolved": ({ firstRound }) => firstRound?.resolved,
  "firstRound.testPassRate": ({ firstRound }) => firstRound?.testPassRate,
  "plan.edgeF1": ({ plan }) => plan?.edgeF1,
  "plan.closureF1": ({ plan }) => plan?.closureF1,
  "plan.layerRho": ({ plan }) => plan?.layerRho,
  "plan.criticalPathRatio": ({ plan }) => plan?.criticalPathRatio,
  "plan.widthRatio": ({ plan }) => plan?.widthRatio,
  branchSwitchRate: (metrics) => metrics.branchSwitchRate,
  patchLengthRatio: (metrics) => metrics.patchLengthRatio,
  patchJaccard: (metrics) => metrics.patchJaccard,
  testsAuthored: (metrics) => metrics.testsAuthored,
  authoredFailToPass: (metrics) => metrics.authoredFailToPass,
} satisfies Record<string, (metrics: Metrics) => number | boolean | null | undefined>;

export type Metric = keyof typeof READERS;
export const METRICS = Object.keys(READERS) as Metric[];

/** The metrics that can be over 1. */
export const UNBOUNDED: Metric[] = [
  "plan.widthRatio",
  "patchLengthRatio",
  "testsAuthored",
  "reward",
  "turnsSurvived",
];

/** A mean of equal values can fall a rounding error short of them. */
const TOLERANCE = 1e-9;

export const isUnder = (value: number, other: number) => value + TOLERANCE < other;

export const scored = (trials: TrialView[]) =>
  trials.filter(({ status, voided }) => status === "scored" && !voided);

export function grouped(trials: TrialView[], key: "task" | "agent"): Map<string, TrialView[]> {
  const groups = new Map<string, TrialView[]>();
  for (const trial of trials) {
    const group = groups.get(trial[key]) ?? [];
    group.push(trial);
    groups.set(trial[key], group);
  }
  return groups;
}

/** By task, the mean over those of its trials that count, and in which the metric is defined. */
export function meansByTask(trials: TrialView[], metric: Metric): Map<string, number> {
  const means = new Map<string, number>();
  for (const [task, attempts] of grouped(scored(trials), "task")) {
    const values = attempts
      .flatMap(({ metrics }) => (metrics && READERS[metric](metrics)) ?? [])
      .map(Number);
    if (values.length > 0) means.set(task, mean(values));
  }
  return means;
}

/** Two figures to four places, or to as many more as it takes to tell them apart. */
export function shownApart(value: number, other: number): [number, number] {
  const to = (places: number) => [value, other].map((each) => Number(each.toFixed(places)));
  let places = 4;
  while (places < 10 && new Set(to(places)).size === 1) places += 1;
  return to(isUnder(value, other) || isUnder(other, value) ? places : 4) as [number, number];
}
