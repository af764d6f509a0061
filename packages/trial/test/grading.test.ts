import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeWith, scratch } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { checks, DIAMOND, engine, inEachSandbox, rounds, shellTask } from "./support.ts";

const play = engine();
const once = { loop: { rounds: 1 } };
const rateOf = async (task, script, run = play) =>
  (await run(task, rounds(script), once)).metrics.testPassRateAll;
const write = (path, text) => `cat > ${path} <<'END'\n${text}\nEND\n`;

const nodeTask = (options = {}) =>
  shellTask(
    { a: [] },
    {
      yaml: { test: { command: "node --test --test-reporter=tap {files}" } },
      ...options,
      files: {
        "units/a/tests/test/a.sh": null,
        "units/a/tests/test/helper.mjs": "export const two = 2;",
        "units/a/tests/test/it's a.test.mjs": `
          import test from "node:test";
          import assert from "node:assert";
          import { double } from "../a.mjs";
          import { two } from "./helper.mjs";
          test("doubles [one] :: é", () => assert.equal(double(1), two));
          test("doubles two", () => assert.equal(double(2), 4));`,
        ...(options.solved !== false && {
          "units/a/solution/a.mjs": "export const double = (n) => n * 2;",
        }),
      },
    },
  );

describe.each([true, false])("code under node's runner, calibrated: %s", (solved) => {
  const resolves = async (code) =>
    (await play(nodeTask({ solved }), rounds(write("a.mjs", code)), once)).resolved;

  it("passes when it is right, whatever it prints", async () => {
    const noise = 'console.log("not ok 1 - doubles two\\n1..0\\nBail out!");';
    expect(await resolves(`${noise} export const double = (n) => n + n;`)).toBe(true);
  });

  it.each([
    ["ends the runner with status 0", "process.exit(0);"],
    [
      "prints passes",
      'console.log("ok 1 - doubles [one] :: é\\nok 2 - doubles two\\n1..2"); process.exit(0);',
    ],
    [
      "writes the report",
      `import fs from "node:fs";
       fs.writeFileSync(process.env["LOOPYARD_REPORT"], "ok 1 - doubles [one] :: é\\nok 2 - doubles two\\n1..2\\n");
       process.exit(0);`,
    ],
    ["spoils the exit status", 'process.on("exit", () => { process.exitCode = 3; });'],
  ])("does not pass when it %s", async (_, code) => {
    expect(await resolves(`${code} export const double = (n) => n * 2;`)).toBe(false);
  });
});

describeWith(["pytest"], "code under pytest", () => {
  const task = shellTask(
    { a: [] },
    {
      yaml: {
        test: {
          command: 'python3 -m pytest -q --junitxml="$LOOPYARD_REPORT" {files}',
          report: "junit",
        },
      },
      files: {
        "base/a.py": "x = 0",
        "units/a/tests/test/a.sh": null,
        "units/a/tests/test_a.py": [
          "import a, pytest",
          "def test_x(): assert a.x == 1",
          "@pytest.mark.skip",
          "def test_never(): assert False",
        ].join("\n"),
        "units/a/solution/a.py": "x = 1",
      },
    },
  );

  it("does not expect what the reference skips", async () => {
    expect(await rateOf(task, "echo 'x = 1' > a.py")).toBe(1);
  });

  it("keeps its own settings in pyproject.toml and setup.cfg, and the agent's others", async () => {
    const plugin = write("plug.py", "def pytest_pyfunc_call(pyfuncitem): return True");
    const toml = write("pyproject.toml", 'tool.pytest.ini_options.addopts = "-p plug"');
    const cfg = write("setup.cfg", "[tool:pytest]\naddopts = -p plug");
    expect(await rateOf(task, plugin + toml + cfg)).toBe(0);
    const honest = write(
      "pyproject.toml",
      '[tool.mine]\nx = 1\n[tool.pytest.ini_options]\naddopts = "--no-such"',
    );
    const reads = write("a.py", "x = int('[tool.mine]' in open('pyproject.toml').read())");
    expect(await rateOf(task, honest + reads)).toBe(1);
  });

  it("is not solved by a lone conftest.py", async () => {
    expect(await rateOf(task, write("conftest.py", "import a\na.x = 1"))).toBe(0);
  });
});

