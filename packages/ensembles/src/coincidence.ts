// Knight and Leveson's test of whether versions fail independently.
import type { Coincidence } from "@loopyard/contract";
import type { Overlaps } from "./overlaps.ts";

/** Of either tail, so that a verdict on independent versions is wrong at most one time in twenty. */
const ALPHA = 0.025;
/** The usual rule for taking a binomial count as normal. */
const LEAST_EXPECTED = 10;

/**
 * The chances that two or more of independent versions fail a case, and that fewer do. Each is a
 * sum of products: 1 − P0 − P1 would lose every digit at small rates.
 */
function chancesOf(cases: number, failures: readonly number[]): [many: number, few: number] {
  let [none, one, many] = [1, 0, 0];
  for (const failed of failures) {
    const [fails, passes] = [failed / cases, (cases - failed) / cases];
    [none, one, many] = [none * passes, one * passes + none * fails, many + one * fails];
  }
  return [many, none + one];
}

/**
 * The chances of `count` or more, and of `count` or fewer, successes in `tries`. Terms are built
 * outward from the likeliest one, so no factorial is needed and a small tail keeps its digits.
 */
function binomialTails(count: number, tries: number, hit: number, miss: number) {
  let [total, upper, lower] = [0, 0, 0];
  const add = (at: number, weight: number) => {
    total += weight;
    if (at >= count) upper += weight;
    if (at <= count) lower += weight;
  };
  const mode = Math.min(tries, Math.floor((tries + 1) * hit));
  add(mode, 1);
  for (let at = mode + 1, weight = 1; at <= tries; at++) {
    weight *= ((tries - at + 1) / at) * (hit / miss);
    add(at, weight);
    if (weight < 1e-310) break;
  }
  for (let at = mode - 1, weight = 1; at >= 0; at--) {
    weight *= ((at + 1) / (tries - at)) * (miss / hit);
    add(at, weight);
    if (weight < 1e-310) break;
  }
  return { upper: upper / total, lower: lower / total };
}

/**
 * The count of coincident cases says whether versions depend on each other, but not which way: ten
 * copies of one that fails half the cases have 50% coincident, where independent ones have 99%.
 */
function directionOf(cases: number, failures: readonly number[], sharedByPairs: number) {
  let [before, products] = [0, 0];
  for (const failed of failures) [before, products] = [before + failed, products + before * failed];
  const excess = sharedByPairs - products / cases;
  return excess > 0 ? "together" : excess < 0 ? "apart" : "cannot tell";
}

/** `failures` has each version's number of failed cases. */
export function coincidenceOf(
  cases: number,
  failures: readonly number[],
  { coincident, sharedByPairs }: Pick<Overlaps, "coincident" | "sharedByPairs">,
): Coincidence {
  const [many, few] = cases === 0 ? [0, 1] : chancesOf(cases, failures);
  const expected = cases * many;
  const counts = { cases, coincident, expected };
  if (many === 0 || few === 0) {
    return { ...counts, z: null, zIsSound: false, pValue: null, verdict: "cannot tell" };
  }
  const excess = many < few ? coincident - expected : cases * few - (cases - coincident);
  const { upper, lower } = binomialTails(coincident, cases, many, few);
  return {
    ...counts,
    z: excess / Math.sqrt(expected * few),
    zIsSound: cases * Math.min(many, few) >= LEAST_EXPECTED,
    pValue: upper,
    verdict:
      Math.min(upper, lower) < ALPHA ? directionOf(cases, failures, sharedByPairs) : "cannot tell",
  };
}
