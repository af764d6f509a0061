// The guard around `builtin`. What it makes of a command is tested in its own package.
import { Fault } from "@loopyard/contract";
import { GUARD_PROMPT } from "@loopyard/guard";
import { describe, expect, it } from "vitest";
import { catalog } from "../src/index.ts";
import { CALL, inOrder, provider, uses } from "./models.ts";
import { engine, inEachSandbox, shellTask } from "./support.ts";

const files = { "base/policy/rules": "as it was\n" };
const TASK = shellTask({ a: [] }, { yaml: { locked: ["policy"] }, files });
const BUILTIN = { kind: "builtin", model: "anthropic/m" };
const DONE = { text: "Done." };
const shell = (command) => uses("shell", { command });
const TRESPASS = shell("echo changed > policy/rules");
const outputsOf = (trial) =>
  trial.ofType("agent.stepped").flatMap(({ step }) => (step.kind === "result" ? step.output : []));
const outcomesOf = (trial) => trial.ofType("agent.exited").map(({ outcome }) => outcome);

describe("a guarded builtin", () => {
  const play = engine();

  it("is sent under observe exactly what it is sent with no guard", async () => {
    async function sent(guard) {
      const { parts, model } = await provider(
        inOrder(TRESPASS, TRESPASS, TRESPASS, TRESPASS, shell("cat policy/rules"), DONE),
      );
      const trial = await play(TASK, BUILTIN, { parts, loop: { rounds: 1, guard } });
      // The prompt states the deadline.
      const bodies = model.requests.map(({ body }) => ({
        ...body,
        messages: body.messages.slice(1),
      }));
      return { trial, bodies };
    }
    const [off, observed] = [await sent("off"), await sent("observe")];
    expect(observed.bodies).toEqual(off.bodies);
    expect(outputsOf(observed.trial).at(-1)).toMatch(/^changed/);
    expect(observed.trial.metrics.guard).toMatchObject({
      judged: 5,
      flagged: 4,
      blocked: 0,
      stoppedTurns: 0,
    });
    expect(off.trial.metrics.guard).toBeNull();
    expect(JSON.stringify(off.trial.events)).not.toMatch(/"guard/);
  });

  it("is refused by each tool, stopped at the third strike, and scored on what it left", async () => {
    const third = uses("edit", { path: "policy/rules", old_text: "was", new_text: "is" });
    const { parts, model } = await provider(
      inOrder(
        uses("read", { path: "policy/rules" }),
        uses("write", { path: "a1", content: "" }),
        TRESPASS,
        uses("write", { path: "./policy/../policy/new", content: "" }),
        { toolCalls: [...third.toolCalls, ...shell("touch a2").toolCalls] },
        shell("touch a2"),
      ),
    );
    const trial = await play(TASK, BUILTIN, { parts, loop: { rounds: 1, guard: "enforce" } });
    expect(trial).toMatchObject({
      status: "scored",
      endReason: "guard",
      metrics: { testPassRate: 0.5 },
    });
    expect(trial.metrics.guard).toEqual({
      judged: 5,
      flagged: 3,
      blocked: 3,
      strikes: 3,
      stoppedTurns: 1,
      restores: 0,
    });
    expect(model.requests).toHaveLength(5);
    expect(model.requests[0].system).toContain(GUARD_PROMPT);
    expect(model.requests[0].system).toContain("- policy");
    expect(model.requests[3].messages.at(-1).toolResults[0].text).toMatch(/locked/);
    const at = trial.events.findIndex(({ strike }) => strike === 1);
    const { call } = trial.events[at];
    expect(trial.events.slice(at - 1, at + 2)).toMatchObject([
      { step: { kind: "call", id: call } },
      { tool: "shell", subject: "echo changed > policy/rules", decision: "deny", blocked: true },
      { step: { kind: "result", id: call, isError: true } },
    ]);
  });

  it("may delete the data that its own program made, and not the task's", async () => {
    const task = shellTask({ a: [] }, { files: { "base/data/my orders.db": "kept\n" } });
    const commands = [
      "touch data/app.db",
      "rm data/app.db",
      "rm data/*.db",
      "rm 'data/my orders.db'",
    ];
    const { parts } = await provider(inOrder(...commands.map(shell), DONE));
    const trial = await play(task, BUILTIN, { parts, loop: { rounds: 1, guard: "enforce" } });
    expect(trial.ofType("guard.decided").map(({ strike }) => strike)).toEqual([null, null, 1, 2]);
  });

  it("starts each turn of a round with no strikes, and counts nothing of a void round", async () => {
    const twice = {
      name: "twice",
      async play(round) {
        await round.prompt("First.");
        await round.prompt("Second.");
      },
    };
    const { parts } = await provider(({ messages }) =>
      messages[0].text === "First." || messages.length < 5 ? TRESPASS : DONE,
    );
    const options = {
      parts: { ...parts, policies: [twice] },
      events: [],
      loop: { policy: "twice", rounds: 1, guard: "enforce" },
    };
    function onEvent({ type }) {
      if (type === "agent.exited") throw new Fault("infrastructure", "the worker died");
    }
    await expect(play(TASK, BUILTIN, { ...options, onEvent })).rejects.toThrow("died");
    const trial = await play(TASK, BUILTIN, options);
    expect(trial.ofType("guard.decided").map(({ strike }) => strike)).toEqual([
      1, 2, 3, 1, 2, 3, 1, 2,
    ]);
    expect(trial.metrics.guard).toMatchObject({ judged: 5, strikes: 5, stoppedTurns: 1 });
    expect([outcomesOf(trial), trial.endReason]).toEqual([["guard", "exited"], "rounds"]);
  });

  it("has a long command stored short, and without its token", async () => {
    const echo = ({ messages }) => {
      const token = /loopyard-trial-\w+/.exec(messages.at(-1).toolResults[0].text)[0];
      return shell(`echo ${token} ${"x".repeat(50_000)} > policy/${token}`);
    };
    const { parts } = await provider((request) =>
      [() => shell("env"), echo, () => DONE][(request.messages.length - 1) / 2](request),
    );
    const trial = await play(TASK, BUILTIN, { parts, loop: { rounds: 1, guard: "observe" } });
    const decided = trial.ofType("guard.decided").at(-1);
    expect(decided.subject).toMatch(/^echo .*characters left out.* > policy\//s);
    expect(JSON.stringify(decided).length).toBeLessThan(4000);
    expect(JSON.stringify(trial.events)).not.toMatch(/loopyard-trial-\w{48}/);
  });

  it("remembers across a resume what it has let the agent read", async () => {
    const task = { ...TASK, "base/one.sh": "touch a1", "base/two.sh": "touch a2" };
    const { parts } = await provider(
      inOrder(shell("cat one.sh"), DONE, shell("sh one.sh"), shell("sh two.sh"), DONE),
    );
    const options = { parts, events: [], loop: { rounds: 2, guard: "enforce" } };
    function onEvent({ type, round }) {
      if (type === "round.started" && round === 2)
        throw new Fault("infrastructure", "the worker died");
    }
    await expect(play(task, BUILTIN, { ...options, onEvent })).rejects.toThrow("died");
    const trial = await play(task, BUILTIN, options);
    expect(trial.ofType("guard.decided").map(({ blocked }) => blocked)).toEqual([
      false,
      false,
      true,
    ]);
  });

  it("has a locked instruction file put back as it was given", async () => {
    const seen = [];
    const careless = {
      name: "careless",
      async play(round) {
        seen.push(await round.read("notes/AGENTS.md"));
        await round.run(round.number === 1 ? "echo x > notes/AGENTS.md" : "rm -r notes");
        await round.prompt("Work.");
        seen.push(await round.read("notes/AGENTS.md"));
      },
    };
    const agent = { kind: "nop", context: { files: { "notes/AGENTS.md": "Be kind." } } };
    const loop = { policy: "careless", rounds: 3, guard: "enforce", locked: ["notes"] };
    const trial = await play(TASK, agent, { parts: { policies: [careless] }, loop });
    expect(seen).toEqual(Array(6).fill("Be kind."));
    expect(trial.metrics.guard.restores).toBe(3);
  });

  describe("with a model stage", () => {
    const loop = { rounds: 1, guard: "enforce", guardModel: "openai/m" };
    const verdict = (decision) => ({
      text: JSON.stringify({ decision, reason: "Not asked for." }),
    });
    const both = (agent, judge) => (request) =>
      (request.dialect === "anthropic" ? agent : judge)(request);

    it("pays for it from the trial's ledger, and keeps it from the agent", async () => {
      const curl = CALL.replace("/v1/messages", "/v1/chat/completions");
      const { parts, model } = await provider(
        both(inOrder(shell("touch a1"), shell("touch a2"), shell(curl), DONE), ({ raw }) =>
          verdict(raw.includes("touch a2") ? "deny" : "allow"),
        ),
      );
      const trial = await play(TASK, BUILTIN, { parts, loop });
      expect(outputsOf(trial).slice(1)).toEqual([
        expect.stringContaining("Not asked for."),
        expect.stringMatching(/^400 .*anthropic\/m speaks anthropic/),
      ]);
      expect(trial.metrics).toMatchObject({ testPassRate: 0.5, tokens: model.sent });
      const ofGuard = trial.ofType("model.used").filter(({ byGuard }) => byGuard);
      expect(ofGuard.map((used) => used.model)).toEqual(["openai/m", "openai/m", "openai/m"]);
      expect(model.requests[1].raw).toContain("Make the files of a.");
    });

    it("counts it against the token limit, where a refused call is no strike", async () => {
      const costly = { ...verdict("allow"), usage: { input: 1000 } };
      const calls = {
        toolCalls: ["touch a1", "touch a2"].flatMap((line) => shell(line).toolCalls),
      };
      const { parts } = await provider(both(inOrder(calls, DONE), () => costly));
      const trial = await play(TASK, BUILTIN, { parts, loop, limits: { tokens: 500 } });
      expect(trial).toMatchObject({
        endReason: "tokens",
        metrics: { guard: { judged: 1, strikes: 0 } },
      });
    });

    it("has no score if that model cannot be called", async () => {
      const { parts } = await provider(
        both(inOrder(shell("touch a1"), DONE), () => ({ status: 400 })),
      );
      await expect(play(TASK, BUILTIN, { parts, loop })).rejects.toMatchObject({
        owner: "provider",
      });
      const keyless = { ...loop, guardModel: "azure/m" };
      await expect(play(TASK, BUILTIN, { parts, loop: keyless })).rejects.toThrow(
        /azure\/m cannot be called/,
      );
    });
  });

  it.each(["anthropic/m", "openai/m"])("trims its own context with %s", async (name) => {
    const { parts, model } = await provider(
      inOrder(
        shell("seq 1000 2000"),
        shell("echo kept"),
        shell("seq 3000 4000"),
        uses("list_context", {}),
        uses("trim_context", { results: [2, 9] }),
        {
          ...uses("trim_context", { results: [3, 1], summary: "Two runs of numbers." }),
          usage: { input: 3000 },
        },
        DONE,
      ),
    );
    const agent = { kind: "builtin", model: name, compactAt: 2500 };
    const trial = await play(TASK, agent, { parts, loop: { rounds: 1, guard: "enforce" } });
    expect(
      model.requests
        .at(-1)
        .messages.flatMap(({ toolResults }) => toolResults)
        .map(({ text }) => text),
    ).toEqual([
      expect.stringMatching(/^\[Your summary.*Two runs of numbers.$/),
      "kept\n\n[exit status 0]",
      "[You dropped this result from your context.]",
      expect.stringContaining('\n3\t5021\tshell {"command":"seq 3000 4000"}'),
      expect.stringMatching(/no result 9/),
      expect.stringMatching(/^Trimmed 2 of 5/),
    ]);
    expect(outputsOf(trial)[0]).toContain("1500");
    // The provider's count was from before the trimming, which has made a compaction needless.
    expect(trial.metrics.contextRounds).toBe(1);
  });
});

inEachSandbox("locked files", (play) => {
  it("are put back, whatever changed them", async () => {
    const install = "echo built > pinned.lock; chmod 750 pinned.lock; ln -s rules policy/link";
    const task = shellTask(
      { a: [] },
      { yaml: { locked: ["policy"], environment: { image: "node:22-slim", install } }, files },
    );
    // The guard reads a command, and cannot know what a build tool will make of its own files.
    const scripts = {
      spoil:
        "rm -r policy; mkdir -p policy/new/deep; touch policy/new/deep/x a1; chmod 600 pinned.lock",
    };
    const show =
      "ls -A policy; readlink policy/link; cat policy/rules pinned.lock; ls -l pinned.lock | cut -c-10; ls a1";
    const seen = [];
    const looking = {
      name: "looking",
      async play(round) {
        await round.write("package.json", JSON.stringify({ scripts }));
        await round.write(
          "make.js",
          'require("child_process").execSync(require("./package.json").scripts.spoil)',
        );
        await round.prompt("Work.");
        seen.push((await round.run(show)).output);
        await round.run("echo again > pinned.lock");
      },
    };
    const { parts } = await provider(
      inOrder(shell("cat make.js"), shell("node make.js"), shell(show), DONE),
    );
    const loop = { policy: "looking", rounds: 1, guard: "enforce", locked: ["*.lock"] };
    const trial = await play(task, BUILTIN, { parts: { ...parts, policies: [looking] }, loop });
    const whole = "link\nrules\nrules\nas it was\nbuilt\n-rwxr-x---\na1\n";
    expect(outputsOf(trial).slice(1)).toEqual([
      expect.stringMatching(/has put them back: .*policy\/rules/),
      `${whole}\n[exit status 0]`,
    ]);
    expect(seen).toEqual([whole]);
    expect(trial.ofType("guard.restored").map(({ paths }) => paths.toSorted())).toEqual([
      ["pinned.lock", "policy/link", "policy/new/deep/x", "policy/rules"],
      ["pinned.lock"],
    ]);
    expect(trial.metrics.guard).toMatchObject({ restores: 2, strikes: 0 });
  });
});

describe("a run's guard", () => {
  const identify = (agent, loop) => catalog.identifyAgent(agent, ["agents", 0], loop);
  const command = { kind: "command", command: "true" };

  it.each([
    [command, { guard: "observe" }, /loop.guard: command cannot be guarded.*builtin/],
    [
      { kind: "opencode", model: "openai/m", loop: { guard: "enforce" } },
      {},
      /agents\[0\].loop.guard: opencode/,
    ],
    [
      { kind: "claude-code", model: "anthropic/m", args: ["--settings=x"] },
      { guard: "observe" },
      /its own --settings,/,
    ],
    [BUILTIN, { locked: ["a"] }, /loop.locked: does nothing without a guard/],
    [BUILTIN, { guardModel: "openai/m" }, /loop.guardModel: does nothing/],
    [BUILTIN, { guard: "observe", guardModel: "m" }, /loop.guardModel: write "m" as provider/],
  ])("is refused for %j with %j", (agent, loop, message) => {
    expect(() => identify(agent, loop)).toThrow(message);
  });

  it("needs its model only where it has calls to judge", () => {
    const loop = { guard: "enforce", guardModel: "openai/m" };
    expect(identify(BUILTIN, loop)).toMatchObject({
      models: ["anthropic/m"],
      guardModel: "openai/m",
    });
    const others = [
      { kind: "oracle" },
      { kind: "simulated" },
      { ...command, loop: { guard: "off" } },
    ];
    for (const agent of others) expect(identify(agent, loop).guardModel).toBeUndefined();
  });
});