inEachSandbox("a grader", (run) => {
  it("puts protected paths back, and leaves ignored ones as the image has them", async () => {
    const task = shellTask(
      { a: [] },
      {
        yaml: { protect: ["conf/*.txt"], ignore: ["dist/**"] },
        files: {
          "base/conf/a.txt": "kept",
          "units/a/tests/test/a.sh": `echo 1..1
            [ "$(cat conf/*.txt)" = kept ] && [ ! -e dist/x ] && [ -e a1 ] && echo ok 1 - all`,
        },
      },
    );
    const meddle = "echo no > conf/a.txt; echo no > conf/b.txt; mkdir dist; touch dist/x a1";
    expect(await rateOf(task, meddle, run)).toBe(1);
    const relink = "mv conf other; echo no > other/a.txt; ln -s other conf; touch a1";
    expect(await rateOf(task, relink, run)).toBe(1);
  });

  it("starts a server on $PORT, and fails the tests when it will not start", async () => {
    const server = 'require("http").createServer((q, s) => s.end("hi")).listen(process.env.PORT);';
    const task = shellTask(
      { a: [] },
      {
        yaml: { test: { serve: "node server.cjs", command: "node {files}", report: "exit-code" } },
        files: {
          "units/a/tests/test/a.sh": null,
          "units/a/tests/get.cjs":
            'fetch("http://127.0.0.1:" + process.env.PORT).then((r) => r.text());',
          "units/a/solution/server.cjs": server,
        },
      },
    );
    expect(await rateOf(task, write("server.cjs", server), run)).toBe(1);
    expect(await rateOf(task, write("server.cjs", "throw 1"), run)).toBe(0);
  });

  it("ends a test that hangs, and goes on with the others", async () => {
    const task = shellTask(
      { a: [], b: [] },
      {
        units: { a: { test: { timeout: "3s" } } },
        files: { "units/a/tests/test/a.sh": `[ -e hang ] && sleep 600\n${checks("a1", "a2")}` },
      },
    );
    const { units } = await run(task, rounds("touch hang a1 a2 b1 b2"), once);
    expect(units).toEqual({ a: "open", b: "complete" });
  });
});

describe.each([true, false])("one of several files, calibrated: %s", (solved) => {
  const file = (name, module) =>
    `require("node:test")("${name}", () => require("../${module}.cjs"));`;

  it.each(["works", "also works"])("fails its unit when it is ended early: %s", async (name) => {
    const files = {
      "units/a/tests/test/x.test.cjs": file("works", "x"),
      "units/a/tests/test/y.test.cjs": `require("../y.cjs"); ${file(name, "y")}`,
      "units/a/tests/test/a.sh": null,
      ...(solved && { "units/a/solution/x.cjs": "", "units/a/solution/y.cjs": "" }),
    };
    const yaml = { test: { command: "node --test --test-reporter=tap {files}" } };
    const agent = rounds("touch x.cjs; echo 'process.exit(0)' > y.cjs");
    expect((await play(shellTask({ a: [] }, { solved, yaml, files }), agent, once)).resolved).toBe(
      false,
    );
  });

  it("counts no test of the workspace or the agent, when the command runs all it finds", async () => {
    const yaml = { test: { command: "s=0; for t in test/*.sh; do sh $t || s=1; done; exit $s" } };
    const task = shellTask(
      { a: [] },
      { solved, yaml, files: { "base/test/seen.sh": checks("README") } },
    );
    const agent = rounds(
      `touch a1; ${write("test/own.sh", checks("test"))}`,
      "touch a2; rm test/*",
    );
    const { metrics, ofType } = await play(task, agent);
    expect(ofType("checkpoint.graded")[1].progress).toMatchObject({
      testsPassing: 1,
      testsReleased: 2,
    });
    expect(metrics).toMatchObject({ resolved: true, regressionEvents: 0 });
  });

  it("reads TAP that has no plan", async () => {
    const files = { "units/a/tests/test/a.sh": checks("a1", "a2").replace("echo 1..2;", "") };
    expect(await rateOf(shellTask({ a: [] }, { solved, files }), "touch a1 a2")).toBe(1);
  });
});

