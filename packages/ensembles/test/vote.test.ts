import { join } from "node:path";
import { openSandboxes, sandboxChoice, storeSnapshot } from "@loopyard/sandbox";
import { readTask } from "@loopyard/tasks";
import { describeWith, memoryBlobs, scratch } from "@loopyard/tooling/testing";
import { describe, expect, it } from "vitest";
import { countVotes, poll } from "../src/vote/index.ts";

const DOUBLE = "while read -r n; do case $n in %CASES% *) echo $((n * 2));; esac; done";
/** A program that doubles each line, but for these branches of a `case`. */
const doubling = (cases = "") => DOUBLE.replace("%CASES%", () => cases);

const taskWith = (test, reference) =>
  readTask(
    join(
      scratch({
        "t/task.yaml": JSON.stringify({
          ...{ format: 1, title: "T", instruction: "Double.", units: [{ id: "a" }] },
          ...{ environment: { image: "busybox:stable" }, protect: ["fixed"] },
          test: { command: "sh {files}", report: "tap", ...test },
        }),
        "t/base/fixed": "the task's\n",
        "t/units/a/requirement.md": "Double.\n",
        "t/units/a/solution/main": reference,
        "t/units/a/tests/hidden.sh": "echo 1..0\n",
      }),
      "t",
    ),
  );

/** Each program is the text of `main`, or its files. */
async function vote(programs, inputs, options = {}) {
  const { sandbox = "local", test, reference = doubling(), isJudged = true, ...driver } = options;
  const blobs = memoryBlobs();
  const candidates = [];
  for (const [name, program] of Object.entries(programs)) {
    const entries = [];
    for (const [path, text] of Object.entries(program.main ? program : { main: program })) {
      const hash = await blobs.put(Buffer.from(text));
      entries.push({ type: "file", path, mode: 0o644, size: text.length, hash });
    }
    candidates.push({ name, snapshot: await storeSnapshot(blobs, entries) });
  }
  const place = { blobs, cacheDir: scratch(), installation: `vote-test-${process.pid}` };
  const lines = inputs.map((input) => `${input}\n`);
  const returns = await poll({
    ...{ task: await taskWith(test, reference), blobs, candidates, inputs: lines, atOnce: 4 },
    sandboxes: openSandboxes(sandboxChoice(sandbox, process.env), place),
    ...{ owner: "test", signal: options.signal ?? new AbortController().signal },
    reference: isJudged ? { finishesByScript: false } : undefined,
    driver: {
      ...{ command: "sh main", files: [], lines: false, giveUpAfter: 100 },
      ...{ timeoutMs: 60_000, outputBytes: 1000, ...driver },
    },
  });
  return countVotes(Object.keys(programs), lines, returns);
}

const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);
const repliesAt = (count, at) =>
  count
    .caseAt(at)
    .replies.map(({ output, silence, members }) => [silence ?? output, members.join("")]);

async function keepsTheLimits(sandbox) {
  const unruly = doubling("2) sleep 600;; 3) yes;; 4) kill -9 0;;");
  const count = await vote({ a: unruly, b: doubling() }, upTo(5), {
    ...{ sandbox, timeoutMs: 4000, isJudged: false },
  });
  expect(count.members[0]).toMatchObject({ answered: 2, timedOut: 1, tooLong: 1, crashed: 1 });
  expect(upTo(5).map((n) => count.caseAt(n - 1).outcome)).toEqual([
    ...["unanimous", "no majority", "no majority", "no majority", "unanimous"],
  ]);
  expect(count).toMatchObject({ judged: null, stats: null, failureSets: undefined });
}

