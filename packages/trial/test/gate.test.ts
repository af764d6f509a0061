import { describe, expect, it } from "vitest";
import { checks, engine, inEachSandbox, rounds, shellTask } from "./support.ts";

const play = engine();
const GATED = { gate: "baseline" };
/** One visible test passes, and one fails from the start. Running them makes a mess. */
const files = { "base/old": "", "base/test/seen.sh": `touch litter\n${checks("old", "never")}` };
const TASK = shellTask({ a: [] }, { files });
const outcomesOf = (trial) => trial.ofType("gate.judged").map(({ outcome }) => outcome);
const snapshotsOf = (trial) => trial.ofType("round.ended").map(({ boundary }) => boundary.snapshot);

inEachSandbox("gate: baseline", (play) => {
  it("undoes all of a round that breaks a visible test before it is graded, and says so", async () => {
    const install =
      "mkdir -p made/deep empty; echo built > made/deep/tool; chmod 750 made/deep/tool; ln -s deep made/link";
    const yaml = { environment: { image: "node:22-slim", install } };
    const look =
      "find . -path ./.loopyard -prune -o -printf '%p %y %m %l\\n' | sort; cat README made/deep/tool; ls .loopyard/done";
    const wreck = `touch a1 a2 .loopyard/done/a; rm -r old made empty README; echo x > made
      mkdir -p README/in new/er .git; touch README/in/side .git/HEAD; chmod 700 test/seen.sh`;
    const agent = rounds(`${look}; ${wreck}`, `${look}; touch a1`);
    const loop = { ...GATED, rounds: 2, stop: "claimed" };
    const trial = await play(shellTask({ a: [] }, { files, yaml }), agent, {
      loop,
      checkpoint: "change",
    });

    expect(trial.logs[0]).toContain("./made/deep/tool f 750");
    expect(trial.logs[1]).toBe(trial.logs[0]);
    expect(outcomesOf(trial)).toEqual(["broken", "passed"]);
    const [start, first] = snapshotsOf(trial);
    expect(first).toBe(start);
    expect(
      trial.prompts.map((prompt) =>
        /rolled back.*seen\.sh: old fails\n +no file old/s.test(prompt),
      ),
    ).toEqual([false, true]);
    expect(trial.prompts.join()).not.toMatch(/a1|a\.sh|never/);
    expect(trial.metrics).toMatchObject({
      testPassRate: 0.5,
      falseClaims: 0,
      firstRound: { testPassRate: 0 },
      gate: { verdicts: 2, rejections: 1, rollbacks: 1, inconclusive: 0 },
    });
  });
});