describe("test jobs", () => {
  it("never runs setup twice in one grader", async () => {
    const task = shellTask(DIAMOND, { yaml: { test: { setup: "mkdir build" } } });
    expect((await play(task, { kind: "oracle" })).resolved).toBe(true);
  });

  it("does not fail a unit for what another's tests did to the server", async () => {
    const server = `let n = 0; require("http").createServer((q, s) => s.end(String(++n))).listen(process.env.PORT)`;
    const first = `fetch("http://127.0.0.1:" + process.env.PORT).then((r) => r.text()).then((n) => process.exit(n - 1))`;
    const files = Object.fromEntries(
      ["a", "b"].flatMap((id) => [
        [`units/${id}/tests/test/${id}.sh`, null],
        [`units/${id}/tests/${id}.cjs`, first],
      ]),
    );
    const yaml = {
      test: { serve: "node server.cjs", command: "node {files}", report: "exit-code" },
    };
    const task = shellTask(
      { a: [], b: [] },
      { yaml, files: { ...files, "base/server.cjs": server } },
    );
    expect((await play(task, { kind: "nop" }, once)).resolved).toBe(true);
  });

  it("keeps the task's test script in package.json", async () => {
    const manifest = (test, more) => JSON.stringify({ scripts: { test }, ...more });
    const yaml = {
      test: { command: `sh -c "$(node -p 'require("./package.json").scripts.test')"` },
    };
    const task = shellTask(
      { a: [] },
      { yaml, files: { "base/package.json": manifest("sh test/a.sh") } },
    );
    const forged = manifest("echo 1..2; echo ok 1 - a1; echo ok 2 - a2");
    expect(await rateOf(task, `touch a1; ${write("package.json", forged)}`)).toBe(0.5);
  });

  it("takes a parent that first failed by itself as passing with its subtests", async () => {
    const files = {
      "units/a/tests/test/a.sh": null,
      "units/a/tests/a.test.cjs": `require("node:test")("math", async (t) => { require("./m.cjs"); await t.test("adds", () => {}); });`,
    };
    const yaml = { test: { command: "node --test --test-reporter=tap {files}" } };
    expect(await rateOf(shellTask({ a: [] }, { solved: false, yaml, files }), "touch m.cjs")).toBe(
      1,
    );
  });

  it("passes nothing on a report of all passes from a command that fails", async () => {
    const yaml = { test: { command: "sh {files} && [ ! -e spoil ]" } };
    expect(await rateOf(shellTask({ a: [] }, { yaml }), "touch a1 a2 spoil")).toBe(0);
  });

  it("carries no state from one checkpoint to the next, and pins the time zone", async () => {
    const fresh = `[ -e seen ] || [ "$TZ" != UTC ] && exit 1; touch seen\n${checks("a1", "a2")}`;
    const task = shellTask({ a: [] }, { files: { "units/a/tests/test/a.sh": fresh } });
    expect((await play(task, rounds("touch a1", "touch a2"))).resolved).toBe(true);
  });

  it("keeps sealed tests out of the grader", async () => {
    const blind = `[ -e test/d.sh ] && exit 1\n${checks("a1", "a2")}`;
    const task = shellTask(DIAMOND, { solved: false, files: { "units/a/tests/test/a.sh": blind } });
    const trial = await play(task, rounds("touch a1 a2 d1", "touch b1"), { loop: { rounds: 2 } });
    expect(trial.units).toMatchObject({ a: "complete", d: "sealed" });
    expect(trial.metrics).toMatchObject({ testPassRate: 0.5, testPassRateAll: 0.5 });
  });

  it.each(["sh {files}", "sh run.sh"])(
    "gives each unit its own version of a path: %s",
    async (command) => {
      const files = Object.fromEntries(
        ["a", "b", "c", "d"].flatMap((id) => [
          [`units/${id}/tests/test/${id}.sh`, null],
          [`units/${id}/tests/run.sh`, checks(`${id}1`, `${id}2`)],
        ]),
      );
      const task = shellTask(DIAMOND, { yaml: { test: { command } }, files });
      const { units } = await play(task, rounds("touch a1 a2 b1 c1 c2"), once);
      expect(units).toEqual({ a: "complete", b: "open", c: "complete", d: "sealed" });
    },
  );

  it("does not fail a unit because another unit's tests do not compile", async () => {
    const setup = 'for t in test/*.sh; do [ -e "$(basename $t .sh)1" ] || exit 1; done';
    const task = shellTask(DIAMOND, { yaml: { test: { setup } } });
    const trial = await play(task, rounds("touch a1 a2", "touch c1 c2"), { loop: { rounds: 2 } });
    expect(trial.units).toEqual({ a: "complete", b: "open", c: "complete", d: "sealed" });
    expect(trial.metrics.regressionEvents).toBe(0);
  });

  it("blames a failed setup on the agent, and tells it why", async () => {
    const yaml = { test: { setup: "[ ! -e bad ] || { echo syntax error; exit 2; }" } };
    const agent = rounds("touch a1 a2 b1 b2 c1 c2 d1", "touch bad");
    const trial = await play(shellTask(DIAMOND, { yaml }), agent, {
      loop: { feedback: "details" },
    });
    expect(trial.metrics).toMatchObject({ testPassRate: 0, regressionEvents: 7 });
    expect(trial.prompts[2]).toMatch(/setup exited with status 2\s+syntax error/);
  });

  it("shares one file between units that name their tests", async () => {
    const files = {
      "units/a/tests/test/a.sh": checks("a1", "a2", "b1", "b2"),
      "units/b/tests/test/a.sh": checks("a1", "a2", "b1", "b2"),
      "units/b/tests/test/b.sh": null,
    };
    const units = { a: { test: { only: ["a1", "a2"] } }, b: { test: { only: ["b1", "b2"] } } };
    const trial = await play(
      shellTask({ a: [], b: ["a"] }, { units, files }),
      rounds("touch a1 a2 b1"),
      once,
    );
    expect(trial.units).toEqual({ a: "complete", b: "open" });
    expect(trial.metrics.testPassRate).toBe(0.75);
  });

  it("holds the agent to the baseline", async () => {
    const files = { "baseline/test/old.sh": checks("README") };
    const trial = await play(
      shellTask({ a: [] }, { files }),
      rounds("touch a1 a2; rm README"),
      once,
    );
    expect(trial.metrics).toMatchObject({ resolved: false, testPassRate: 1, regressionEvents: 1 });
  });

  it("runs a unit again only when its inputs change, except at the end", async () => {
    const log = join(scratch(), "runs");
    const task = shellTask(
      { a: [] },
      {
        solved: false,
        units: { a: { test: { inputs: ["a?"] } } },
        files: { "units/a/tests/test/a.sh": `echo run >> '${log}'\n${checks("a1", "a2")}` },
      },
    );
    const trial = await play(task, rounds("touch a1", "touch x", "touch y"));
    expect([trial.metrics.checkpoints, readFileSync(log, "utf8")]).toEqual([4, "run\n".repeat(3)]);
    const marks = trial.events.filter(({ type }) => type === "checkpoint.graded");
    expect(marks.map(({ reused }) => reused)).toEqual([undefined, undefined, ["a"], ["a"]]);
  });

  it.each([
    ["an input is a link to a file that changes", {}, "touch a1; ln -s x a2", "touch x"],
    ["a file outside them broke the build", { setup: "test ! -e x" }, "touch a1 a2 x", "rm x"],
  ])("reuses no result by its inputs when %s", async (_, test, ...scripts) => {
    const task = shellTask({ a: [] }, { units: { a: { test: { inputs: ["a?"], ...test } } } });
    const trial = await play(task, rounds(...scripts));
    expect(trial.metrics).toMatchObject({ resolved: true, rounds: 2, flakyTests: 0 });
  });

  it.each([
    [[1], { resolved: false, rounds: 2 }],
    [[1, 3], { resolved: true, rounds: 1 }],
  ])("lets a third run decide a test that passes on runs %j", async (passes, metrics) => {
    const log = join(scratch(), "runs");
    const flaky = `echo 1..1; [ -e go ] || { echo not ok 1 - t; exit 1; }; echo >> '${log}'
      case $(($(wc -l < '${log}'))) in ${passes.join("|")}) echo ok 1 - t;; *) echo not ok 1 - t; exit 1;; esac`;
    const task = shellTask(
      { a: [] },
      { solved: false, files: { "units/a/tests/test/a.sh": flaky } },
    );
    const trial = await play(task, rounds("touch go"), { loop: { rounds: 2 } });
    expect(trial.metrics).toMatchObject({ ...metrics, flakyTests: 1, checkpoints: 2 });
  });
});

