import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { loopyard, newDataDir, type Options, tinyTask, withoutDocker } from "./support.ts";

async function expectRefusal(args: string[], message: RegExp, options: Options = {}) {
  const dataDir = newDataDir();
  const env = { LOOPYARD_DATA_DIR: dataDir, ...options.env };
  const { status, stdout, stderr } = await loopyard(args, { ...options, env });
  expect({ status, stdout, stderr }).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(dataDir)).toBe(false);
}

describe("exits with 2 and stores nothing", () => {
  it.each([
    ["rnu", /unknown command 'rnu'[\s\S]*run/],
    ["run TASK --agent nop --rounds 0", /--rounds.*from 1 to/],
    ["run TASK --agent nop --time-limit soon", /--time-limit.*such as 90s/],
    ["run TASK --agent nop --fail-under testPassRate=80", /fraction from 0 to 1/],
    ["run TASK --agent nop --loop ralf", /--loop: .*did you mean "ralph"/],
    ["run TASK", /name an agent/],
    ["run TASK --agent orcale", /--agent: .*oracle/],
    ["run TASK --agent command", /--agent-command: /],
    ["run TASK --agent-command true --agent-dir ./absent", /--agent-dir: .*absent/],
    ["run TASK spreadshet --agent nop", /did you mean "spreadsheet"/],
    ["run TASK --agent nop --server http://127.0.0.1:1 --sandbox local", /cannot be used with/],
    ["runs list --server http://127.0.0.1:1", /LOOPYARD_TOKEN/],
    ["runs show absent", /there is no run "absent"/],
    ["trials show absent", /there is no trial "absent"/],
    ["tasks add TASK ./absent", /absent/],
    ["worker", /needs DATABASE_URL and REDIS_URL/],
  ])("loopyard %s", async (line, message) => {
    const args = line.split(" ").map((word) => (word === "TASK" ? tinyTask() : word));
    await expectRefusal(args, message);
  });

  it("when the second task has a cycle", async () => {
    const manifest = [
      "format: 1",
      "title: Loop",
      "instruction: None.",
      "test: { command: 'sh {files}', report: tap }",
      "units: [{ id: a, needs: [b] }, { id: b, needs: [a] }]",
    ].join("\n");
    const broken = tinyTask({ "task.yaml": manifest }, join(scratch(), "broken"));
    const args = ["run", tinyTask(), broken, "--agent", "nop", "--sandbox", "local"];
    await expectRefusal(args, /broken:\ntask\.yaml:5.*cycle/);
  });

  it("when the agent's folder links outside itself", async () => {
    const dir = scratch();
    symlinkSync(scratch(), join(dir, "outside"));
    const args = ["run", tinyTask(), "--agent-command", "true", "--agent-dir", dir];
    await expectRefusal(args, /--agent-dir: .*outside/);
  });

  it("when only one of the two team variables is set", async () => {
    const env = { REDIS_URL: "redis://127.0.0.1:1" };
    await expectRefusal(["runs", "list"], /REDIS_URL is set but DATABASE_URL is not/, { env });
  });

  it("when there is no Docker for a user's task, or for a user's agent", async () => {
    const options = { env: withoutDocker() };
    await expectRefusal(["run", tinyTask(), "--agent", "nop"], /--sandbox local/, options);
    const args = ["run", "spreadsheet", "--agent-command", "true"];
    await expectRefusal(args, /--sandbox local/, options);
  });

  it.each([
    ["tasks: [tiny]\r\nagents: [{ kind: nop }]\r\natempts: 2", /spec\.yaml:3: .*"attempts"/],
    ["tasks: [tiny]\nagents:\n  - kind: nop\n  - kind: simulated\n    sead: 1", /:5: agents\[1]/],
    ["agents: [{ kind: nop }]\ntasks:\n  - tiny\n  - absent", /spec\.yaml:4: tasks\[1]: "absent"/],
    ["tasks: [tiny]\ntasks: [tiny]", /spec\.yaml:2: .*unique/],
    ["tasks: [tiny]\nagents:\n- &x { kind: nop, name: x }\n- *x", /:4: .*two agents/],
    ["tasks: [tiny]\nagents:\n- kind: command\n  command: ! true", /:4: quote a value/],
    ["", /spec\.yaml:1: expected a run spec/],
  ])("naming the line of the spec file %j", async (text, message) => {
    const cwd = scratch({ "spec.yaml": text });
    tinyTask({}, join(cwd, "tiny"));
    await expectRefusal(["run", "-f", "spec.yaml"], message, { cwd });
  });
});
