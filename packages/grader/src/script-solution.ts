// A solution that is a script has to be run to find out what it changes.
import { isDeepStrictEqual } from "node:util";
import { Fault, type FileChange, NOTES, type ScriptSolution, type Unit } from "@loopyard/contract";
import { readSnapshot, type Sandbox, type SnapshotEntry } from "@loopyard/sandbox";
import type { SolutionStep } from "@loopyard/tasks";
import type { Graders } from "./graders.ts";
import { failureOf } from "./steps/play.ts";

const MAX_RESTORED_BYTES = 256 * 1024 * 1024;

/** Runs the script and takes its own files away again. A task `Fault` unless it succeeds. */
async function runSolution(sandbox: Sandbox, solution: ScriptSolution, signal: AbortSignal) {
  const { command, env, placed, timeoutMs } = solution;
  for (const { folder, files } of placed) await sandbox.place(folder, files);
  const result = await sandbox.exec({ script: command, env, timeoutMs, signal });
  const failure = failureOf(sandbox, solution, result);
  if (failure) throw new Fault("task", failure);
  const inside = `${sandbox.paths.workspace}/`;
  for (const { folder } of placed) {
    if (!folder.startsWith(inside)) await sandbox.place(folder, []);
    else await sandbox.put("workspace", [{ type: "delete", path: folder.slice(inside.length) }]);
  }
}

/** What turns the workspace of one snapshot into that of the next. */
async function changesBetween(graders: Graders, before: SnapshotEntry[], after: SnapshotEntry[]) {
  const earlier = new Map(before.map((entry) => [entry.path, entry]));
  const later = new Set(after.map(({ path }) => path));
  const changes: FileChange[] = [];
  for (const entry of before.filter(({ path }) => !later.has(path))) {
    const { path } = entry;
    const content = await graders.readStarting(path, MAX_RESTORED_BYTES);
    const mode = entry.type === "file" ? entry.mode : 0o644;
    if (content instanceof Uint8Array) changes.push({ type: "file", path, mode, content });
    else if (entry.type !== "delete") changes.push({ type: "delete", path });
  }
  for (const entry of after.filter((one) => !isDeepStrictEqual(one, earlier.get(one.path)))) {
    if (entry.type !== "file") changes.push(entry);
    else {
      const content = await graders.parts.blobs.read(entry.hash);
      changes.push({ type: "file", path: entry.path, mode: entry.mode, content });
    }
  }
  return changes;
}

type Solved = Pick<Unit, "id" | "solution">;

async function play(graders: Graders, units: readonly Solved[]): Promise<SolutionStep[]> {
  const { task, sandboxes, image, owner, blobs, signal } = graders.parts;
  const { cpus, memoryBytes } = task.environment;
  // Only this role can be snapshotted. No agent ever runs here.
  const sandbox = await sandboxes.start(
    { image, role: "agent", side: "agent", owner, cpus, memoryBytes },
    signal,
  );
  try {
    const steps: SolutionStep[] = [];
    let before: SnapshotEntry[] = [];
    for (const { id, solution } of units) {
      if (solution?.type === "patch") throw new Error("a task cannot mix patches with scripts");
      if (solution?.type === "files") await sandbox.put("workspace", solution.files);
      if (solution?.type === "script") await runSolution(sandbox, solution, signal);
      await sandbox.halt();
      const exclude = [NOTES, ".git", ...task.ignore];
      const { hash } = await sandbox.snapshot({ root: "workspace", exclude });
      const after = await readSnapshot(blobs, hash);
      steps.push({ unit: id, changes: await changesBetween(graders, before, after) });
      before = after;
    }
    return steps;
  } finally {
    await sandbox.destroy();
  }
}

/** A script may be slow, and may not write the same bytes twice. */
const played = new WeakMap<Graders, Map<string, SolutionStep[]>>();

async function playOnce(graders: Graders, units: readonly Solved[]) {
  const known = played.get(graders) ?? new Map<string, SolutionStep[]>();
  played.set(graders, known);
  const key = JSON.stringify(units.map(({ id }) => id));
  const steps = known.get(key) ?? (await play(graders, units));
  known.set(key, steps);
  return steps;
}

/** What these units' solutions change in the workspace, run one after another in a sandbox. */
export function scriptedSteps(graders: Graders, units: readonly string[]) {
  const wanted = new Set(units);
  return playOnce(
    graders,
    graders.parts.task.units.filter(({ id }) => wanted.has(id)),
  );
}

/** What the task's `wholeSolution` changes in the starting workspace. */
export async function wholeScriptChanges(graders: Graders): Promise<FileChange[]> {
  const steps = await playOnce(graders, [{ id: "", solution: graders.parts.task.wholeSolution }]);
  return steps.flatMap(({ changes }) => changes);
}
