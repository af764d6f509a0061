import { InputError } from "./errors.ts";
import { type Loop, loopAskedBy, type RunSpec } from "./run-spec.ts";
import { someNames } from "./text.ts";

const TASKS_NAMED = 10;

function undoerOf({ policy, gate, guard, locked }: Partial<Loop>): string | undefined {
  if (policy === "pipeline") return "the pipeline";
  if (gate === "baseline") return "the gate";
  return guard === "enforce" && locked?.length ? "the guard's lock" : undefined;
}

/** Refuses a run whose loop would have to undo work on these tasks, which grade a whole container. */
export function checkWholeContainers(spec: RunSpec, ids: readonly string[]): void {
  if (ids.length === 0) return;
  const part = spec.agents.map((agent) => undoerOf(loopAskedBy({ ...spec, agent }))).find(Boolean);
  if (!part) return;
  const why = `${part} cannot undo work on a task that is graded on its whole container`;
  throw new InputError([{ place: "tasks", message: `${why}: ${someNames(ids, TASKS_NAMED)}` }]);
}
