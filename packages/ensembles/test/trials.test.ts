import { lastTestsOf } from "@loopyard/metrics";
import { DIAMOND, unit, writeTrace } from "@loopyard/metrics/testing";
import { describe, expect, it } from "vitest";
import { chooseMembers, ensembleOf } from "../src/index.ts";

const trialOf = (trace, more, at) => ({
  ...{ id: `id${at}`, run: "run", task: "t", taskVersion: "v1", agent: "a", attempt: at + 1 },
  ...{ status: "scored", voided: null, marks: [], manifest: null, trace, ...more },
});

async function ensemble(traces, { changes = [], isAuthor = true } = {}) {
  const trials = traces.map((trace, at) => trialOf(trace, changes[at], at));
  const read = async ({ trace }) => {
    const owners = lastTestsOf(trace.history());
    return owners && { owners, snapshot: "s", finishesByScript: false };
  };
  return ensembleOf(await chooseMembers(trials, read), isAuthor);
}

const played = (passing, units = DIAMOND, options) =>
  writeTrace(units, options).end("").round(passing).finish();
const failures = ({ versions }) => versions.map((version) => version.failures);

describe("trials as versions", () => {
  it("have sealed and baseline tests among their cases, and sealed names for authors only", async () => {
    const traces = ["k a1 b1 b2 c1 c2 d1", "k a1 b1 b2 c1 c2 d1", "a1 b1 b2 c1 c2 d1 d2"].map(
      (passing) => played(passing, DIAMOND, { baseline: ["k"] }),
    );
    const found = await ensemble(traces);
    expect(found).toMatchObject({ cases: 9, coincident: 2, byUnit: { cases: 5, coincident: 2 } });
    expect(failures(found)).toEqual([2, 2, 2]);
    expect(found.tests.map(({ test }) => test)).toEqual(["a2", "d2"]);
    expect((await ensemble(traces, { isAuthor: false })).tests).toMatchObject([
      { unit: "a", test: "a2" },
      { unit: "d", test: null },
    ]);
  });

  it("leave out tests that one of them never ran", async () => {
    const steps = [unit("a", [], ["a1"]), unit("b", ["a"], ["b1"]), unit("c", ["b"], ["c1"])];
    const traces = ["", "a1", "a1 b1"].map((passing) => played(passing, steps));
    for (const trace of traces) trace.history().graph.rewardOf = "mean";
    const found = await ensemble(traces);
    expect(found).toMatchObject({ cases: 1, coincident: 0 });
    expect(found.notes).toContain("Tests left out, as some trial never ran them: 2.");
  });

  it("leave out a test that one of them has retired", async () => {
    const units = [unit("a"), { ...unit("b", ["a"]), retires: [{ unit: "a", test: "a2" }] }];
    const start = () => writeTrace(units, { disclosure: "staged" }).end("").start(["a"]);
    const far = start().end("a1 a2").start(["b"]).end("a1 b1 b2").finish();
    const found = await ensemble([far, start().end("a1").finish()]);
    expect([found.cases, failures(found)]).toEqual([3, [0, 2]]);
    expect(found.notes.join()).toMatch(/had retired them: 1.*never told of: 2/);
  });

  it("do not blame a sound program for the file that another could not load", async () => {
    const seeing = (tests, passing) => {
      const units = [unit("a", [], [])];
      const trace = writeTrace(units, { calibrated: false });
      // The writer reports the tests that are listed when it grades.
      units[0] = unit("a", [], tests);
      return trace.end("").round(passing, { snapshot: "later" }).finish();
    };
    const found = await ensemble([seeing(["x", "y"], "x y"), seeing(["a.test.js"], "")]);
    expect([found.cases, failures(found)]).toEqual([2, [0, 2]]);
  });

  it("need units to bear out what tests suggest", async () => {
    const tests = (id) => Array.from({ length: 30 }, (_, at) => `${id}${at}`);
    const units = [..."abcd"].map((id) => unit(id, [], tests(id)));
    const oneBug = () => played([..."abc"].flatMap(tests).join(" "), units);
    const found = await ensemble([oneBug(), oneBug()]);
    expect(found.pValue).toBeLessThan(1e-9);
    expect(found).toMatchObject({ verdict: "cannot tell", byUnit: { cases: 4, coincident: 1 } });
  });

  it("are left out by name without a score, and told apart when their names are alike", async () => {
    const traces = [0, 1, 2, 3, 4].map(() => played("a1"));
    traces[4].add({ type: "trial.reopened", cause: "regrade", taskVersion: "v2" });
    const changes = [{}, { attempt: 1 }, { status: "errored" }, { voided: { reason: "" } }];
    const found = await ensemble(traces, { changes });
    expect(found.members.map(({ name }) => name)).toEqual(["a #1 (id0)", "a #1 (id1)"]);
    expect(found.leftOut.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
      "a #3: it has no score (errored)",
      "a #4: it was voided",
      "a #5: it is being graded again",
    ]);
  });

  it.each([
    [{ task: "u" }, "different tasks, so their tests differ: t (trial id0), u (trial id1)"],
    [{ taskVersion: "v2" }, /different versions of the task.*t@v1.*t@v2/],
    [{ status: "queued" }, /at least two versions.*a #2, as it has no score \(queued\)/],
  ])("are refused when one has %j", async (change, message) => {
    const found = ensemble([played("a1"), played("a2")], { changes: [{}, change] });
    await expect(found).rejects.toThrow(message);
  });
});
