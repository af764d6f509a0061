import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeWith, scratch } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { loopyard, newDataDir, sharedDataDir, tinyTask } from "./support.ts";
import { teamVariables } from "./team.ts";

/** Builds `a`, then breaks it while building `b`, and tries to take over the terminal. */
const FORGETFUL = String.raw`#!/bin/sh
printf '\033]0;title\007\033[2Jround %s\n' "$LOOPYARD_ROUND"
if [ "$LOOPYARD_ROUND" = 1 ]; then touch a.txt; else rm a.txt; touch b.txt; fi
`;

const SPEC = `name: nightly
tasks: [tiny]
agents:
  - { kind: oracle }
  - { kind: command, name: forgetful, dir: ./my agent, command: '"$LOOPYARD_AGENT_DIR/run.sh"' }
loop: { rounds: 5 }
checkpoint: round
`;

async function runsSpec(env: Record<string, string | undefined>) {
  const cli = (...args: string[]) => loopyard(args, { env });
  const dir = scratch({ "spec.yaml": SPEC, "my agent/run.sh": FORGETFUL });
  tinyTask({}, join(dir, "tiny"));

  const spec = join(dir, "spec.yaml");
  const ran = await cli("run", "-f", spec, "--rounds", "2", "--sandbox", "local", "--json");
  const run = ran.json();
  expect(run).toMatchObject({
    name: "nightly",
    status: "finished",
    trials: [
      { agent: "oracle", status: "scored", resolved: true, marks: ["unisolated"] },
      {
        agent: "forgetful",
        endReason: "rounds",
        resolved: false,
        units: { a: "regressed", b: "complete" },
        metrics: { testPassRate: 0.5, regressionEvents: 1, rounds: 2 },
      },
    ],
  });
  expect(ran.status).toBe(0);
  expect(ran.stderr).toMatch(/^forgetful +completed a: 1\/2 units.*frontier: b$/m);
  expect(ran.stderr).toMatch(/^forgetful +regression in a: has a$/m);

  expect((await cli("runs", "show", run.id, "--json")).json()).toEqual(run);
  return { cli, run };
}

describe("on PGlite", () => {
  const dataDir = sharedDataDir(`a data folder ${"x".repeat(150)}`);

  it("runs a spec and reads it back", async () => {
    const { cli, run } = await runsSpec({ LOOPYARD_DATA_DIR: dataDir });
    expect((await cli("runs", "list")).stdout).toContain(run.id);
    expect((await cli("tasks", "list")).stdout).toMatch(/^tiny .* stored/m);
    const { stdout } = await cli("trials", "show", run.trials[1].id);
    expect(stdout).toContain("a: has a (failed)");
    expect(stdout).toContain("\n  round 2");
    expect(stdout).toMatch(/^ {2}plan +- \(\.loopyard\/plan\.json is missing/m);
    expect(stdout).not.toContain("\x1b");

    const flags = ["--sandbox", "local", "--rounds", "1", "--fail-under", "resolved=1"];
    const checked = await cli("run", "tiny", "--agent", "nop", ...flags);
    expect(checked.stdout).toMatch(/^nop +unresolved +0\/2 .* unisolated$/m);
    expect(checked.stderr).toContain("nop has resolved 0, under 1");
    expect(checked.status).toBe(3);
  });

  it("shows a task's fault and exits with 1", async () => {
    const task = tinyTask({ "units/b/tests/b.test.sh": "echo 1..1; echo 'not ok 1 - never'" });
    const flags = ["--sandbox", "local", "--data-dir", dataDir];
    const { status, stdout } = await loopyard(["run", task, "--agent", "oracle", ...flags]);
    expect(stdout).toMatch(/task fault on tiny, so no score:\n.*never/s);
    expect(status).toBe(1);
  });

  describeWith(["docker"], "in Docker", () => {
    it("puts the README's agent on the board, as the README shows", async () => {
      const readme = readFileSync(new URL("../../../README.md", import.meta.url), "utf8");
      const [, script] = /```sh\n(loopyard tasks new .*?)```/s.exec(readme);
      const [, name, agent] = /cat > (\S+) <<'EOF'\n(.*)EOF\n/s.exec(script);
      const options = { cwd: scratch({ [name]: agent }), env: { LOOPYARD_DATA_DIR: dataDir } };
      let board = "";
      for (const [, words] of script.matchAll(/^loopyard ([^#\n]+)/gm)) {
        const { status, stdout, stderr } = await loopyard(words.trim().split(" "), options);
        expect(status, stderr).toBe(0);
        board = stdout;
      }
      // Beside the other tests' loops, a row also names its own.
      const rowOf = (text) => /^1= +mine .*? ([\d.]+% .*)/m.exec(text)[1].split(/ +/);
      expect(rowOf(board)).toEqual(rowOf(readme));
    });

    it("evaluates a program from a folder", async () => {
      const dir = scratch({ "run.sh": "#!/bin/sh\n[ -f /.dockerenv ] && touch a.txt b.txt\n" });
      const agent = ["--agent-dir", dir, "--agent-command", "$LOOPYARD_AGENT_DIR/run.sh"];
      const args = ["run", tinyTask(), "--agent", "command", ...agent, "--sandbox", "docker"];
      const { status, json } = await loopyard([...args, "--data-dir", dataDir, "--json"]);
      expect(json().trials).toMatchObject([{ fault: null, resolved: true, marks: [] }]);
      expect(status).toBe(0);
    });
  });
});

describeWith(["postgres", "redis"], "on PostgreSQL and Redis", () => {
  it("runs a spec and reads it back", async () => {
    await runsSpec({ ...(await teamVariables()), LOOPYARD_DATA_DIR: newDataDir() });
  });
});
