import type { ScriptSolution, Solution } from "@loopyard/contract";
import { type Files, scriptFile } from "../files.ts";
import { MAX_PATCH_BYTES } from "../limits.ts";
import { Mistakes, mistakeAt } from "../mistakes.ts";
import { readLoosePatch } from "../solution/loose-patch.ts";
import { type FilePatch, PatchError } from "../solution/patch-file.ts";
import { childOf, pathProblem, tidyPath } from "../tree/paths.ts";
import type { ListedUnit } from "./units.ts";

export const SOLUTION = "solution.sh";
export const PATCHES = "gold_patches";

async function readGoldPatch(files: Files, name: string) {
  const patch = await files.bytes(name, MAX_PATCH_BYTES);
  try {
    return { name, patch, changes: readLoosePatch(patch, "").flat() };
  } catch (error) {
    throw error instanceof PatchError ? mistakeAt(name, error.message) : error;
  }
}

/** The folder in which all the files that a patch edits exist, if there is any such file. */
function folderOf(changes: FilePatch[], paths: ReadonlySet<string>, likely: string) {
  const made = new Set(changes.filter(({ action }) => action !== "edit").map(({ path }) => path));
  const olds = changes
    .filter(({ action, from }) => action === "delete" || (action !== "create" && !made.has(from)))
    .map(({ from }) => from);
  if (olds.length === 0) return undefined;
  const fits = (folder: string) => olds.every((path) => paths.has(childOf(folder, path)));
  const end = `/${olds[0]}`;
  return (
    [likely, ""].find(fits) ??
    [...paths]
      .filter((path) => path.endsWith(end))
      .map((path) => path.slice(0, -end.length))
      .sort((a, b) => a.length - b.length)
      .find(fits)
  );
}

/** The folder that solution.sh is in, or points to, when it first applies a patch. */
function folderNamedIn(script: string): string {
  const code = script.replace(/^[ \t]*#.*/gm, "");
  const applying = /(\bpatch\s+-|\bgit\b.{0,1000}\s(apply|am)\b).*/.exec(code);
  const before = code.slice(0, applying ? applying.index + applying[0].length : 0);
  const moves = before.matchAll(/(?:\bcd|-d|-C|--directory)[ =]+["']?\/workspace([\w./-]*)/g);
  const folder = tidyPath([...moves].at(-1)?.[1] ?? "");
  return pathProblem(folder) ? "" : folder;
}

/** Each unit's gold patch, by its slug. A unit's is left out when it is empty. */
export async function readPatches(files: Files, units: readonly ListedUnit[], script: string) {
  const mistakes = new Mistakes();
  const paths = new Set(files.under("base").map(({ path }) => path));
  const solutions = new Map<string, Solution>();
  let folder = folderNamedIn(script);
  for (const { id, slug } of units) {
    const name = [`${PATCHES}/${id}.diff`, `${PATCHES}/${id}.patch`].find((one) => files.has(one));
    const read = name && (await mistakes.attempt(() => readGoldPatch(files, name)));
    if (!read || read.changes.length === 0) continue;
    folder = folderOf(read.changes, paths, folder) ?? folder;
    for (const { path } of read.changes) paths.add(childOf(folder, path));
    solutions.set(slug, { type: "patch", name: read.name, patch: read.patch, loose: { folder } });
  }
  mistakes.throwIfAny();
  return solutions;
}

export function wholeSolutionOf(files: Files, script: string, timeoutMs: number): ScriptSolution {
  const patches = `/workspace/${PATCHES}`;
  return {
    type: "script",
    name: SOLUTION,
    command: `cd /task && bash /task/${SOLUTION}`,
    env: { GOLD_PATCHES_DIR: patches },
    placed: [
      { folder: "/task", files: [scriptFile(SOLUTION, script)] },
      { folder: patches, files: files.under(PATCHES) },
    ],
    timeoutMs,
  };
}
