import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connectDocker, sandboxChoice } from "@loopyard/sandbox";
import { describeWith, scratch } from "@loopyard/tooling/testing";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { eventually, loopyard, startLoopyard, tinyTask, withoutDocker } from "./support.ts";

const LOCAL = ["--sandbox", "local", "--repeats", "0"];
const IDLE = { "units/b/tests/b.test.sh": "echo 1..1; echo 'ok 1 - asks nothing'" };

it("makes a task that is sound, with a schema that fits it", async () => {
  const cwd = scratch();
  expect((await loopyard(["tasks", "new", "deep/my task"], { cwd })).status).toBe(0);
  const checked = await loopyard(["tasks", "validate", "deep/my task", ...LOCAL, "--json"], {
    cwd,
  });
  expect(checked.status).toBe(0);
  expect(checked.json().tasks).toMatchObject([{ task: "my task", testCount: 10, warnings: [] }]);

  const read = (name) => readFileSync(join(cwd, "deep/my task", name), "utf8");
  const [, named] = /^# yaml-language-server: \$schema=(.+)/.exec(read("task.yaml"));
  const printed = await loopyard(["tasks", "schema"]);
  expect(read(named)).toBe(printed.stdout);
  const fits = (value) => z.fromJSONSchema(printed.json()).safeParse(value).success;
  const manifest = parse(read("task.yaml"));
  expect(fits(manifest)).toBe(true);
  expect(fits({ ...manifest, units: [{ id: 1, retires: { a: ["a test"] } }] })).toBe(true);
  for (const wrong of [
    { ignor: [] },
    { test: { report: "xml" } },
    { units: [{}] },
    { format: 2 },
  ]) {
    expect(fits({ ...manifest, ...wrong })).toBe(false);
  }
  JSON.parse(printed.stdout, (key, value) => {
    if (key !== "properties") return value;
    expect(Object.keys(value).filter((name) => !value[name].description)).toEqual([]);
    return value;
  });
});

it.each([
  ["full", "is not empty"],
  ["full/mine", "not a folder"],
  ["new/a@b", "cannot be a task's id"],
  ["/proc/absent/task", "cannot write to"],
])("makes no task in %s, and leaves all as it was", async (dir, words) => {
  const cwd = scratch({ "full/mine": "kept" });
  const { status, stderr } = await loopyard(["tasks", "new", dir], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(readdirSync(cwd, { recursive: true })).toEqual(["full", "full/mine"]);
});

it("names what is unsound, goes on past a task that cannot be read, and makes no database", async () => {
  const cwd = scratch();
  tinyTask(IDLE, join(cwd, "all/idle"));
  tinyTask({ "task.yaml": "format: 1\nunit: []\n" }, join(cwd, "all/broken"));
  tinyTask({}, join(cwd, "all/good"));
  const env = { XDG_DATA_HOME: join(cwd, "data") };
  const one = await loopyard(["tasks", "validate", "all/idle", ...LOCAL], { cwd, env });
  expect(one.status).toBe(3);
  expect(one.stdout).toMatch(/error \[untouched\] b: .*"asks nothing"/);
  expect(one.stderr).toContain("idle: running the reference");

  const all = await loopyard(["tasks", "validate", "all", "absent", ...LOCAL, "--json"], {
    cwd,
    env,
  });
  expect(all.status).toBe(2);
  expect(all.json().tasks.map(({ task, status }) => `${task} ${status}`)).toEqual([
    "broken unreadable",
    "good sound",
    "idle unsound",
    "absent unreadable",
  ]);
  expect(existsSync(env.XDG_DATA_HOME)).toBe(false);
});

it("runs nobody's task unisolated unless it is asked to", async () => {
  const outcome = await loopyard(["tasks", "validate", tinyTask()], { env: withoutDocker() });
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining("--sandbox local") });
});

describeWith(["docker"], "Ctrl-C", () => {
  it("leaves no container of a validation", async () => {
    const task = tinyTask({ "units/a/tests/a.test.sh": "sleep 600" });
    const { child, ended, shows } = startLoopyard(["tasks", "validate", task]);
    const { api } = await connectDocker(sandboxChoice("docker", process.env));
    const filters = { label: [`loopyard.owner=${child.pid}`] };
    const containers = () => api.listContainers({ all: true, filters });
    await shows(/running the reference/);
    await eventually(async () => expect((await containers()).length).toBeGreaterThan(1));
    child.kill("SIGINT");
    expect((await ended).status).toBe(130);
    expect(await containers()).toEqual([]);
  });
});
