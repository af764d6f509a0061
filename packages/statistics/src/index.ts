export { confidenceAmong, pairedDifference, pairedDifferenceAmong } from "./difference.ts";
export { rateInterval } from "./interval.ts";
export { mean, type Scores, sharedScores } from "./means.ts";
export { passAll, passAny } from "./pass-k.ts";
export { ranksOf } from "./ranks.ts";
export { type Ending, survivalCurve } from "./survival.ts";
export { turnsDifference, turnsInterval, turnsRanks } from "./turns.ts";
