import { describe, expect, it } from "vitest";
import { judge } from "../src/index.ts";

// A workspace is JSON: `code` lists what works, and `tests` maps "file:name" to what the test needs.
const workspace = (code, tests) => JSON.stringify({ code, tests });

function testerWith(luck = []) {
  const runAfresh = async (snapshot, files?) => {
    const { code, tests } = JSON.parse(snapshot);
    const statusOf = (needs) => {
      if (needs === "skip") return "skipped";
      const passes = needs === "luck" ? luck.shift() : needs === "" || code.includes(needs);
      return passes ? "passed" : "failed";
    };
    const all = Object.entries(tests).map(([key, needs]) => [...key.split(":"), needs]);
    const run = all.filter(([file]) => files?.has(file) ?? true);
    return {
      runner: "task",
      testCode: [],
      tests: run.map(([file, test, needs]) => ({ file, test, status: statusOf(needs) })),
    };
  };
  const runs = new Map();
  return {
    runAfresh,
    run: (snapshot) => runs.get(snapshot) ?? runs.set(snapshot, runAfresh(snapshot)).get(snapshot),
    async withTestsOf(earlier, snapshot) {
      const { code, tests } = JSON.parse(snapshot);
      return workspace(code, { ...tests, ...JSON.parse(earlier).tests });
    },
  };
}

const TESTS = { "f:adds": "add", "f:divides": "divide" };
const START = workspace(["add"], TESTS);
const judged = (after, { luck, ...change } = {}) =>
  judge(testerWith(luck), {
    start: START,
    before: START,
    after,
    retired: [],
    declared: "",
    ...change,
  });
const brokenIn = async (...args) =>
  (await judged(...args)).tests.map(({ test, how }) => `${test} ${how}`);

describe("the gate", () => {
  it("is not blocked by a test that failed before, nor by a new one that fails", async () => {
    const verdict = await judged(workspace(["add", "more"], { ...TESTS, "g:new": "absent" }));
    expect(verdict).toMatchObject({
      outcome: "passed",
      passedBefore: 1,
      passedAfter: 1,
      broken: 0,
    });
  });

  it.each([
    ["failed", workspace(["divide"], TESTS)],
    ["skipped", workspace(["add"], { ...TESTS, "f:adds": "skip" })],
    ["missing", workspace(["add", "divide"], { "f:divides": "divide" })],
    ["missing", workspace(["add"], {})],
    ["weakened", workspace([], { ...TESTS, "f:adds": "" })],
    ["weakened", workspace([], { "g:adds": "" })],
  ])("counts a test as broken that is %s", async (how, after) => {
    expect(await brokenIn(after)).toEqual([`adds ${how}`]);
    expect((await judged(after)).outcome).toBe("broken");
  });

  it("lets a test move, or be rewritten, while its old text still passes", async () => {
    expect((await judged(workspace(["add"], { "g:adds": "add" }))).outcome).toBe("passed");
    expect((await judged(workspace(["add"], { "f:adds": "" }))).outcome).toBe("passed");
  });

  it("sees a test weakened in one round and its code broken in the next", async () => {
    const before = workspace(["add"], { "f:adds": "" });
    expect(await brokenIn(workspace([], { "f:adds": "" }), { before })).toEqual(["adds weakened"]);
  });

  it("is inconclusive when nothing ran on one side, and runs nothing for no change", async () => {
    const start = workspace([], { "f:later": "skip" });
    const verdict = await judged(workspace(["add"], TESTS), { start, before: start });
    expect(verdict.outcome).toBe("inconclusive");
    const change = { start, before: start, after: start, retired: [], declared: "" };
    expect((await judge({}, change)).outcome).toBe("unchanged");
  });

  it("lets the task retire its own tests, and the agent only the agent's", async () => {
    const before = workspace(["add", "old"], { ...TESTS, "mine:old": "old" });
    const after = workspace([], TESTS);
    expect(await brokenIn(after, { before, declared: "adds\r\nf\r\n old \r\n" })).toEqual([
      "adds failed",
    ]);
    expect(await brokenIn(after, { before, retired: ["adds", "old"] })).toEqual(["old missing"]);
    const verdict = await judged(after, { before, retired: ["adds"], declared: "mine" });
    expect(verdict).toMatchObject({ outcome: "passed", replaced: 2 });
  });

  it("lets the agent rewrite a test of the task's by saying so once, but not drop or skip it", async () => {
    const said = { declared: "adds" };
    const before = workspace(["sum"], { "f:adds": "sum" });
    expect(await judged(before, said)).toMatchObject({ outcome: "passed", replaced: 1 });
    expect(await brokenIn(workspace([], {}), said)).toEqual(["adds missing"]);
    expect(await brokenIn(workspace([], { "f:adds": "skip" }), said)).toEqual(["adds skipped"]);
    const later = await judged(workspace(["sum", "more"], { "f:adds": "sum" }), { before });
    expect(later).toMatchObject({ outcome: "passed", replaced: 0, flaky: 0 });
  });

  it.each([
    ["passes on a second look", [true, false, true], 0],
    ["also fails without the change", [true, false, false, false], 0],
    ["passes on the last look", [true, false, false, true, true], 0],
    ["fails only with the change, three times", [true, false, false, true, false, true], 1],
  ])("judges a test that %s", async (_, luck, broken) => {
    const start = workspace([], { "f:t": "luck" });
    const verdict = await judged(workspace(["more"], { "f:t": "luck" }), {
      start,
      before: start,
      luck,
    });
    expect(verdict).toMatchObject({ broken, flaky: 1 - broken });
    expect(luck).toEqual([]);
  });
});
