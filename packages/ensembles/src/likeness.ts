// Which versions fail alike.
import type { EnsembleStats } from "@loopyard/contract";
import type { FailureSets } from "./failure-sets.ts";
import type { Overlaps } from "./overlaps.ts";

/** The least correlation between any two members of a cluster. */
const ALIKE = 0.5;
const EXAMPLES = 5;

/** The phi coefficient. It is undefined for a version that fails no case, or all. */
function phi(cases: number, a: number, b: number, both: number): number | null {
  if (a === 0 || b === 0 || a === cases || b === cases) return null;
  if (both === a && both === b) return 1;
  const balance = both * (cases - a - b + both) - (a - both) * (b - both);
  const value = balance / Math.sqrt(a * (cases - a) * (b * (cases - b)));
  return Math.max(-1, Math.min(1, value));
}

export const correlationOf = ({ cases, versions }: FailureSets, overlaps: Overlaps) =>
  versions.map((one, a) =>
    versions.map((other, b) =>
      phi(cases, one.failures.length, other.failures.length, overlaps.ofPair(a, b)),
    ),
  );

/** Complete linkage: the two groups whose least alike members are most alike join first. */
function groupsOf(likeness: number[][]): number[][] {
  let groups = likeness.map((row, id) => ({ id, members: [id], row }));
  for (;;) {
    let closest: { likeness: number; pair: [(typeof groups)[0], (typeof groups)[0]] } | undefined;
    for (const one of groups) {
      for (const other of groups) {
        if (other === one) break;
        const likeness = one.row[other.id] ?? 0;
        if (likeness >= ALIKE && likeness > (closest?.likeness ?? 0)) {
          closest = { likeness, pair: [other, one] };
        }
      }
    }
    if (!closest) return groups.map(({ members }) => members.sort((a, b) => a - b));
    const [kept, joined] = closest.pair;
    kept.members.push(...joined.members);
    groups = groups.filter((group) => group !== joined);
    for (const { id, row } of groups) {
      row[kept.id] = Math.min(row[kept.id] ?? 0, row[joined.id] ?? 0);
      kept.row[id] = row[kept.id] ?? 0;
    }
  }
}

function intersection(one: Float64Array, other: Float64Array): Float64Array {
  let cursor = 0;
  return one.filter((number) => {
    while ((other[cursor] ?? Infinity) < number) cursor += 1;
    return other[cursor] === number;
  });
}

/** Groups of two or more versions, the largest first. Versions that never fail are in none. */
export function clustersOf(
  { cases, versions }: FailureSets,
  correlation: EnsembleStats["correlation"],
): EnsembleStats["clusters"] {
  const failsAll = versions.map(({ failures }) => cases > 0 && failures.length === cases);
  const likeness = correlation.map((row, a) =>
    row.map((value, b) => value ?? (failsAll[a] && failsAll[b] ? 1 : 0)),
  );
  return groupsOf(likeness)
    .filter((group) => group.length > 1)
    .map((group) => {
      const members = group.flatMap((at) => versions[at] ?? []);
      const shared = members.map(({ failures }) => failures).reduce(intersection);
      return {
        members: members.map(({ name }) => name),
        identical: members.every(({ failures }) => failures.length === shared.length),
        shared: shared.length,
        examples: [...shared.subarray(0, EXAMPLES)],
      };
    })
    .sort((a, b) => b.members.length - a.members.length || b.shared - a.shared);
}
