import { History } from "@loopyard/metrics";
import { describeWith } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { checks, DIAMOND, engine, inEachSandbox, rounds, shellTask } from "./support.ts";

const once = { loop: { policy: "single" } };
const write = (path, text) => `mkdir -p "$(dirname ${path})"; cat > ${path} <<'END'\n${text}\nEND`;
const planning = (...edges) => write(".loopyard/plan.json", JSON.stringify({ edges }));
const ENDED = { type: "trial.ended", status: "scored", endReason: "rounds", fault: null };
const REOPENED = { type: "trial.reopened", cause: "regrade", taskVersion: "next" };
const regrading = ({ events }) => ({ events: [...events, ENDED, REOPENED] });
const one = shellTask({ a: [] });
const local = engine();

/** On the base only `README` passes, and on the reference all but `mine`. */
const OWN_TESTS = `touch a1 a2 mine\n${write("test/own.sh", checks("a1", "a2", "README", "mine"))}`;

inEachSandbox("what an agent leaves", (play) => {
  it("is no plan when it is a link, a pipe or a huge file", async () => {
    const at = ".loopyard/plan.json";
    const agent = rounds(
      `echo '{"nodes":["a"]}' > real; ln -s ../real ${at}`,
      `rm ${at}; head -c 17000000 /dev/zero > ${at}`,
      `rm ${at}; mkfifo ${at}`,
    );
    const trial = await play(one, agent);
    expect(trial.metrics.plan).toBe(null);
    expect(trial.ofType("plan.read").map(({ problem }) => problem)).toEqual(
      [/not a regular file/, /larger than 16 MiB/, /not a regular file/].map((why) =>
        expect.stringMatching(why),
      ),
    );
  });

  it("is measured against the workspace as it was installed, and against the reference", async () => {
    const patch = "--- a/made\n+++ b/made\n@@ -1,2 +1,2 @@\n one\n-two\n+three four\n";
    const task = shellTask(
      { a: [], b: ["a"], c: ["b"] },
      {
        yaml: { environment: { image: "node:22-slim", install: "printf 'one\\ntwo\\n' > made" } },
        files: {
          "units/a/solution/image.png": "\0\n",
          "units/b/tests/test/b.sh": checks("a1"),
          "units/b/solution/b1": null,
          "units/b/solution/b2": null,
          "units/b/solution.patch": patch,
          "units/c/solution/c1": "of a unit that is not complete\n",
        },
      },
    );
    const edits = "printf 'one\\r\\nthree\\r\\nfive six\\r\\n' > made; echo elsewhere > c1";
    const trial = await play(task, rounds(`${edits}\n${OWN_TESTS}`), once);
    // Both take out "two". The tokens are two and three in common, and four, five and six apart.
    expect(trial.metrics).toMatchObject({ patchLengthRatio: 3 / 2, patchJaccard: 3 / 5 });
    expect(trial.ofType("patch.measured")).toMatchObject([{ counts: { filesLeftOut: 1 } }]);
    expect(trial.metrics).toMatchObject({ testsAuthored: 4, authoredFailToPass: 0.5 });
  });
});

describeWith(["docker"], "an image's starting files", () => {
  const play = engine("docker");

  async function measured(start) {
    const environment = { image: "node:22-slim", install: `printf '${start}' > made` };
    const files = { "units/a/solution/made": "one\n" };
    const task = shellTask({ a: [] }, { yaml: { environment }, files });
    let [graders, isPlaying] = [0, false];
    const onEvent = ({ type }) => {
      isPlaying ||= type === "round.started";
    };
    const wrap = (real) => ({
      ...real,
      start(spec, signal) {
        if (isPlaying && spec.role === "grader") graders += 1;
        return real.start(spec, signal);
      },
    });
    const trial = await play(task, rounds("touch a1 a2"), { ...once, wrap, onEvent });
    return { graders, lines: trial.ofType("patch.measured")[0].counts.referenceLines };
  }

  it("cost a grader in its first trial alone, and are not taken for another image's", async () => {
    // The round's grader is ready by then, so the one that is always started is the last grading's.
    expect(await measured("old\\n")).toEqual({ graders: 2, lines: 2 });
    expect(await measured("old\\n")).toEqual({ graders: 1, lines: 2 });
    expect(await measured("old\\nolder\\n")).toEqual({ graders: 2, lines: 3 });
  });
});

