import { claudeHooks } from "../hooks/claude-code.ts";
import { HOOK_FILE, HOOK_SCRIPT } from "../hooks/script.ts";
import { needsLibc, TOOLBOX } from "../toolbox/toolbox.ts";
import { type Adapter, PATIENCE_MS } from "./adapter.ts";
import { claudeReader } from "./claude-events.ts";

const MODEL_VARIABLES = [
  "ANTHROPIC_MODEL",
  "ANTHROPIC_SMALL_FAST_MODEL",
  ...["FABLE", "OPUS", "SONNET", "HAIKU"].map((tier) => `ANTHROPIC_DEFAULT_${tier}_MODEL`),
  "CLAUDE_CODE_SUBAGENT_MODEL",
  "CLAUDE_CODE_WORKFLOW_SUBAGENT_MODEL",
];

export const claudeCode: Adapter = {
  kind: "claude-code",
  title: "Claude Code",
  version: "2.1.358",
  dialects: ["anthropic"],
  needsBash: true,
  build(version, platform) {
    const { os, cpu, libc, isolated } = platform;
    const name = `@anthropic-ai/claude-code-${os}-${cpu}${libc === "musl" ? "-musl" : ""}`;
    return (
      needsLibc(platform) ?? {
        parts: [{ spec: `${name}@${version}`, into: "claude" }],
        program: `"${TOOLBOX}/claude/claude"`,
        texts: { [HOOK_FILE]: HOOK_SCRIPT },
        // It lets root skip permissions only when told that it is in a sandbox.
        before: isolated ? ["export IS_SANDBOX=1"] : [],
      }
    );
  },
  launch: ({ model, session, isResumed, extra }) => ({
    args: [
      ...["--print", "--output-format=stream-json", "--verbose", "--dangerously-skip-permissions"],
      "--disallowedTools=WebSearch,WebFetch",
      `--model=${model.name}`,
      `${isResumed ? "--resume" : "--session-id"}=${session}`,
      ...extra,
    ],
    env: {
      ...Object.fromEntries(MODEL_VARIABLES.map((name) => [name, model.name])),
      ANTHROPIC_BASE_URL: model.origin,
      ANTHROPIC_API_KEY: model.token,
      API_TIMEOUT_MS: String(PATIENCE_MS),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  }),
  reader: claudeReader,
  hooks: claudeHooks,
};
