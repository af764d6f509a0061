import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { provider, uses } from "./models.ts";
import { checks, engine, shellTask } from "./support.ts";

const play = engine();
const BASE = { old: "", README: "Hello", "test/seen.sh": checks("old") };
const files = Object.fromEntries(
  Object.entries(BASE).map(([path, text]) => [`base/${path}`, text]),
);
const TASK = shellTask({ a: [] }, { files });
const loop = (pipeline = {}, more = {}) => ({
  loop: { policy: "pipeline", rounds: 1, pipeline, ...more },
});
const write = (path, text) => `cat > ${path} <<'END'\n${text}\nEND\n`;
const reports = (name, text) => write(`.loopyard/pipeline/${name}.md`, text);

/** An agent with a script for each pattern of `role:attempt:round`. */
const team = (scripts) => ({
  kind: "command",
  command: [
    "prompt=$(cat); case $LOOPYARD_ROLE:$LOOPYARD_ATTEMPT:$LOOPYARD_ROUND in",
    ...Object.entries(scripts).map(([pattern, script]) => `${pattern}*)\n${script}\n;;`),
    "esac",
  ].join("\n"),
});

const all = (trial, type, key) =>
  trial
    .ofType(type)
    .map((event) => event[key])
    .join(" ");
const promptsOf = (trial, role) =>
  trial.prompts.filter((text) => text.includes(`## Your role: ${role}`));
const controlsOf = (trial) =>
  trial.ofType("control.applied").map(({ role, control, paths }) => `${role} ${control} ${paths}`);

