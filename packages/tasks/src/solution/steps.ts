import { Fault, type FileChange, type Solution, shortened, type Task } from "@loopyard/contract";
import { type ReadStarting, resolveCommit } from "./apply-patch.ts";
import { readLoosePatch } from "./loose-patch.ts";
import { Overlay } from "./overlay.ts";
import { PatchError, readPatch } from "./patch-file.ts";

export interface SolutionOptions {
  /** Supplies a file that a patch changes and that is in the image, but not in the task's base. */
  readStarting?: ReadStarting;
}

export interface SolutionStep {
  unit: string;
  /** Empty for a unit without a solution. */
  changes: FileChange[];
}

async function applySolution(
  solution: Solution,
  workspace: Overlay,
  { readStarting }: SolutionOptions,
): Promise<FileChange[]> {
  if (solution.type === "files") {
    workspace.apply(solution.files);
    return [...solution.files];
  }
  if (solution.type === "script") throw new Error(`${solution.name} can only run in a sandbox`);
  const step = new Overlay();
  try {
    const { patch, loose } = solution;
    for (const commit of loose ? readLoosePatch(patch, loose.folder) : readPatch(patch)) {
      const changes = await resolveCommit(commit, workspace, readStarting);
      workspace.apply(changes);
      step.apply(changes);
    }
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    throw new Fault("task", `${solution.name} does not apply: ${shortened(error.message, 4000)}`, {
      cause: error,
    });
  }
  return step.changes();
}

/**
 * The solutions of the named units, and of no others, in the task's order. Patches are resolved
 * to whole files, so that applying a step needs no program in the task's image.
 */
export async function solutionSteps(
  task: Task,
  unitIds: Iterable<string>,
  options: SolutionOptions = {},
): Promise<SolutionStep[]> {
  const named = new Set(unitIds);
  const units = task.units.filter(({ id }) => named.delete(id));
  if (named.size > 0) throw new Error(`Task ${task.id} has no unit ${[...named].join(", ")}`);
  const workspace = new Overlay();
  if (units.some(({ solution }) => solution?.type === "patch")) workspace.apply(task.base);
  const steps: SolutionStep[] = [];
  for (const { id, solution } of units) {
    steps.push({
      unit: id,
      changes: solution ? await applySolution(solution, workspace, options) : [],
    });
  }
  return steps;
}

/** The net effect of `solutionSteps` on the starting workspace. */
export async function solutionChanges(
  task: Task,
  unitIds: Iterable<string>,
  options: SolutionOptions = {},
): Promise<FileChange[]> {
  const net = new Overlay();
  for (const { changes } of await solutionSteps(task, unitIds, options)) net.apply(changes);
  return net.changes();
}
