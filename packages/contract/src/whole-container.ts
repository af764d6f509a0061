import { InputError } from "./errors.ts";
import { loopAskedBy, type RunSpec } from "./run-spec.ts";

const TASKS_NAMED = 10;

/** Refuses a run whose loop would have to undo work on these tasks, which grade a whole container. */
export function checkWholeContainers(spec: RunSpec, ids: readonly string[]): void {
  if (ids.length === 0) return;
  const loops = spec.agents.map((agent) => loopAskedBy({ ...spec, agent }));
  const loop = loops.find(({ policy, gate }) => policy === "pipeline" || gate === "baseline");
  if (!loop) return;
  const part = loop.policy === "pipeline" ? "the pipeline" : "the gate";
  const more = ids.length > TASKS_NAMED ? ` and ${ids.length - TASKS_NAMED} more` : "";
  const why = `${part} cannot undo work on a task that is graded on its whole container`;
  throw new InputError([
    { place: "tasks", message: `${why}: ${ids.slice(0, TASKS_NAMED).join(", ")}${more}` },
  ]);
}
