import { trajectoryOf } from "@loopyard/metrics";
import { describeWith } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { inOrder, provider, uses } from "./models.ts";
import { engine, shellTask } from "./support.ts";

const TASK = shellTask({ a: [] });
const DONE = { text: "Done." };
const ONCE = { rounds: 1 };
const stepsOf = (trial) => trial.ofType("agent.stepped").map(({ step }) => step);
const resultsOf = (trial) => stepsOf(trial).filter(({ kind }) => kind === "result");

describeWith(["docker"], "builtin in a container", () => {
  const play = engine("docker");

  it("solves a task over two rounds of one conversation", async () => {
    const first = uses("write", { path: "a1", content: "" });
    const { parts, model } = await provider(
      inOrder(first, DONE, uses("shell", { command: "touch a2" }), DONE),
    );
    const agent = { kind: "builtin", model: "anthropic/m" };
    const trial = await play(TASK, agent, { parts, loop: { policy: "goal" } });
    expect(trial.metrics).toMatchObject({ resolved: true, rounds: 2, tokens: model.sent });
    expect(model.requests[2].messages.flatMap(({ toolCalls }) => toolCalls)).toMatchObject(
      first.toolCalls,
    );
  });
});

const play = engine();

describe.each(["anthropic/m", "openai/m"])("builtin with %s", (name) => {
  const builtin = { kind: "builtin", model: name };

  it("reads, writes and edits as a command would, and is told of its mistakes", async () => {
    const { parts, model } = await provider(
      inOrder(
        uses("write", { path: "-x y/run.sh", content: "touch a1 wrong\n" }),
        uses("shell", { command: "chmod +x ./-x*/run.sh; echo oops >&2; exit 3" }),
        uses("edit", { path: "-x y/run.sh", old_text: "wrong", new_text: "a2 # $&" }),
        uses("read", { path: "-x y/run.sh" }),
        uses("edit", { path: "README", old_text: "l", new_text: "" }),
        uses("read", { path: "absent" }),
        uses("shell", { command: "\0" }),
        uses("fly", {}),
        uses("shell", { command: "sleep 600", timeout_seconds: 0.2 }),
        uses("plan", { items: [{ text: "run it", done: false }] }),
        uses("shell", { command: "./-x*/run.sh" }),
        DONE,
      ),
    );
    const trial = await play(TASK, builtin, { parts, loop: ONCE });
    expect(trial.resolved).toBe(true);
    const said = resultsOf(trial).map(({ output, isError }) => `${isError ? "!" : ""}${output}`);
    expect(said.slice(1, 9)).toEqual([
      "oops\n\n[exit status 3]",
      "Edited.",
      "1\ttouch a1 a2 # $&\n[1 lines in all]",
      "!old_text occurs 2 times.",
      expect.stringMatching(/^!.*No such file/),
      expect.stringMatching(/^!.*NUL/),
      expect.stringMatching(/^!No such tool/),
      "\n[killed after 0.2 s]",
    ]);
    expect(stepsOf(trial)).toContainEqual({
      kind: "plan",
      items: [{ text: "run it", done: false }],
    });
    expect(model.requests.at(-1).messages.flatMap(({ toolResults }) => toolResults)).toHaveLength(
      11,
    );
  });

  it("compacts a full context, and one that the provider finds too long", async () => {
    const tooLong = { status: 400, error: { message: "prompt is too long" } };
    const full = { ...uses("shell", { command: "touch a1" }), usage: { input: 5000 } };
    const more = uses("shell", { command: "touch a2" });
    const { parts, model } = await provider(
      inOrder(full, { text: "a1 is made" }, more, tooLong, tooLong, DONE),
    );
    const trial = await play(TASK, { ...builtin, compactAt: 4000 }, { parts });
    expect(trial.metrics).toMatchObject({ resolved: true, rounds: 1, contextRounds: 3 });
    for (const at of [2, 5]) {
      expect(model.requests[at].messages).toMatchObject([
        { text: expect.stringMatching(/Make the files.*a1 is made/s) },
      ]);
    }
  });

  it("leaves a redacted transcript that reads as ATIF", async () => {
    const replies = [];
    const { parts, model } = await provider(() => replies.shift());
    const call = uses("shell", { command: "echo $ANTHROPIC_API_KEY$OPENAI_API_KEY | cut -c1-200" });
    replies.push({ ...call, text: "Looking.", usage: { cacheRead: 7 } }, DONE);
    const trial = await play(TASK, builtin, { parts, loop: ONCE });
    const stamped = trial.events.map((event) => ({ ...event, at: "2030-01-01T00:00:00.000Z" }));
    const { steps, final_metrics } = trajectoryOf("t", stamped, () => "the prompt");
    const id = model.requests[1].messages[1].toolCalls[0].id;
    expect(steps).toMatchObject([
      { step_id: 1, source: "user", message: "the prompt" },
      {
        step_id: 2,
        source: "agent",
        message: "Looking.",
        tool_calls: [
          { tool_call_id: id, function_name: "shell", arguments: call.toolCalls[0].input },
        ],
        observation: {
          results: [{ source_call_id: id, content: expect.stringMatching(/^\[redacted]/) }],
        },
        metrics: { prompt_tokens: 107, cached_tokens: 7, completion_tokens: 20 },
      },
      { step_id: 3, source: "agent", message: "Done.", metrics: { prompt_tokens: 100 } },
    ]);
    expect(final_metrics).toMatchObject({
      total_prompt_tokens: 207,
      total_cost_usd: trial.metrics.costUsd,
    });
  });
});

describe("builtin, where the dialect plays no part", () => {
  const builtin = { kind: "builtin", model: "anthropic/m" };

  it("gives a fault and no score when the provider will not take its request", async () => {
    const { parts } = await provider(() => ({
      status: 400,
      error: { message: "tools are not supported" },
    }));
    await expect(play(TASK, builtin, { parts })).rejects.toMatchObject({
      owner: "provider",
      message: expect.stringContaining("tools are not supported"),
    });
  });

  it("is graded when it runs out of tokens, or of time in the middle of a call", async () => {
    const touch = uses("shell", { command: "touch a1" });
    const endless = await provider(() => touch);
    const spent = await play(TASK, builtin, { parts: endless.parts, limits: { tokens: 200 } });
    expect(spent).toMatchObject({ endReason: "tokens", metrics: { testPassRate: 0.5 } });
    const slow = await provider(() => new Promise(() => {}));
    const late = await play(TASK, builtin, { parts: slow.parts, limits: { time: "1s" } });
    expect(late).toMatchObject({ endReason: "time", metrics: { testPassRate: 0 } });
  });
});
