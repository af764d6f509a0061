// Sums on snapshots' manifests. A manifest lists only how a workspace differs from its image.
import { isDeepStrictEqual } from "node:util";
import { foldersAbove, type SnapshotEntry } from "@loopyard/sandbox";

/** What is at a path. */
export type Member = Exclude<SnapshotEntry, { type: "delete" }>;

export interface Difference {
  path: string;
  before?: Member;
  after?: Member;
}

type Originals = (paths: string[]) => Promise<SnapshotEntry[]>;

const byPath = (entries: readonly SnapshotEntry[]) =>
  new Map(entries.map((one) => [one.path, one]));

const holdersIn = (entries: readonly SnapshotEntry[]) =>
  foldersAbove(entries.filter(({ type }) => type !== "delete").map(({ path }) => path));

/** The entries by path, with the folders that they imply. */
function spelledOut(entries: readonly SnapshotEntry[]): Map<string, SnapshotEntry> {
  const all = byPath(entries);
  for (const path of holdersIn(entries)) all.set(path, { type: "dir", path });
  return all;
}

/** Every path at which the two workspaces differ, folders before what they hold. */
export async function differences(
  from: readonly SnapshotEntry[],
  to: readonly SnapshotEntry[],
  originals: Originals,
): Promise<Difference[]> {
  const [one, other] = [spelledOut(from), spelledOut(to)];
  const paths = [...new Set([...one.keys(), ...other.keys()])]
    .filter((path) => !isDeepStrictEqual(one.get(path), other.get(path)))
    .sort();
  const image = byPath(await originals(paths.filter((path) => !one.has(path) || !other.has(path))));
  const memberAt = (side: Map<string, SnapshotEntry>, path: string) => {
    const entry = side.get(path) ?? image.get(path);
    return entry?.type === "delete" ? undefined : entry;
  };
  return paths
    .map((path) => ({ path, before: memberAt(one, path), after: memberAt(other, path) }))
    .filter(({ before, after }) => !isDeepStrictEqual(before, after));
}

/** `into`, with these paths and all that is under them as `from` has them. */
export function blend(
  into: readonly SnapshotEntry[],
  from: readonly SnapshotEntry[],
  paths: readonly string[],
): SnapshotEntry[] {
  const [named, above] = [new Set(paths), foldersAbove(paths)];
  const isTaken = (path: string) =>
    named.has(path) || [...foldersAbove([path])].some((folder) => named.has(folder));
  const below = [
    ...into.filter(({ path }) => !isTaken(path) && !above.has(path)),
    ...from.filter(({ path }) => isTaken(path)),
  ];
  // Their folders go back too, unless something that stays is in them.
  const needed = holdersIn(below);
  const folders = from.filter(({ path }) => above.has(path) && !isTaken(path) && !needed.has(path));
  return [...below, ...folders];
}
