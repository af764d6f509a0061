import { join } from "node:path";
import { readTask } from "@loopyard/tasks";
import { describe, expect, it } from "vitest";
import { suitesFor } from "../src/gate/suites.ts";

const projectOf = (files) => ({
  paths: new Set(Object.keys(files)),
  read: async (path) => files[path],
});
const job = (command, more = {}) => {
  const paths = more.paths ?? ["test/hidden.test.js"];
  return {
    command,
    report: "tap",
    files: paths.map((path) => ({ path })),
    targets: paths,
    ...more,
  };
};
const taskOf = (...jobs) => ({ units: jobs.map((tests) => ({ tests })) });
const commandsOf = ({ candidates, fallback }) =>
  [...candidates, fallback].flatMap(({ runners }) => runners.map(({ job }) => job.command));

describe("finding the visible tests", () => {
  it.each([
    ["build-tool", ["test/kiln/CoreTest.java"]],
    ["interpreter", ["tests/cli.cases"]],
    ["page-store", ["test/example.c"]],
    ["rasteriser", ["test/example_test.cpp"]],
    ["reliable-transport", ["tether/sim/sim_test.go"]],
    ["spreadsheet", []],
  ])("takes those of %s, and no helper", async (id, wanted) => {
    const task = await readTask(join(import.meta.dirname, "../../../tasks", id));
    const paths = task.base.map(({ path }) => path);
    const { candidates } = await suitesFor(
      task,
      projectOf(Object.fromEntries(paths.map((path) => [path, ""]))),
    );
    const [{ takes, job }] = candidates[0].runners;
    expect(paths.filter(takes)).toEqual(wanted);
    expect(job).toMatchObject({ files: [], targets: [] });
  });

  it.each([
    ["is itself the check", [job("grep -q SECRET out", { report: "exit-code" })]],
    ["is one unit's own", [job("check SECRET"), job("check SECRET too")]],
    ["picks a unit's tests", [job("check SECRET $LOOPYARD_UNIT")]],
    ["names a hidden file", [job("node SECRET.js {files}", { paths: ["SECRET.js", "a.test.js"] })]],
    ["is set up by a hidden file", [job("SECRET {files}", { setup: "sh ./test/hidden.test.js" })]],
    ["needs files from outside the workspace", [job("SECRET {files}", { placed: [] })]],
  ])("never uses a command that %s", async (_, jobs) => {
    const suites = await suitesFor(taskOf(...jobs), projectOf({}));
    expect(commandsOf(suites).join()).not.toContain("SECRET");
    expect(suites.fallback.source).toBe("convention");
  });

  it("tries the task's command, and then the workspace's own script", async () => {
    const task = taskOf(job("go test -json ./..."), job("go test -json ./..."));
    const project = projectOf({
      "package.json": '{"scripts": {"test": "mocha"}}',
      Makefile: "all:",
      "test/a.js": "",
    });
    expect(commandsOf(await suitesFor(task, project))).toEqual([
      "go test -json ./...",
      "npm test --silent",
      "go test -json ./...",
    ]);
  });

  it("does not take a script with only helpers to run for a suite", async () => {
    const project = projectOf({ "test.sh": "exit 0", "test/support/client.js": "" });
    const { candidates } = await suitesFor(taskOf(job("sh test.sh {files}")), project);
    expect(candidates.map(({ source }) => source)).toEqual(["task"]);
  });

  it("does as the run says", async () => {
    const asked = { command: "bats {files}", report: "tap", files: ["e2e/*.bats"], timeout: "3s" };
    const suites = await suitesFor(taskOf(job("sh {files}")), projectOf({}), asked);
    expect(commandsOf(suites)).toEqual(["bats {files}"]);
    const [{ takes, job: made }] = suites.fallback.runners;
    expect([takes("e2e/a.bats"), takes("a.test.js"), made.timeoutMs]).toEqual([true, false, 3000]);
  });
});