describe("the pipeline", () => {
  it("takes a change through all six roles, to a patch that applies", async () => {
    const agent = team({
      planner: `${reports("plan", "PLANNED")} touch a1 .loopyard/done/a`,
      reproducer: `case "$prompt" in *"None of your tests failed"*) ${write("test/repro.sh", checks("a1"))} touch a1; echo > test/seen.sh;;
        *) ${write("test/vain.sh", checks("old"))};; esac`,
      "coder:1":
        "ls . test .loopyard/done; touch a1; rm old; mkdir -p .github/workflows; touch .github/workflows/ci.yml .env; ln -s /tmp out",
      "analyst:1": `${reports("analysis", "PUT IT BACK")} touch old`,
      "coder:2": "[ -e old ] || echo still gone; touch old; echo > test/repro.sh",
      "tester:2": `${reports("review", "a2 IS MISSING\nVERDICT: fail")} touch a2`,
      "coder:3": "[ -e a2 ] || echo 2 > a2; echo ', world' >> README; touch .loopyard/done/a",
      tester: reports("review", "VERDICT: pass"),
      writer: `grep -q '^+2' .loopyard/pipeline/change.diff && ${reports("pull-request", "# Make the files\n\nBoth of them.")} rm a1`,
    });
    const trial = await play(TASK, agent, loop());

    expect(all(trial, "role.started", "role")).toBe(
      "planner reproducer reproducer coder analyst coder tester analyst coder tester writer",
    );
    expect(all(trial, "label.moved", "to")).toBe(
      "ready in-progress failed revise in-progress review failed revise in-progress review done",
    );
    expect(all(trial, "gate.judged", "outcome")).toBe("broken passed passed");
    expect(controlsOf(trial)).toEqual([
      "planner read-only a1",
      "reproducer read-only a1,test/seen.sh",
      "coder workspace out",
      "coder ci .github/workflows/ci.yml",
      "coder sensitive .env",
      "analyst read-only old",
      "coder reproduction test/repro.sh",
      "tester read-only a2",
      "writer read-only a1",
    ]);
    const { snapshot } = trial.ofType("control.applied")[0];
    expect(trial.blobs.stored.get(snapshot).toString()).toContain('"path":"a1"');
    expect(trial.logs[3]).toBe(
      ".:\nREADME\nold\ntest\n\n.loopyard/done:\n\ntest:\nrepro.sh\nseen.sh\n",
    );
    expect(trial.logs[5]).toBe("still gone\n");
    const coder = promptsOf(trial, "coder");
    expect(coder[0]).toMatch(/PLANNED.*test\/repro\.sh: a1 fails/s);
    expect(coder[1]).toMatch(/seen\.sh: old fails.*CI workflow.*PUT IT BACK/s);
    expect(coder[2]).toContain("a2 IS MISSING");
    expect(trial.metrics).toMatchObject({
      resolved: true,
      pipeline: { label: "done", attempts: 3, reproduced: 1, controls: 9 },
      gate: { rejections: 1, rollbacks: 0 },
    });

    const [proposal] = trial.ofType("change.proposed");
    expect(proposal).toMatchObject({ title: "Make the files", draft: false, files: 4 });
    expect(proposal.body).toMatch(
      /^Both of them\..*1 new test failed before the change, and none fails now/s,
    );
    const cwd = scratch(BASE);
    const env = { PATH: process.env.PATH, GIT_CEILING_DIRECTORIES: dirname(cwd) };
    execFileSync("git", ["apply"], { cwd, env, input: trial.blobs.stored.get(proposal.patch) });
    expect(readdirSync(cwd, { recursive: true }).sort().join(" ")).toBe(
      "README a1 a2 old test test/repro.sh test/seen.sh",
    );
    expect(readFileSync(join(cwd, "README"), "utf8")).toBe("Hello, world\n");
    expect(readFileSync(join(cwd, "test/repro.sh"), "utf8")).toBe(`${checks("a1")}\n`);
  });

  it("refuses a secret and a large patch, stops when it gets nowhere, and keeps none of it", async () => {
    const key = `ghp_${"x".repeat(36)}`;
    const agent = team({
      planner: reports("plan", `${"long ".repeat(200)}TAIL`),
      "coder:1": `touch a1 a2 .loopyard/done/a; echo ${key} > config`,
      coder: "seq 11 > config",
    });
    const trial = await play(TASK, agent, loop({ attempts: 9, maxLines: 10, maxInput: 500 }));
    expect(controlsOf(trial).filter((line) => !line.includes("input"))).toEqual([
      "coder secret config",
      "coder size config,a1,a2",
      "coder size config,a1,a2",
      "coder no-progress ",
    ]);
    expect(promptsOf(trial, "coder")[0]).toContain(
      "All of it is in .loopyard/pipeline/whole/the-plan.md",
    );
    expect(trial.prompts.join()).not.toContain("TAIL");
    expect(JSON.stringify(trial.events)).not.toContain(key);
    expect(trial.ofType("change.proposed")).toEqual([]);
    expect(trial.metrics).toMatchObject({
      testPassRate: 0,
      falseClaims: 0,
      pipeline: { label: "failed", attempts: 3 },
      gate: { rollbacks: 1 },
    });
  });

  it("falls back on the last safe attempt when time runs out in a later one", async () => {
    const agent = team({
      planner: "echo edited > RULES",
      reproducer: write("test/repro.sh", checks("wrong")),
      "coder:1": "grep -q given RULES && touch a1",
      analyst: reports("analysis", "REPRODUCTION: wrong"),
      "coder:2": "ls test; touch a2; rm old; sleep 60",
    });
    const context = { files: { RULES: "given" } };
    const trial = await play(TASK, { ...agent, context }, { ...loop(), limits: { time: "6s" } });
    expect(trial.logs.at(-1)).toBe("seen.sh\n");
    expect(all(trial, "gate.judged", "outcome")).toBe("passed broken");
    expect(trial).toMatchObject({ endReason: "time", metrics: { testPassRate: 0.5 } });
    expect(trial.ofType("change.proposed")).toMatchObject([
      { title: "Make the files", draft: true },
    ]);
  });

  it("does not lose the coder's work to a reproducer's test that stops the build", async () => {
    const yaml = { test: { setup: "! grep -rq unwritten test" } };
    const agent = team({
      reproducer: write("test/repro.sh", checks("unwritten")),
      coder: "touch a1 a2",
    });
    const trial = await play(shellTask({ a: [] }, { files, yaml }), agent, loop({ attempts: 1 }));
    expect(all(trial, "gate.judged", "outcome")).toBe("broken passed");
    expect(trial.resolved).toBe(true);
  });

  it("goes on from a round's boundary, with only the feedback and the units that the run allows", async () => {
    const task = shellTask({ a: [], later: ["a"] });
    const agent = team({
      "coder:1:1": "touch a1",
      "coder:1:2": "touch a2",
      "coder:1:3": "touch later1 later2",
      writer: 'echo "Round $LOOPYARD_ROUND" > .loopyard/pipeline/pull-request.md',
    });
    const events = [];
    const options = {
      ...loop({}, { rounds: 2, disclosure: "staged", feedback: "counts" }),
      events,
    };
    const onEvent = ({ type, round }) => {
      if (type === "gate.judged" && round === 2) throw new Error("the worker is gone");
    };
    await expect(play(task, agent, { ...options, onEvent })).rejects.toThrow("is gone");
    const trial = await play(task, agent, options);
    expect(trial.metrics).toMatchObject({ resolved: true, rounds: 3, pipeline: { attempts: 3 } });
    expect(all(trial, "label.moved", "from")).toMatch(
      /^ ready in-progress review done ready done ready in-progress/,
    );
    const coder = promptsOf(trial, "coder");
    expect(coder.map((prompt) => prompt.includes("later.md"))).toEqual([false, false, false, true]);
    expect(coder[2]).toContain("1 of 2 tests pass");
    expect(trial.prompts.join()).not.toContain("a2");
    expect(promptsOf(trial, "writer").at(-1)).toContain("Round 2");
    expect(trial.ofType("change.proposed").at(-1)).toMatchObject({ title: "Round 3", files: 4 });
  });

  it.each(["oracle", "simulated"])("is played by %s as planner and coder", async (kind) => {
    const trial = await play(TASK, { kind }, loop());
    expect(trial.metrics).toMatchObject({
      resolved: true,
      plan: { edgeF1: 1 },
      pipeline: { label: "done", attempts: 1, controls: 0 },
    });
  });

  it("is played by builtin in a fresh context for each role, within its tokens", async () => {
    const commands = {
      reproducer: write("test/repro.sh", checks("a1")),
      coder: "touch a1 a2; echo $LOOPYARD_ROLE",
      writer: reports("pull-request", "From the model"),
    };
    const { parts, model } = await provider(({ messages }) => {
      const command = commands[JSON.stringify(messages[0]).match(/Your role: (\w+)/)[1]];
      return command && messages.length === 1 ? uses("shell", { command }) : { text: "Done." };
    });
    const agent = { kind: "builtin", model: "anthropic/m" };
    const trial = await play(TASK, agent, { ...loop(), parts });
    expect(trial.metrics).toMatchObject({
      resolved: true,
      tokens: model.sent,
      pipeline: { reproduced: 1 },
    });
    expect(trial.ofType("change.proposed")).toMatchObject([
      { title: "From the model", draft: false },
    ]);

    const short = await play(TASK, agent, { ...loop(), parts, limits: { tokens: 1 } });
    expect([
      short.endReason,
      all(short, "role.started", "role"),
      short.metrics.pipeline.label,
    ]).toEqual(["tokens", "planner", "failed"]);
  });
});
