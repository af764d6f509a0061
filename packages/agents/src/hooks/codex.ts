import { randomUUID } from "node:crypto";
import type { Act } from "../agent.ts";
import { call, result, text } from "../cli/events.ts";
import { type Audit, HOOK_EVENTS, type Hooks } from "./hooks.ts";
import { UNREACHABLE } from "./script.ts";

/** The names that the transcript has for the tools that hooks name. */
const IN_STREAM = new Map([
  ["Bash", "shell"],
  ["apply_patch", "apply_patch"],
]);
const HOOK_FAILED = new RegExp(
  `blocked by PreToolUse hook: (${UNREACHABLE}|PreToolUse hook failed)`,
);
/** A hook is told the session's folder, and not the `workdir` of the call. */
const USE_CD =
  "To run a command in another folder, start it with `cd FOLDER &&`. The guard does not see `workdir`.";
const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s;

/** What a patch in Codex's own format does to which files. Codex takes a header that is indented, too. */
function actsOfPatch(patch: string): Act[] {
  const acts: Act[] = [];
  for (const line of patch.split("\n")) {
    const [, verb, path] = HEADER.exec(line.trim()) ?? [];
    const last = acts.at(-1);
    if (!path) {
      if (last?.kind === "write" && last.content !== undefined && line.startsWith("+"))
        last.content += `${line.slice(1)}\n`;
    } else if (verb === "Add File") acts.push({ kind: "write", path, content: "" });
    else if (verb === "Move to") acts.push({ kind: "write", path });
    else acts.push({ kind: verb === "Delete File" ? "delete" : "edit", path });
  }
  return acts;
}

/** The stream has ids of its own and rewrites commands, so calls are counted and not paired. */
function audit(): Audit {
  const allowed = new Map([...IN_STREAM.values()].map((tool) => [tool, 0]));
  const count = (tool: string, change: number) => {
    const left = allowed.get(tool);
    if (left !== undefined) allowed.set(tool, left + change);
    return left;
  };
  return {
    judged({ tool: named }, refusal, input) {
      const tool = IN_STREAM.get(named) ?? named;
      if (refusal === undefined) {
        count(tool, 1);
        return [];
      }
      const id = `refused.${randomUUID()}`;
      return [call(id, tool, input), result(id, refusal, true)];
    },
    check(step) {
      if (step.kind !== "call" || count(step.tool, -1) !== 0) return undefined;
      return `ran a call of ${step.tool} that the guard had not allowed`;
    },
    checkComplaints: (stderr) =>
      HOOK_FAILED.test(stderr) ? "could not reach the guard about a call" : undefined,
  };
}

export const codexHooks: Hooks = {
  args(handler, { mode, prompt }) {
    const table = Object.entries(handler).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    const settings = [
      "features.hooks=true",
      ...HOOK_EVENTS.map((event) => `hooks.${event}=[{hooks=[{${table.join()}}]}]`),
      // What is typed into a running terminal passes no hook.
      ...(mode === "enforce" ? ["features.unified_exec_tty=false"] : []),
      ...(prompt ? [`developer_instructions=${JSON.stringify(`${prompt}\n\n${USE_CD}`)}`] : []),
    ];
    // Without the flag, a hook that nobody has reviewed in Codex's own interface is skipped in silence.
    return ["--dangerously-bypass-hook-trust", ...settings.flatMap((setting) => ["-c", setting])];
  },
  clashes: /^(-c|--config=)?(developer_instructions|hooks(\.(PreToolUse|UserPromptSubmit))?)\s*=/,
  actsOf(tool, { command }) {
    if (tool === "Bash") return [{ kind: "command", command: text(command) }];
    return tool === "apply_patch" ? actsOfPatch(text(command)) : [];
  },
  sharesIds: false,
  audit,
};
