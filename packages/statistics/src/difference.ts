import type { Difference } from "@loopyard/contract";
import { type Scores, sharedScores } from "./means.ts";
import { ALPHA, twoSidedTail, Z_POWER, zOfTail } from "./normal.ts";
import { Sample } from "./score-test.ts";

/** Equal means, summed in another order, can differ by this much. */
const ROUNDING = 1e-12;

/** Makes the sample to be tested, and its continuity correction, from the gaps and a typical one. */
export type Weighing = (gaps: number[], typical: number) => { sample: Sample; slack: number };

/** Without the correction, four wins of four would be a verdict. */
const asFractions: Weighing = (gaps, slack) => ({ sample: new Sample(gaps, -1, 1), slack });

/** Tests whether two entries' fractions differ. Undefined when they share no task. */
export function pairedTest(a: Scores, b: Scores, weigh = asFractions) {
  const gaps = sharedScores(a, b).map((task) => task.a - task.b);
  if (gaps.length === 0) return undefined;
  let [squares, sizes] = [0, 0];
  for (const gap of gaps) [squares, sizes] = [squares + gap * gap, sizes + Math.abs(gap)];
  const { sample, slack } = weigh(gaps, sizes > 0 ? squares / sizes : 0);
  const lead = Math.abs(sample.mean) < ROUNDING ? 0 : sample.mean;
  return { sample, slack, lead, pValue: lead === 0 ? 1 : twoSidedTail(sample.zAt(0, slack)) };
}

/** How many tasks in all would show a lead of this size four times in five. */
function tasksNeeded(sample: Sample, slack: number, z: number): number {
  const lead = Math.abs(sample.mean);
  const noise = (z + Z_POWER) * Math.sqrt(sample.varianceAt(0));
  // The n at which n × lead − slack = noise × √n.
  return ((noise + Math.sqrt(noise * noise + 4 * lead * slack)) / (2 * lead)) ** 2;
}

/** The confidence that each of so many intervals needs, for all to hold together 95 times in 100. */
export const confidenceAmong = (comparisons: number) => 1 - ALPHA / Math.max(1, comparisons);

/** One of several differences that are read together, with Bonferroni's correction. */
export function pairedDifferenceAmong(
  comparisons: number,
  a: Scores,
  b: Scores,
  weigh?: Weighing,
): Difference | null {
  const test = pairedTest(a, b, weigh);
  if (!test) return null;
  const { sample, slack, lead } = test;
  const [pValue, z] = [Math.min(1, test.pValue * comparisons), zOfTail(ALPHA / comparisons)];
  const figures = { value: lead, ...sample.bounds(slack, z), tasks: sample.size, pValue };
  if (pValue < ALPHA)
    return { ...figures, verdict: lead > 0 ? "better" : "worse", moreTasks: null };
  const more = lead === 0 ? Number.NaN : Math.ceil(tasksNeeded(sample, slack, z)) - sample.size;
  return { ...figures, verdict: "tie", moreTasks: Number.isSafeInteger(more) ? more : null };
}

/** `a` less `b`, over the tasks that they share. Null when there are none. */
export const pairedDifference = (a: Scores, b: Scores, weigh?: Weighing) =>
  pairedDifferenceAmong(1, a, b, weigh);
