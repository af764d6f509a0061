import type { Act } from "../agent.ts";
import { type Fields, text } from "../cli/events.ts";
import { type Audit, HOOK_EVENTS, type Hooks } from "./hooks.ts";
import { HOOK_FILE } from "./script.ts";

const command = ({ command }: Fields): Act[] =>
  command ? [{ kind: "command", command: text(command) }] : [];
const edit = (input: Fields): Act[] => [
  { kind: "edit", path: text(input.file_path ?? input.notebook_path) },
];

const ACTS = new Map<string, (input: Fields) => Act[]>([
  ["Bash", command],
  ["Monitor", command],
  ["Read", (input) => [{ kind: "read", path: text(input.file_path) }]],
  [
    "Write",
    (input) => [{ kind: "write", path: text(input.file_path), content: text(input.content) }],
  ],
  ["Edit", edit],
  ["MultiEdit", edit],
  ["NotebookEdit", edit],
]);

/** A refusal is printed as JSON, so only a failure makes Claude Code quote the hook's command. */
const HOOK_FAILED = new RegExp(`^PreToolUse:\\S+ hook error: \\[bash \\S+/${HOOK_FILE}" `);

function audit(): Audit {
  const calls = new Map<string, string>();
  const wasRefused = new Map<string | undefined, boolean>();
  return {
    judged({ id }, refusal) {
      wasRefused.set(id, refusal !== undefined);
      return [];
    },
    check(step) {
      if (step.kind === "call") calls.set(step.id, step.tool);
      if (step.kind !== "result") return undefined;
      const [tool = "", refused] = [calls.get(step.id), wasRefused.get(step.id)];
      calls.delete(step.id);
      wasRefused.delete(step.id);
      if (step.isError && HOOK_FAILED.test(step.output))
        return `could not reach the guard about a call of ${tool}`;
      // A call with bad input fails before any hook is run.
      const hasRun = !step.isError || /^Exit code \d/.test(step.output);
      if (!ACTS.has(tool) || !hasRun || refused === false) return undefined;
      return `ran a call of ${tool} that the guard had ${refused ? "refused" : "not judged"}`;
    },
  };
}

export const claudeHooks: Hooks = {
  args(handler, { prompt }) {
    const hooks = Object.fromEntries(HOOK_EVENTS.map((event) => [event, [{ hooks: [handler] }]]));
    const settings = JSON.stringify({ disableAllHooks: false, hooks });
    return [`--settings=${settings}`, ...(prompt ? [`--append-system-prompt=${prompt}`] : [])];
  },
  clashes: /^--(settings|append-system-prompt(-file)?)(=|$)/,
  actsOf: (tool, input) => ACTS.get(tool)?.(input) ?? [],
  sharesIds: true,
  audit,
};
