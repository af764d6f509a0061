import type { Effect, Gap } from "@loopyard/contract";
import { mean, pairedDifferenceAmong, type Scores, sharedScores } from "@loopyard/statistics";
import type { Contrast } from "./design.ts";
import { type Figure, known, type Subject } from "./subjects.ts";

export type Scorer = (subject: Subject, figure: Figure) => Scores;

/**
 * Each side's mean on each task, over the pairs in which both entries have a score there. Taking a
 * score whose partner is missing would credit this factor with the other factors' effects.
 */
function sidesOf({ pairs }: Contrast, figure: Figure, scoresOf: Scorer): [Scores, Scores] {
  const byTask = new Map<string, { a: number; b: number }[]>();
  for (const [changed, first] of pairs) {
    for (const shared of sharedScores(scoresOf(changed, figure), scoresOf(first, figure))) {
      if (!byTask.get(shared.task)?.push(shared)) byTask.set(shared.task, [shared]);
    }
  }
  const side = (key: "a" | "b") =>
    new Map([...byTask].map(([task, both]) => [task, mean(both.map((one) => one[key]))]));
  return [side("a"), side("b")];
}

const meanGap = (sides: [Scores, Scores]) => mean(sharedScores(...sides).map(({ a, b }) => a - b));

/** One on each rate. A reader will act on either, so both count towards the chance of a false one. */
export const VERDICTS_PER_EFFECT = 2;

/** `among` is the number of verdicts that are reported together. */
export function effectOf(contrast: Contrast, among: number, scoresOf: Scorer): Effect {
  function gap(figure: Figure): Gap | null {
    const found = pairedDifferenceAmong(among, ...sidesOf(contrast, figure, scoresOf));
    return found && { ...found, verdict: found.verdict === "tie" ? "cannot tell" : found.verdict };
  }
  const extraOf = (figure: Figure) => known(meanGap(sidesOf(contrast, figure, scoresOf)));

  const resolveRate = gap("resolved");
  const costUsd = extraOf("costUsd");
  const isPricedGain = resolveRate?.verdict === "better" && costUsd !== null;
  return {
    ...contrast,
    pairs: contrast.pairs.length,
    resolveRate,
    testPassRate: gap("testPassRate"),
    extra: { costUsd, tokens: extraOf("tokens"), timeMs: extraOf("timeMs") },
    costUsdPerExtraResolved: isPricedGain ? costUsd / resolveRate.value : null,
  };
}

/** The rate of released tests can fall when an agent gets further, and releases more. */
export function misleading(contrast: Contrast, effect: Effect | undefined, scoresOf: Scorer) {
  const gap = effect?.testPassRate;
  if (!gap || gap.verdict === "cannot tell") return undefined;
  const isReversed = gap.value * meanGap(sidesOf(contrast, "testPassRateAll", scoresOf)) < 0;
  if (!isReversed) return undefined;
  const overAll = `${gap.value > 0 ? "fewer" : "more"} of all tests`;
  return `${contrast.factor}=${contrast.level} is ${gap.verdict} on released tests, but passes ${overAll}: an entry that gets further has more of them released.`;
}
