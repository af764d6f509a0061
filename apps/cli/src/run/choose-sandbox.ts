import { InputError, type SandboxChoice, type SandboxKind } from "@loopyard/contract";
import { dockerProblem, sandboxChoice } from "@loopyard/sandbox";
import { isBundled } from "../find-task.ts";
import { note } from "../view/output.ts";
import type { Plan } from "./plan.ts";

/** Agents that run no code but the task's reference solution. */
export const SCRIPTED = ["oracle", "simulated", "nop"];

async function runsOnlyOurCode({ tasks, agents }: Plan): Promise<boolean> {
  if (!agents.every(({ spec }) => SCRIPTED.includes(spec.kind) && !spec.environment)) return false;
  for (const task of tasks) if (!(await isBundled(task))) return false;
  return true;
}

/** For a run on this machine. Nobody's code runs unisolated unless `--sandbox local` says so. */
export async function chooseSandbox(plan: Plan, asked?: SandboxKind): Promise<SandboxChoice> {
  const choice = sandboxChoice(asked ?? "docker", process.env);
  const problem = choice.kind === "docker" ? await dockerProblem(choice) : undefined;
  if (problem === undefined) return choice;
  if (asked === undefined && (await runsOnlyOurCode(plan))) {
    note("Docker is not available, so this bundled task runs in the local sandbox.");
    return sandboxChoice("local", process.env);
  }
  throw new InputError(
    `${problem}\nStart Docker, or pass --sandbox local to run the agent and the tests ` +
      "directly on this machine, as you and with no isolation.",
  );
}