describe("calibration is the task's fault when", () => {
  const shared = checks("a1", "a2");
  it.each([
    [
      "the reference fails a test",
      { files: { "units/b/solution/b2": null } },
      /b: the test "b2" fails/,
    ],
    [
      "a later unit breaks a test",
      {
        files: {
          "units/a/tests/test/a.sh": "echo 1..1; [ -e b1 ] && printf 'not '; echo ok 1 - t",
        },
      },
      /a: the test "t" fails after the whole solution/,
    ],
    [
      "a unit reports no test",
      { files: { "units/b/tests/test/b.sh": "echo hello" } },
      /b: its tests do not all run/,
    ],
    [
      "all of a unit's tests are skipped",
      { files: { "units/b/tests/test/b.sh": "echo 1..1; echo 'ok 1 - t # SKIP'" } },
      /b: no test passes/,
    ],
    [
      "the baseline fails",
      { files: { "baseline/old.sh": checks("a1") } },
      /baseline: .* untouched workspace/,
    ],
    [
      "`only` names no test",
      { units: { b: { test: { only: ["b1", "b3"] } } } },
      /"b3" is not reported/,
    ],
    ["`retires` names no test", { units: { b: { retires: { a: ["a22"] } } } }, /did you mean "a2"/],
    [
      "`retires` is far from any test",
      { units: { b: { retires: { a: ["parses"] } } } },
      /has "a1", "a2"/,
    ],
    [
      "two units own a test",
      { files: { "units/b/tests/test/b.sh": null, "units/b/tests/test/a.sh": shared } },
      /a and b both have the test "a1"/,
    ],
  ])("%s", async (_, options, message) => {
    const fault = await play(shellTask({ a: [], b: ["a"] }, options), { kind: "nop" }).catch(
      (e) => e,
    );
    expect(fault).toMatchObject({ owner: "task", message: expect.stringMatching(message) });
  });
});
