// What is run of a step in the container that works on it.

import { Fault, type ScriptSolution, type Unit } from "@loopyard/contract";
import type { CommandResult, Sandbox } from "@loopyard/sandbox";
import { endingOf } from "../ending.ts";
import { logOf } from "../evidence.ts";

const OUTPUT_QUOTED = 1500;

/** Undefined for a command that succeeded. */
export function failureOf(
  sandbox: Sandbox,
  { name, timeoutMs }: { name: string; timeoutMs: number },
  result: CommandResult,
): string | undefined {
  if (result.exitCode === 0) return undefined;
  const ending = endingOf(result.exitCode, timeoutMs);
  return `${name} ${ending}\n${logOf(sandbox, result).slice(-OUTPUT_QUOTED)}`.trim();
}

/** Readies the container for a step. A task `Fault` unless that succeeds. */
export async function openStep(sandbox: Sandbox, { opening }: Unit, signal: AbortSignal) {
  await sandbox.put("workspace", opening?.files ?? []);
  for (const command of opening?.commands ?? []) {
    const { script, timeoutMs } = command;
    const failure = failureOf(sandbox, command, await sandbox.exec({ script, timeoutMs, signal }));
    if (failure) throw new Fault("task", failure);
  }
}

/** The tests alone judge a solution, whatever its status. Its files stay, as it may link to them. */
export async function solveStep(sandbox: Sandbox, solution: ScriptSolution, signal: AbortSignal) {
  const { command, env, placed, timeoutMs } = solution;
  for (const { folder, files } of placed) await sandbox.place(folder, files);
  return sandbox.exec({ script: command, taskEnv: env, timeoutMs, signal });
}
