import type { EnsembleStats } from "@loopyard/contract";
import type { FailureSets } from "./failure-sets.ts";
import { type Overlaps, triplesOf } from "./overlaps.ts";

type TripleFigures = Pick<EnsembleStats, keyof typeof NO_TRIPLES>;

const NO_TRIPLES = {
  meanTriple: null,
  meanBestMember: null,
  meanTripleIndependent: null,
  triples: 0,
  cleanTriples: null,
  betterThanBest: null,
  sameAsBest: null,
  worseThanBest: null,
  diverseTriple: null,
};

/** The failures of a majority of three independent versions that fail so many cases each. */
const ifIndependent = (cases: number, a: number, b: number, c: number) =>
  cases === 0 ? 0 : (a * b * cases + a * c * (cases - b) + b * c * (cases - a)) / cases ** 2;

/**
 * A majority of three, for every three versions. The most diverse triple is the one whose members
 * cover for each other best: the fewest cases that two of them fail. Low correlation alone would
 * favour three bad versions. Ties go to the fewest that all three fail, then to the best members.
 */
export function tripleFigures({ cases, versions }: FailureSets, overlaps: Overlaps): TripleFigures {
  const triples = triplesOf(versions.length);
  if (versions.length < 3) return NO_TRIPLES;
  const sizes = versions.map(({ failures }) => failures.length);
  const sums = { vote: 0, best: 0, independent: 0, clean: 0, better: 0, worse: 0 };
  let pick = { at: [0], failures: Infinity, all: 0, own: 0, bestMember: 0, independent: 0 };
  for (let c = 2; c < sizes.length; c++) {
    for (let b = 1; b < c; b++) {
      for (let a = 0; a < b; a++) {
        const [x, y, z] = [sizes[a] ?? 0, sizes[b] ?? 0, sizes[c] ?? 0];
        const all = overlaps.ofTriple(a, b, c);
        const pairs = overlaps.ofPair(a, b) + overlaps.ofPair(a, c) + overlaps.ofPair(b, c);
        const failures = pairs - 2 * all;
        const [own, bestMember] = [x + y + z, Math.min(x, y, z)];
        const independent = ifIndependent(cases, x, y, z);
        sums.vote += failures;
        sums.best += bestMember;
        sums.independent += independent;
        if (failures === 0) sums.clean += 1;
        if (failures < bestMember) sums.better += 1;
        if (failures > bestMember) sums.worse += 1;
        if ((failures - pick.failures || all - pick.all || own - pick.own) < 0) {
          pick = { at: [a, b, c], failures, all, own, bestMember, independent };
        }
      }
    }
  }
  const { failures, bestMember, independent } = pick;
  const members = versions.filter((_, at) => pick.at.includes(at)).map(({ name }) => name);
  return {
    meanTriple: sums.vote / triples,
    meanBestMember: sums.best / triples,
    meanTripleIndependent: sums.independent / triples,
    triples,
    cleanTriples: sums.clean,
    betterThanBest: sums.better,
    sameAsBest: triples - sums.better - sums.worse,
    worseThanBest: sums.worse,
    diverseTriple: sizes.some(Boolean) ? { members, failures, bestMember, independent } : null,
  };
}
