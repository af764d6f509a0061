import type { AgentStep } from "@loopyard/contract";
import { onNode } from "../toolbox/toolbox.ts";
import { type Adapter, PATIENCE_MS } from "./adapter.ts";
import { call, type Fields, fields, plan, type Reader, result, said, text } from "./events.ts";

const settings = (model: string) => ({
  general: { enableAutoUpdate: false, sessionRetention: { enabled: false } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
  tools: { exclude: ["google_web_search", "web_fetch"] },
  model: { requestTimeoutMs: PATIENCE_MS },
  // Left alone, it calls other models to summarise and to mend edits, and swaps some for newer ones.
  experimental: { dynamicModelConfiguration: true },
  modelConfigs: {
    customOverrides: [{ match: { overrideScope: "core" }, modelConfig: { model } }],
    modelIdResolutions: { [model]: { default: model, contexts: [] } },
  },
});

/** A longer message becomes several steps. */
const MAX_HELD_CHARACTERS = 2 ** 20;

/** A message comes in pieces, and is whole when something else comes. */
function reader(): Reader {
  let message = "";
  const todos = new Map<unknown, unknown>();

  function end(): AgentStep[] {
    const whole = said("message", message);
    message = "";
    return whole;
  }

  function ofEvent(event: Fields): AgentStep[] {
    const { type, tool_id: id, tool_name: tool, parameters, status } = event;
    const problem = fields(event.error).message;
    if (type === "tool_use") {
      if (tool === "write_todos") todos.set(id, fields(parameters).todos);
      return [call(id, tool, parameters)];
    }
    if (type === "tool_result") {
      const isError = status === "error";
      return [result(id, problem ?? event.output, isError), ...plan(!isError && todos.get(id))];
    }
    if (type === "error" && event.severity !== "warning") return said("error", event.message);
    return type === "result" ? said("error", problem) : [];
  }

  return {
    session: (event) => event.session_id,
    end,
    steps(event) {
      if (event.type !== "message") return [...end(), ...ofEvent(event)];
      if (event.role === "assistant") message += text(event.content);
      return message.length < MAX_HELD_CHARACTERS ? [] : end();
    },
  };
}

export const geminiCli: Adapter = {
  kind: "gemini-cli",
  title: "Gemini CLI",
  version: "0.72.0",
  dialects: ["gemini"],
  needsBash: true,
  build: (version, platform) =>
    onNode({ spec: `@google/gemini-cli@${version}`, into: "gemini" }, "bundle/gemini.js", platform),
  launch: ({ model, session, isResumed, extra }) => ({
    args: [
      ...["--output-format=stream-json", "--approval-mode=yolo", `--model=${model.name}`],
      `${isResumed ? "--resume" : "--session-id"}=${session}`,
      ...extra,
    ],
    env: {
      GOOGLE_GEMINI_BASE_URL: model.origin,
      GEMINI_API_KEY: model.token,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
    home: { ".gemini/settings.json": JSON.stringify(settings(model.name)) },
  }),
  reader,
};