describe("plans", () => {
  it("are recorded when they change, and a regrade takes that of the round where it ends", async () => {
    const agent = rounds(`${planning(["a", "b"])}\ntouch a1`, "touch a2", planning(["a", "a"]));
    const first = await local(shellTask({ a: [], b: ["a"] }), agent);
    expect(first.ofType("plan.read")).toMatchObject([
      { round: 1, problem: null },
      { round: 3, plan: null, problem: ".loopyard/plan.json has a cycle: a → a" },
    ]);
    expect(first.metrics.plan).toBe(null);
    const regraded = await local(one, agent, regrading(first));
    expect(regraded.metrics).toMatchObject({ rounds: 2, plan: { edgeF1: 0, widthRatio: 1 } });

    const cut = first.events.slice(0, first.events.indexOf(first.ofType("plan.read")[1]) + 1);
    expect(History.of(cut).plan.round).toBe(1);
  });

  it("are read from UTF-16", async () => {
    const bytes = Buffer.from('\uFEFF{"nodes":["a"]}', "utf16le").toString("base64");
    const agent = rounds(`echo ${bytes} | base64 -d > .loopyard/plan.json`);
    expect((await local(one, agent, once)).metrics.plan.edgeF1).toBe(1);
  });
});

describe("scripted agents", () => {
  const files = { "units/a/solution/a1": "the solution\n", "units/d/solution/a1": "the last\n" };

  it.each(["all", "staged"])("oracle has the true plan and patch under %s", async (disclosure) => {
    const task = shellTask(DIAMOND, { files });
    const trial = await local(task, { kind: "oracle" }, { loop: { disclosure } });
    expect(trial.metrics).toMatchObject({
      plan: { edgeF1: 1, closureF1: 1, layerRho: 1, widthRatio: 1 },
      patchLengthRatio: 1,
      patchJaccard: 0,
      testsAuthored: 0,
      authoredFailToPass: null,
    });
    expect(History.of(trial.events).played[1].plan.plan.nodes).toHaveLength(
      disclosure === "all" ? 4 : 1,
    );
    expect(JSON.stringify(trial.events)).not.toContain("the solution");
  });

  it("simulated shows a slip between the snapshots that it lies between", async () => {
    const agent = { kind: "simulated", slip: 1, stall: 0, stepwise: true };
    const options = { ...once, checkpoint: "change" };
    const task = shellTask(DIAMOND);
    const trial = await local(task, agent, options);
    const pausesOf = ({ events }) => events.filter(({ kind }) => kind === "change");
    const pauses = pausesOf(trial);
    const bad = pauses.findIndex(({ progress }) => progress.regressions.length > 0);
    const calls = trial.events
      .slice(pauses[bad - 1].afterSeq, pauses[bad].afterSeq)
      .filter(({ step }) => step?.kind === "call")
      .map(({ step }) => [step.tool, JSON.parse(step.input).paths]);
    expect(calls).toEqual([["delete", [pauses[bad].progress.regressions[0].test]]]);
    expect(trial.metrics.plan.edgeF1).toBeLessThan(1);

    const times = pauses.map(({ takenAt, afterSeq }) => ({ takenAt, afterSeq }));
    const regraded = await local(task, agent, { ...options, ...regrading(trial) });
    expect(pausesOf(regraded)).toMatchObject([...times, ...times]);
  });
});

