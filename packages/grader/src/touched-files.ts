// Whether an agent has worked in the files that the reference does. Only a count leaves this file.
import { type BlobHash, NOTES } from "@loopyard/contract";
import { covering, readSnapshot } from "@loopyard/sandbox";
import { isTestCode } from "./authored-files.ts";
import type { Graders } from "./graders.ts";
import { hasSolution, referenceSteps } from "./reference.ts";
import { Unmeasurable } from "./unmeasurable.ts";

/** How many of the units have a file of their solution that one of the snapshots changes. */
export async function countTouched(
  graders: Graders,
  snapshots: readonly BlobHash[],
  units: readonly string[],
  signal: AbortSignal,
): Promise<{ touched: number }> {
  const { task, blobs } = graders.parts;
  if (units.length === 0) return { touched: 0 };
  const changed = new Set<string>();
  for (const snapshot of new Set(snapshots)) {
    signal.throwIfAborted();
    for (const { path } of await readSnapshot(blobs, snapshot)) changed.add(path);
  }
  if (changed.size === 0) return { touched: 0 };
  if (!hasSolution(task)) throw new Unmeasurable("the task has no reference solution");

  const isUnseen = covering([NOTES, ".git", ...task.ignore]);
  const ids = task.units.map(({ id }) => id);
  const files = new Map(
    (await referenceSteps(graders, ids)).map(({ unit, changes }) => [
      unit,
      changes.flatMap(({ type, path }) =>
        type === "dir" || isUnseen(path) || isTestCode(path) ? [] : path,
      ),
    ]),
  );
  const touches = (paths: string[]) => paths.some((path) => changed.has(path));
  const touchesAny = [...files.values()].some(touches);
  // A unit without files of its own is solved by those of the others.
  const isTouched = (own: string[] = []) => (own.length > 0 ? touches(own) : touchesAny);
  return { touched: units.filter((unit) => isTouched(files.get(unit))).length };
}
