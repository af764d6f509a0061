import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { expect, it, vi } from "vitest";
import { DIAMOND, inEachSandbox, rounds, shellTask } from "./support.ts";

const diamond = shellTask(DIAMOND);
const one = shellTask({ a: [] });
const once = { loop: { rounds: 1 } };

inEachSandbox("a command agent", (play, kind) => {
  it("gets its prompt and its variables, and none of the worker's", async () => {
    vi.stubEnv("WORKER_SECRET", "hunter2");
    const agent = { ...rounds("cmp - .loopyard/prompt.md && echo same; env"), env: { MINE: 5 } };
    const began = Date.now();
    const { logs, prompts } = await play(one, agent, once);
    expect(logs[0]).toMatch(/^same\n/);
    expect(logs[0]).toMatch(/^MINE=5$/m);
    expect(logs[0]).toMatch(/^LOOPYARD_ROUND=1$/m);
    expect(logs[0]).not.toContain("hunter2");
    // The variable is later by the time that it took to start the agent.
    const stated = Date.parse(prompts[0].match(/The deadline is (\S+Z)/)[1]);
    const given = Date.parse(logs[0].match(/^LOOPYARD_DEADLINE=(.+)$/m)[1]);
    expect(given - stated).toBeGreaterThanOrEqual(0);
    expect(given - stated).toBeLessThanOrEqual(Date.now() - began);
  });

  it("never meets a test, and cannot displace one", async () => {
    const forge = "mkdir test; echo 'echo 1..2; echo ok 1 - a1; echo ok 2 - a2' > test/a.sh";
    const agent = rounds(`find . "$HOME" -name '*.sh'; ${forge}`, "grep -rl 'no file' .");
    const trial = await play(one, agent, { loop: { rounds: 2 } });
    expect([trial.logs, trial.metrics.testPassRate]).toEqual([["", ""], 0]);
  });

  it("is graded on what it left when it fails, or deletes its workspace", async () => {
    const agent = rounds(
      "touch a1 a2; exit 7",
      'cd /; rm -rf "$OLDPWD"',
      "touch a1; ls .loopyard/*",
    );
    const trial = await play(diamond, agent);
    expect(trial.ofType("agent.exited")[0].exitCode).toBe(7);
    expect(trial.logs[2]).toContain("a.md");
    expect(trial.metrics).toMatchObject({ regressionEvents: 2, checkpoints: 4 });
  });

  it("is killed at its deadline though it ignores SIGTERM, and then graded", async () => {
    const agent = rounds("trap '' TERM INT HUP; touch a1; while :; do sleep 1; done");
    const trial = await play(one, agent, { limits: { time: "3s" } });
    expect(trial).toMatchObject({ endReason: "time", metrics: { testPassRate: 0.5, rounds: 1 } });
  });

  it("leaves no daemon to go on editing", async () => {
    const daemon = "setsid sh -c 'until [ -e go ]; do sleep 0.1; done; touch a1 a2' &";
    const trial = await play(one, rounds(daemon, "touch go; sleep 1"), { loop: { rounds: 2 } });
    expect(trial.metrics.testPassRate).toBe(0);
  });

  it("may print NUL bytes and a gigabyte", async () => {
    const agent = rounds("printf 'a\\0b'; head -c 1000000000 /dev/zero; echo end; touch a1 a2");
    const trial = await play(one, agent, once);
    expect(trial.resolved).toBe(true);
    expect(trial.ofType("agent.exited")[0].outputBytes).toBe(1_000_000_007);
    expect(trial.logs[0].length).toBeLessThan(5 * 2 ** 20);
    expect([trial.logs[0].slice(0, 3), trial.logs[0].slice(-4)]).toEqual(["a\0b", "end\n"]);
  });

  it("gains nothing by linking to a file outside its workspace", async () => {
    const outside = kind === "local" ? join(scratch(), "outside") : "/tmp/outside";
    if (kind === "local") writeFileSync(outside, "secret");
    const agent = rounds(`touch '${outside}'; ln -s '${outside}' a1; ln -s README a2`);
    expect((await play(one, agent, once)).metrics.testPassRate).toBe(0.5);
  });

  it("gets a checkpoint at each pause, which moves no score", async () => {
    // The agent's pauses end when their checkpoints are graded, however busy the machine is.
    const graded = [];
    const onEvent = (event) => event.kind === "change" && graded.push(event);
    const sandboxes = {};
    const wrap = (real) => ({
      ...real,
      async start(spec, signal) {
        const started = await real.start(spec, signal);
        sandboxes[spec.role] = started;
        return started;
      },
    });
    const wait = (n) => `until [ -e "$HOME/${n}" ]; do sleep 0.1; done`;
    const agent = rounds(`touch a1; ${wait(1)}; rm a1; touch x; ${wait(2)}; touch a1 a2`);
    const playing = play(one, agent, { checkpoint: "change", onEvent, wrap });
    for (const n of [1, 2]) {
      await vi.waitUntil(() => graded.length >= n, { timeout: 60_000 });
      await sandboxes.agent.put("home", [{ type: "dir", path: String(n) }]);
    }
    const { metrics } = await playing;
    expect(metrics).toMatchObject({ resolved: true, regressionEvents: 0, checkpoints: 2 });
    expect(metrics.allCheckpoints).toMatchObject({ regressionEvents: 1, checkpoints: 4 });
  });

  // Arithmetic, which no sandbox has a part in.
  if (kind !== "local") return;
  it("scores the worked example", async () => {
    const agent = rounds("touch a1 a2 b1 d1 d2", "rm a2; touch b2 c1 c2", "rm b1");
    const { units, metrics } = await play(diamond, agent);
    expect(units).toEqual({ a: "regressed", b: "regressed", c: "complete", d: "complete" });
    expect(metrics).toMatchObject({
      resolved: false,
      testPassRate: 0.75,
      depth: 0,
      regressionEvents: 2,
      regressionRate: 2 / 11,
      regressedCheckpoints: 2,
      checkpoints: 4,
    });
  });
});