describe("an agent's own tests", () => {
  const measuredOf = (trial) => trial.ofType("authored.measured").at(-1);
  const nodeTests = (from, ...cases) =>
    [
      `import { test } from "node:test"; import assert from "node:assert"; import { value } from "${from}";`,
      ...cases.map(([name, holds]) => `test(${name}, () => assert(${holds}));`),
    ].join("\n");
  const nodeTask = (command) =>
    shellTask(
      { a: [] },
      {
        yaml: { test: { command }, protect: ["test/**"] },
        files: {
          "base/old.mjs": "export const value = 1;",
          "base/test/old.test.mjs": nodeTests("../old.mjs", ['"old"', "value"]),
          "units/a/tests/test/a.sh": null,
          "units/a/tests/test/a.test.mjs": nodeTests("../a.mjs", ['"hidden"', "value"]),
          "units/a/solution/a.mjs": 'export const value = "SECRET";',
        },
      },
    );

  it.each(["node --test --test-reporter=tap {files}", "node --test --test-reporter=tap"])(
    "are told from the old ones and from helpers, and give nothing away, under %s",
    async (command) => {
      const script = [
        write("a.mjs", 'export const value = "mine";'),
        write("test/helpers.mjs", 'export { value } from "../a.mjs";'),
        write("node_modules/x/x.test.mjs", nodeTests("../../a.mjs", ['"foreign"', "true"])),
        write(
          "test/old.test.mjs",
          nodeTests("../old.mjs", ['"old"', "value"], ['"more"', "value"]),
        ),
        write(
          "test/new.test.mjs",
          nodeTests("./helpers.mjs", ['"new"', "value"], ["value", "!value"]),
        ),
      ];
      const trial = await local(nodeTask(command), rounds(script.join("\n")), once);
      expect(trial.metrics).toMatchObject({
        resolved: true,
        testsAuthored: 3,
        authoredFailToPass: 1 / 3,
      });
      expect(JSON.stringify(trial.events)).not.toContain("SECRET");
    },
  );

  it("count when they came before the code that they load", async () => {
    const agent = rounds(write("src/a.spec.mjs", nodeTests("../a.mjs", ['"first"', "value"])));
    const trial = await local(nodeTask("node --test --test-reporter=tap {files}"), agent, once);
    expect(trial.metrics).toMatchObject({
      resolved: false,
      testsAuthored: 1,
      authoredFailToPass: 1,
    });
  });

  it.each([
    ["no test command for the language", one, "touch test_a.py", null],
    ["reports no test", one, write("test/own.sh", "exit 1"), null],
    ["over 2,000 files", one, "mkdir test; cd test; seq -f %g.sh 2001 | xargs touch", null],
    ["no reference solution", shellTask({ a: [] }, { solved: false }), OWN_TESTS, 4],
    ["took over 1s", one, write("test/own.sh", "sleep 600"), null, 1000],
  ])("have no share when: %s", async (why, task, script, testsAuthored, measuringMs) => {
    const agent = rounds(`touch a1 a2\n${script}`);
    const trial = await local(task, agent, { ...once, parts: { measuringMs } });
    expect(trial.metrics).toMatchObject({
      resolved: true,
      testsAuthored,
      authoredFailToPass: null,
    });
    expect(measuredOf(trial).problem).toContain(why);
  });

  it("are measured after a crash and in a regrade, and never cost the score", async () => {
    const agent = rounds(OWN_TESTS);
    const calm = await local(one, agent);
    const crashes = (n) => ({
      events: [
        ...calm.events.slice(0, -1),
        ...Array(n).fill({ type: "trial.interrupted", reason: "" }),
      ],
    });
    const resumed = await local(one, agent, crashes(1));
    expect([resumed.metrics, resumed.ofType("patch.measured").length]).toEqual([calm.metrics, 1]);

    const stricter = shellTask({ a: [] }, { files: { "units/a/solution/mine": "" } });
    expect((await local(stricter, agent, regrading(calm))).metrics.authoredFailToPass).toBe(0.75);

    const unmeasured = { ...calm.metrics, testsAuthored: null, authoredFailToPass: null };
    expect((await local(one, agent, crashes(2))).metrics).toEqual(unmeasured);
    const start = () => Promise.reject(new Error("no room"));
    const wrap = (real) => ({ ...real, start });
    const broken = await local(one, agent, { ...crashes(0), wrap });
    expect([broken.metrics, measuredOf(broken).problem]).toEqual([
      unmeasured,
      "a fault stopped the measuring",
    ]);
  });
});

describeWith(["pytest"], "an agent's own tests in pytest", () => {
  it("get their conftest, and are not failed by another file that does not load", async () => {
    const task = shellTask(
      { a: [] },
      {
        yaml: { test: { command: "python3 -m pytest -v -rA {files}", report: "pytest" } },
        files: {
          "units/a/tests/test/a.sh": null,
          "units/a/tests/test/test_a.py": "def test_a(): import a",
          "units/a/solution/a.py": "",
        },
      },
    );
    const script = [
      "touch a.py",
      write("tests/conftest.py", "import pytest\n@pytest.fixture\ndef two(): return 2"),
      write("tests/test_utils.py", "def test_two(two): assert two == 2"),
      write("tests/test_new.py", "import a\ndef test_new(two): pass"),
    ];
    const { metrics } = await local(task, rounds(script.join("\n")), once);
    expect(metrics).toMatchObject({ resolved: true, testsAuthored: 2, authoredFailToPass: 0.5 });
  });
});
