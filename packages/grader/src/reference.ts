import { Fault, type FileChange, type Task } from "@loopyard/contract";
import type { Sandbox } from "@loopyard/sandbox";
import { type SolutionStep, solutionSteps } from "@loopyard/tasks";
import type { Graders } from "./graders.ts";
import { scriptedSteps, wholeScriptChanges } from "./script-solution.ts";
import { startingFile } from "./starting-files.ts";
import { changedWorkspace, type Workspace } from "./workspace.ts";

const MAX_PATCHED_BYTES = 256 * 1024 * 1024;

export const hasSolution = (task: Task) =>
  task.wholeSolution !== undefined || task.units.some((unit) => unit.solution);

export async function referenceWorkspace(graders: Graders): Promise<Workspace> {
  const { task } = graders.parts;
  const steps = await referenceSteps(
    graders,
    task.units.map(({ id }) => id),
  );
  return changedWorkspace(
    task,
    steps.flatMap((step) => step.changes),
  );
}

/**
 * The solutions of these units, in the task's order, as changes to the starting workspace. Unless
 * `strict`, one that does not apply so brings in the solutions before it.
 */
export async function referenceSteps(
  graders: Graders,
  units: readonly string[],
  { strict = false } = {},
): Promise<SolutionStep[]> {
  const { task } = graders.parts;
  if (task.units.some(({ solution }) => solution?.type === "script")) {
    return scriptedSteps(graders, units);
  }
  const steps = await resolvedSteps(graders, units, strict);
  const last = steps.find(({ unit }) => unit === task.units.at(-1)?.id);
  if (last && graders.finishesByScript) {
    last.changes = [...last.changes, ...(await wholeScriptChanges(graders))];
  }
  return steps;
}

/** The starting content of the files that patches change. Each read is a call to a sandbox. */
const startingFiles = new WeakMap<Graders, Map<string, Uint8Array | undefined>>();

async function resolvedSteps(graders: Graders, units: readonly string[], strict: boolean) {
  const { task } = graders.parts;
  const known = startingFiles.get(graders) ?? new Map<string, Uint8Array | undefined>();
  startingFiles.set(graders, known);
  let untouched: Promise<Sandbox> | undefined;
  // A patch may change a file that comes with the image, which only a sandbox can show.
  const readStarting = async (path: string) => {
    if (known.has(path)) return known.get(path);
    const content = await startingFile(graders.parts, path, MAX_PATCHED_BYTES, async () => {
      untouched ??= graders.fresh();
      return (await untouched).get("workspace", path, MAX_PATCHED_BYTES);
    });
    if (content !== "too-large") return known.set(path, content).get(path);
    throw new Fault("task", `${path} is too large to patch: over ${MAX_PATCHED_BYTES} bytes`);
  };
  try {
    return await solutionSteps(task, [...units], { readStarting }).catch(async (error) => {
      // A patch is made against all the solutions before it, so it may need some that were left out.
      const ids = task.units.map(({ id }) => id);
      const wanted = new Set(units);
      const upToLast = ids.slice(0, ids.findLastIndex((id) => wanted.has(id)) + 1);
      if (strict || upToLast.length === wanted.size) throw error;
      return folded(await solutionSteps(task, upToLast, { readStarting }), wanted);
    });
  } finally {
    await (await untouched)?.destroy();
  }
}

/** The wanted steps, each with the changes of the other steps just before it. */
function folded(steps: SolutionStep[], wanted: ReadonlySet<string>): SolutionStep[] {
  let carried: FileChange[] = [];
  return steps.flatMap(({ unit, changes }) => {
    const step = { unit, changes: [...carried, ...changes] };
    carried = wanted.has(unit) ? [] : step.changes;
    return wanted.has(unit) ? [step] : [];
  });
}
