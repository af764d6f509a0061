import type { AgentStep } from "@loopyard/contract";
import type { Act, Attempt, Guarding } from "../agent.ts";
import type { Fields } from "../cli/events.ts";

/** Sets what a program's stream says that it did beside what the guard was asked. */
export interface Audit {
  /** Gives the steps that the stream will leave out. */
  judged(attempt: Attempt, refusal: string | undefined, input: Fields): AgentStep[];
  /** Gives what is wrong, if the step shows that the hook was passed by or has failed. */
  check(step: AgentStep): string | undefined;
  /** The same, of the program's standard error. */
  checkComplaints?(stderr: string): string | undefined;
}

/** One hook, as Claude Code and Codex both describe it. `timeout` is in seconds. */
export interface Handler {
  type: "command";
  command: string;
  timeout: number;
  onFailure: "block";
}

/** The first shows that hooks are live, before the model is called. */
export const HOOK_EVENTS = ["UserPromptSubmit", "PreToolUse"] as const;

/** How one program is put under the guard. */
export interface Hooks {
  /** Settings go on the command line, where they outrank any file that the agent can write. */
  args(handler: Handler, guard: Pick<Guarding, "mode" | "prompt">): string[];
  /** Matches an argument of the user's that would replace one of those. */
  clashes: RegExp;
  /** Empty for a tool that runs no command and touches no file. */
  actsOf(tool: string, input: Fields): Act[];
  /** A hook's event names a call by the id that the stream does. */
  sharesIds: boolean;
  audit(): Audit;
}
