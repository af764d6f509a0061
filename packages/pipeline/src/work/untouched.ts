import type { GraderParts } from "@loopyard/grader";
import type { Sandbox } from "@loopyard/sandbox";

/**
 * A sandbox with the starting workspace. It can reach what the agent can and no more, since what
 * happens in it is told to the agent. The caller destroys it.
 */
export function startUntouched({
  sandboxes,
  image,
  owner,
  task,
  signal,
}: GraderParts): Promise<Sandbox> {
  const { cpus, memoryBytes } = task.environment;
  return sandboxes.start(
    { image, role: "grader", side: "agent", owner, cpus, memoryBytes },
    signal,
  );
}
