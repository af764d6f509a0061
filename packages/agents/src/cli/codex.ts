import type { AgentStep } from "@loopyard/contract";
import type { ModelAccess } from "../agent.ts";
import { codexHooks } from "../hooks/codex.ts";
import { HOOK_FILE, HOOK_SCRIPT } from "../hooks/script.ts";
import { TOOLBOX } from "../toolbox/toolbox.ts";
import { type Adapter, PATIENCE_MS } from "./adapter.ts";
import { call, type Fields, fields, plan, type Reader, result, said } from "./events.ts";

// A shell snapshot would write the token into the home folder.
const config = ({ name, origin }: ModelAccess) => `model = ${JSON.stringify(name)}
review_model = ${JSON.stringify(name)}
model_provider = "loopyard"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
tools.update_plan.enabled = true

[features]
shell_snapshot = false
apps = false
plugins = false
image_generation = false

[model_providers.loopyard]
name = "Loopyard"
base_url = ${JSON.stringify(`${origin}/v1`)}
env_key = "OPENAI_API_KEY"
wire_api = "responses"
stream_idle_timeout_ms = ${PATIENCE_MS}
`;

/** The items that are tool calls: the tool's name, its input and its output. */
function toolOf(item: Fields): [tool: unknown, input: unknown, output: unknown] | undefined {
  switch (item.type) {
    case "command_execution":
      return ["shell", { command: item.command }, item.aggregated_output];
    case "file_change":
      return ["apply_patch", { changes: item.changes }, item.status];
    case "mcp_tool_call":
      return [item.tool, item.arguments, fields(item.error).message ?? fields(item.result).content];
    case "collab_tool_call":
      return [item.tool, { prompt: item.prompt }, item.agents_states];
    case "web_search":
      return ["web_search", { query: item.query }, ""];
    default:
      return undefined;
  }
}

/** Codex numbers items from 0 at each start; `memory` counts the starts, to keep ids apart. */
function reader(memory: unknown): Reader {
  const start = typeof memory === "number" ? memory + 1 : 1;
  const begun = new Set<string>();
  let lastPlan = "";

  function ofItem(item: Fields, isComplete: boolean): AgentStep[] {
    const tool = toolOf(item);
    if (tool) {
      const id = `${start}.${item.id}`;
      const steps = begun.has(id) ? [] : [call(id, tool[0], tool[1])];
      begun.add(id);
      return isComplete ? [...steps, result(id, tool[2], item.status === "failed")] : steps;
    }
    if (item.type === "todo_list") {
      const before = lastPlan;
      lastPlan = JSON.stringify(item.items);
      return lastPlan === before ? [] : plan(item.items);
    }
    if (!isComplete) return [];
    if (item.type === "agent_message") return said("message", item.text);
    if (item.type === "reasoning") return said("reasoning", item.text);
    return item.type === "context_compaction" ? [{ kind: "compaction" }] : [];
  }

  return {
    session: (event) => event.thread_id,
    memory: () => start,
    steps({ type, item, error }) {
      if (type === "turn.failed") return said("error", fields(error).message);
      return ofItem(fields(item), type === "item.completed");
    },
  };
}

export const codex: Adapter = {
  kind: "codex",
  title: "Codex",
  version: "0.177.3",
  dialects: ["openai-responses"],
  needsBash: false,
  build(version, { os, cpu }) {
    // The Linux build is static, so it runs with any C library or none.
    const system = os === "linux" ? "unknown-linux-musl" : "apple-darwin";
    const folder = `${TOOLBOX}/codex/vendor/${cpu === "x64" ? "x86_64" : "aarch64"}-${system}`;
    const keep = (path: string) => !path.includes("/voice/");
    return {
      parts: [{ spec: `@openai/codex@${version}-${os}-${cpu}`, into: "codex", keep }],
      program: `"${folder}/bin/codex"`,
      texts: { [HOOK_FILE]: HOOK_SCRIPT },
    };
  },
  launch: ({ model, session, isResumed, extra }) => ({
    args: [
      ...["exec", "--json", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox"],
      ...extra,
      ...(isResumed ? ["resume", session] : []),
      "-",
    ],
    env: { OPENAI_API_KEY: model.token },
    home: { ".codex/config.toml": config(model) },
  }),
  reader,
  hooks: codexHooks,
};