describe("a vote", () => {
  it.each([false, true])("is on outputs, and no crash wins it (lines: %s)", async (lines) => {
    const crash = "echo 8; echo oops >&2; exit 3";
    const count = await vote(
      {
        a: doubling(`1) echo 0;; 2) echo 7;; 3) echo 1;; 4) ${crash};;`),
        b: doubling(`2) echo 7;; 3) echo 2;; 4) ${crash};;`),
        c: doubling("1) echo 2;; 6) echo 0;;"),
      },
      upTo(6),
      { lines, reference: doubling("5) exit 1;;") },
    );
    expect(count).toMatchObject({ cases: 6, unanimous: 1, majority: 3, noMajority: 2 });
    expect(count.judged).toEqual({
      ...{ cases: 5, majorityRight: 2, majorityWrong: 1, noMajority: 2 },
      bestMember: { name: "c", failures: 1 },
    });
    expect(repliesAt(count, 3)).toEqual([
      ["8", "c"],
      ["crashed", "ab"],
    ]);
    expect(count.examples.map((one) => one.case)).toEqual([2, 3, 4, 1, 6]);
    expect(count.members[0].problem).toBe("its first crash is on case 4\noops");
    const sets = count.failureSets.versions.map(({ failures }) => [...failures]);
    expect(sets).toEqual([[1, 2, 3, 4], [2, 3, 4], [5]]);
  });

  it("needs more than half", async () => {
    const other = doubling("1) echo 0;;");
    const count = await vote({ a: doubling(), b: doubling(), c: other, d: other }, [1]);
    expect(count.noMajority).toBe(1);
  });

  it("limits each case, and goes on with the next", () => keepsTheLimits("local"));

  it("hands over inputs and compares outputs byte for byte", async () => {
    const inputs = [
      "it's $(false) `x` \\n %s",
      "  é\n二",
      `x${"😀".repeat(600)}${"x".repeat(200_000)}`,
    ];
    const programs = { a: "cat", b: "cat", c: "sed 's/x$/y/; s/^ //'" };
    const count = await vote(programs, inputs, { reference: "cat", outputBytes: 2 ** 20 });
    expect(inputs.slice(0, 2).map((_, at) => repliesAt(count, at)[0][0])).toEqual(
      inputs.slice(0, 2),
    );
    expect(count.members.map(({ failures }) => failures)).toEqual([0, 0, 2]);
    expect(count.caseAt(2).input).toMatch(/^x(😀)+…$/u);
  });

  it("takes thousands of lines in few processes, and lets no stray line shift the rest", async () => {
    const counting = `echo >>starts; ${doubling("0) wc -l <starts;;")}`;
    const sloppy = doubling("1500) echo note; echo 3000;; 1700) echo;; 2500) exit 1;;");
    const count = await vote({ a: counting, b: sloppy }, [...upTo(2999), 0], { lines: true });
    expect(repliesAt(count, 2999)[0]).toEqual(["3", "a"]);
    expect([...count.failureSets.versions[1].failures]).toEqual([1500, 1700, 2500]);
    expect(count.members[1]).toMatchObject({ answered: 2998, crashed: 2 });
  });

  it("follows the task's setup and protection, with no hidden test in reach", async () => {
    const main = "cat built fixed; ls";
    const programs = { a: { main, fixed: "mine\n" }, b: { main, broken: "x" }, c: "exit 1" };
    const setup = "if [ -f broken ]; then echo no good; exit 2; fi; echo made >built";
    const count = await vote(programs, upTo(3), {
      test: { setup },
      reference: main,
      giveUpAfter: 2,
    });
    expect(repliesAt(count, 0)[0]).toEqual(["made\nthe task's\nbuilt\nfixed\nmain", "a"]);
    expect(count.members).toMatchObject([
      { failures: 0 },
      { notRun: 3, problem: "setup exited with status 2\nno good" },
      { crashed: 2, notRun: 1 },
    ]);
    expect(count.notes.join()).toMatch(/Not run on every case.*b, c/);
  });

  it("starts the task's server", async () => {
    const server = (text) =>
      `require("http").createServer((_, r) => r.end("${text}")).listen(process.env.PORT)`;
    const node = JSON.stringify(process.execPath);
    const count = await vote({ a: server("up"), b: "process.exit(4)" }, [1], {
      ...{ test: { serve: `${node} main` }, isJudged: false },
      command: `${node} -e 'http.get("http://127.0.0.1:" + process.env.PORT, (r) => r.pipe(process.stdout))'`,
    });
    expect(repliesAt(count, 0)).toEqual([
      ["up", "a"],
      ["notRun", "b"],
    ]);
    expect(count.members[1].problem).toBe("serve exited with status 4");
  });

  it("is refused when the reference answers nothing", async () => {
    const count = vote({ a: "true", b: "true" }, [1], { command: "sh mian" });
    await expect(count).rejects.toThrow(/reference answered no case.*mian/s);
  });

  it("stops when it is interrupted", async () => {
    const count = vote({ a: "true", b: "true" }, [1], {
      ...{ reference: "sleep 600", signal: AbortSignal.timeout(500) },
    });
    await expect(count).rejects.toThrow(/abort/i);
  });
});

describeWith(["docker"], "a vote in containers", () => {
  it("limits each case, and goes on with the next", () => keepsTheLimits("docker"));

  it("does not count the writing of a case against its time", async () => {
    // Writing to a pipe that nobody reads yet waits as writing to a busy disk does.
    const file = "/loopyard/scratch/case";
    const stall = `rm ${file}; mkfifo ${file}; (sleep 4; exec 3<>${file}; sleep 600) >/dev/null &`;
    const a = `read -r n; [ $n != 1 ] || { ${stall} }; echo $n`;
    const options = { sandbox: "docker", timeoutMs: 3000, isJudged: false };
    const count = await vote({ a, b: "cat" }, upTo(2), options);
    expect(count).toMatchObject({ unanimous: 2 });
  });
});
