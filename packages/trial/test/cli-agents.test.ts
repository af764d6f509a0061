// The real programs, fetched with npm, against a scripted model.
import { describeWith } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { guardedClis } from "./guarded-clis.ts";
import { provider, uses } from "./models.ts";
import { engine, shellTask } from "./support.ts";

const TASK = shellTask(
  { a: [], b: ["a"] },
  {
    yaml: { environment: { dockerfile: "Dockerfile" } },
    files: { Dockerfile: "FROM node:22-slim\nRUN rm /usr/local/bin/node\nWORKDIR /workspace\n" },
  },
);
const BARE = shellTask({ a: [] }, { yaml: { environment: { image: "busybox:stable" } } });
const KEY = "real-Key-0f3a9c1b7d5e2468";
const DECOY = "decoy-Key-86420e5d7b1c9a3f";
const ITEM = "Make a1";

const todos = (tool) =>
  uses(tool, { todos: [{ id: "1", content: ITEM, status: "pending", priority: "high" }] });
const CLIS = [
  {
    kind: "claude-code",
    model: "anthropic/m",
    shell: (command) => uses("Bash", { command }),
    plan: uses("TaskCreate", { subject: ITEM, description: ITEM }),
  },
  {
    kind: "codex",
    model: "openai/m",
    shell: (cmd) => uses("exec_command", { cmd, yield_time_ms: 30_000 }),
    plan: uses("update_plan", { plan: [{ step: ITEM, status: "pending" }] }),
  },
  {
    kind: "gemini-cli",
    model: "gemini/gemini-2.5-pro",
    shell: (command) => uses("run_shell_command", { command }),
    plan: uses("write_todos", { todos: [{ description: ITEM, status: "pending" }] }),
  },
  {
    kind: "qwen-code",
    model: "openai/m",
    shell: (command) => uses("run_shell_command", { command }),
    plan: todos("todo_write"),
  },
  {
    kind: "opencode",
    model: "anthropic/m",
    shell: (command) => uses("bash", { command, description: "Run" }),
    plan: todos("todowrite"),
  },
  {
    kind: "copilot-cli",
    model: "openai/m",
    shell: (command) => uses("bash", { command, description: "Run" }),
  },
];

/** The text is given in two halves, so that the command does not find itself. */
const search = (label, text) =>
  `printf %s ${text.slice(0, 9)} ${text.slice(9)} | grep -rlsaF -D skip -f - /proc/[0-9]*/environ /proc/[0-9]*/cmdline ~ /tmp /etc /loopyard/scratch . | wc -l | sed 's/^/${label}=/'`;

/** Calls without tools are a program's asides, such as a title, and take no reply from the list. */
function agentReplies(...replies) {
  let calls = 0;
  return ({ tools }) => {
    calls += 1;
    const usage = { input: 100 + calls, cacheRead: 40, output: 20 + calls };
    return { ...((tools.length > 0 && replies.shift()) || { text: "Nothing more." }), usage };
  };
}

describeWith(["docker"], "an agent CLI in an image without Node", () => {
  const play = engine("docker");

  // Fetching and installing take most of the time, and each keeps only one core busy.
  it.concurrent.for(CLIS)(
    "$kind works for two rounds of one conversation",
    { timeout: 900_000 },
    async ({ kind, model: name, shell, plan }, test) => {
      const first = `touch a1; ${search("key", KEY)}; ${search("decoy", DECOY)}; echo net=$(ls /sys/class/net),`;
      const script = agentReplies(
        ...(plan ? [plan] : []),
        shell(first),
        { text: "Half of a is made." },
        shell("touch a2"),
        { text: "All of a is made." },
      );
      const keys = { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, GEMINI_API_KEY: KEY };
      const { parts, model } = await provider(script, keys, test);
      const agent = { kind, model: name, env: { DECOY } };
      const trial = await play(TASK, agent, { parts, test, loop: { policy: "goal", rounds: 2 } });

      expect(trial.metrics).toMatchObject({ rounds: 2, testPassRateAll: 0.5, estimatedCalls: 0 });
      expect(trial.metrics.tokens).toEqual(model.sent);
      expect(trial.ofType("agent.exited").map(({ exitCode }) => exitCode)).toEqual([0, 0]);
      const steps = (ofKind) =>
        trial
          .ofType("agent.stepped")
          .filter(({ step }) => step.kind === ofKind)
          .map(({ round, step }) => ({ round, ...step }));
      expect(steps("error")).toEqual([]);
      expect(steps("message")).toMatchObject([
        { round: 1, text: "Half of a is made." },
        { round: 2, text: "All of a is made." },
      ]);
      expect(steps("call").slice(-2)).toMatchObject([
        { round: 1, input: expect.stringContaining("touch a1") },
        { round: 2, input: expect.stringContaining("touch a2") },
      ]);
      expect(steps("result")).toMatchObject(
        steps("call").map(({ id }) => ({ id, isError: false })),
      );
      expect(steps("plan").map(({ items }) => items)).toEqual(
        plan ? [[{ text: ITEM, done: false }]] : [],
      );

      // The search finds a variable that is there, and not the key that the provider was given.
      expect(steps("result").at(-2).output).toMatch(/key=0\s+decoy=[1-9]\d*\s+net=lo,$/m);
      for (const { headers } of model.requests) expect(JSON.stringify(headers)).toContain(KEY);

      const resumed = model.requests.find(({ raw }) => raw.includes("Keep working towards"));
      expect(JSON.stringify(resumed.messages)).toMatch(
        /touch a1.*decoy=\d.*Half of a.*Keep working/,
      );
    },
  );

  describe("under the guard", () => guardedClis(play, TASK));

  it("is a fault when it does not start, whatever its exit status", async () => {
    const { parts } = await provider(agentReplies());
    const withArgs = (...args) =>
      play(TASK, { kind: "claude-code", model: "anthropic/m", args }, { parts });
    await expect(withArgs("--no-such-flag")).rejects.toThrow(/before its model.*--no-such-flag/s);
    await expect(withArgs("--version")).rejects.toMatchObject({
      owner: "infrastructure",
      message: expect.stringMatching(/before its model had answered \(exit status 0/),
    });
  });

  it.each([
    ["a version that does not exist", TASK, "0.0.1-absent", /has no .*0\.0\.1-absent/],
    ["an image that it cannot run in", BARE, undefined, /needs glibc or musl/],
  ])("is a fault with %s", async (_, task, version, message) => {
    const { parts } = await provider(agentReplies());
    await expect(
      play(task, { kind: "claude-code", model: "anthropic/m", version }, { parts }),
    ).rejects.toMatchObject({ owner: "task", message: expect.stringMatching(message) });
  });
});