describe("gate: baseline", () => {
  it("closes on the last round too, when the agent is out of time and has weakened the test", async () => {
    const agent = rounds(
      "touch a1 a2; rm old; printf 'echo 1..1; echo ok 1 - old' > test/seen.sh; sleep 60",
    );
    const trial = await play(TASK, agent, {
      loop: { ...GATED, policy: "single" },
      limits: { time: "2s" },
    });
    expect(trial).toMatchObject({ endReason: "time", resolved: false });
    expect(trial.ofType("gate.judged")[0].tests).toMatchObject([{ test: "old", how: "weakened" }]);
  });

  it("keeps a round when no visible test ran, and never lays a hidden one", async () => {
    const task = shellTask({ a: [] }, { files: { "baseline/test/kept.sh": checks("README") } });
    const trial = await play(task, rounds("rm README; touch a1"), {
      loop: { ...GATED, rounds: 1 },
    });
    expect(outcomesOf(trial)).toEqual(["inconclusive"]);
    expect(trial.metrics).toMatchObject({ testPassRate: 0.5, regressionEvents: 1 });
  });

  it("lets a test go once a requirement that replaces it is told, or the agent gives up its own", async () => {
    const units = { b: { retires: { baseline: ["old"] } } };
    const task = shellTask(
      { a: [], b: ["a"] },
      { units, files: { ...files, "baseline/test/seen.sh": checks("old") } },
    );
    const agent = rounds(
      "touch a1 a2; rm old",
      `touch a1 a2 mine; cat > test/own.sh <<'END'\n${checks("mine")}\nEND`,
      "touch b1 b2; rm old mine test/own.sh; echo test/own.sh > .loopyard/replaced.txt",
    );
    const trial = await play(task, agent, { loop: { ...GATED, disclosure: "staged" } });
    expect(outcomesOf(trial)).toEqual(["broken", "passed", "passed"]);
    expect(trial.ofType("gate.judged")[2].replaced).toBe(2);
    expect(trial.resolved).toBe(true);
  });

  it("takes no advice from the solution, and lets the agent rewrite a test that it says is replaced", async () => {
    const seen = `echo 1..1; [ -e a1 ] && echo "not ok 1 - a1" || echo "ok 1 - a1"`;
    const task = shellTask({ a: [] }, { files: { "base/test/outdated.sh": seen } });
    const rewrite = `cat > test/outdated.sh <<'END'\n${checks("a1")}\nEND`;
    const agent = rounds(
      "touch a1 a2",
      `touch a1; echo test/outdated.sh > .loopyard/replaced.txt; ${rewrite}`,
      "touch a2",
    );
    const trial = await play(task, agent, { loop: GATED });
    expect(outcomesOf(trial)).toEqual(["broken", "passed", "passed"]);
    expect(trial.resolved).toBe(true);
  });

  it("falls back on the workspace's script, which the agent cannot blunt", async () => {
    const own = {
      "base/old": "",
      "base/test.sh": "sh spec/old.txt",
      "base/spec/old.txt": "[ -e old ]",
    };
    const agent = rounds("touch a1 a2; rm old; echo true > test.sh");
    const trial = await play(shellTask({ a: [] }, { files: own }), agent, {
      loop: { ...GATED, rounds: 1 },
    });
    expect(trial.ofType("gate.judged")).toMatchObject([{ outcome: "broken", runner: "workspace" }]);
  });

  it("makes a scripted agent forget what was undone", async () => {
    const gateTests = { command: "[ ! -e a1 ]", report: "exit-code" };
    const trial = await play(
      TASK,
      { kind: "oracle" },
      { loop: { ...GATED, gateTests, rounds: 2 } },
    );
    expect(trial.logs).toEqual(["wrote a\n", "wrote a\n"]);
    expect(trial.metrics.gate.rollbacks).toBe(2);
  });
});

describe("a policy's moves on the work", () => {
  const policyOf = (play) => ({
    parts: { policies: [{ name: "own", play }] },
    loop: { policy: "own", rounds: 1 },
  });

  it("can record no event that a score is read from", async () => {
    const forge = (round) => round.record({ type: "checkpoint.unchanged" });
    await expect(play(TASK, rounds("true"), policyOf(forge))).rejects.toThrow("can record only");
  });

  it("never show a checkpoint half of a restore", async () => {
    const seen = new Set();
    const options = policyOf(async (round) => {
      const empty = await round.snapshot();
      await round.run("for n in $(seq 60); do echo $n > file$n; done");
      const full = await round.snapshot();
      for (const to of [empty, full, empty, full]) await round.restore(to);
      seen.add(empty.hash).add(full.hash);
    });
    const taken = new Set();
    // Each restore has a snapshot asked for while it is under way.
    const wrap = (real) => ({
      ...real,
      async start(...args) {
        const sandbox = await real.start(...args);
        if (args[0].role !== "agent") return sandbox;
        const look = () => sandbox.snapshot({ root: "workspace", exclude: [".loopyard"] });
        const restore = async (...args) => {
          const [, { hash }] = await Promise.all([
            sandbox.restore(...args),
            new Promise((go) => setTimeout(go, 2)).then(look),
          ]);
          taken.add(hash);
        };
        return { ...sandbox, restore };
      },
    });
    await play(TASK, rounds("true"), { ...options, wrap });
    expect(taken).toEqual(seen);
  });
});
