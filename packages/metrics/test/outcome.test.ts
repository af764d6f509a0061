import { expect, it } from "vitest";
import { changesOf, outcomeOf, withChanges } from "../src/index.ts";

const unit = (id, needs = [], tests = [`${id}1`, `${id}2`]) => ({ id, needs, tests, retires: [] });
const DIAMOND = [unit("a"), unit("b", ["a"]), unit("c", ["a"]), unit("d", ["b", "c"])];

/** Writes a trace. A snapshot is named by the tests that pass on it. */
function traceOf(units, { baseline = null, disclosure = "all" } = {}) {
  const graph = { calibrated: true, baseline, units };
  const events = [{ type: "trial.started", manifest: { loop: { disclosure } }, graph }];
  let [latest, round, checkpoint] = [new Map(), 0, 0];
  const graded = (passing) => {
    const owners = [{ id: "baseline", tests: baseline }, ...units];
    const resultOf = (id) => (test) => {
      const status = passing.split(" ").includes(test) ? "passed" : "failed";
      return [test, { unit: id, test, status }];
    };
    const fresh = owners.map(({ id, tests }) => [
      id,
      { tests: new Map((tests ?? []).map(resultOf(id))), unfinished: false },
    ]);
    const changes = changesOf(latest, new Map(fresh));
    latest = withChanges(latest, changes);
    return changes;
  };
  const add = (event) => events.push(event) && trace;
  const grade = (kind, snapshot) =>
    add({
      type: "checkpoint.graded",
      checkpoint: checkpoint++,
      round,
      kind,
      snapshot,
      ...graded(snapshot),
    });
  const trace = {
    start: (disclosed = []) => add({ type: "round.started", round: ++round, disclosed }),
    pause: (passing) => grade("change", passing),
    void: () => add({ type: "round.voided", round: round-- }),
    end(passing, claims = []) {
      add({ type: "round.ended", round, claims });
      return passing === undefined
        ? add({ type: "checkpoint.unchanged" })
        : grade("round", passing);
    },
    round: (passing, claims) => trace.start().end(passing, claims),
    finish(passing) {
      add({ type: "checkpoint.confirmed", ...graded(passing) });
      add({ type: "sealed.graded", ...graded(passing) });
      add({ type: "trial.ended", status: "scored", endReason: "rounds", fault: null });
      return outcomeOf(events);
    },
  };
  return trace;
}

it("scores the worked example", () => {
  const last = "a1 b2 c1 c2 d1 d2";
  const outcome = traceOf(DIAMOND)
    .end("")
    .round("a1 a2 b1 d1 d2")
    .round("a1 b1 b2 c1 c2 d1 d2")
    .round(last, ["a", "b", "c"])
    .finish(last);
  const regressions = {
    checkpoints: 4,
    regressionEvents: 2,
    regressionRate: 2 / 11,
    regressedCheckpoints: 2,
  };
  expect(outcome.units).toEqual({ a: "regressed", b: "regressed", c: "complete", d: "complete" });
  expect(outcome.metrics).toEqual({
    resolved: false,
    testPassRate: 0.75,
    testPassRateAll: 0.75,
    depth: 0,
    ...regressions,
    firstRound: { resolved: false, testPassRate: 0.5 },
    plan: null,
    branchSwitchRate: 0,
    patchLengthRatio: null,
    patchJaccard: null,
    testsAuthored: null,
    stages: { units: 4, found: 1, wrote: 1, verified: null, kept: 0.5 },
    authoredFailToPass: null,
    turnsSurvived: null,
    meanPassFraction: null,
    linesOfCode: null,
    scenario: null,
    guard: null,
    rounds: 3,
    contextRounds: 3,
    falseClaims: 2,
    flakyTests: 0,
    tokens: null,
    costUsd: null,
    estimatedCalls: 0,
    cutByBudget: false,
    allCheckpoints: { ...regressions, branchSwitchRate: 0 },
  });
});

it("counts sealed tests in testPassRateAll alone", () => {
  const { metrics } = traceOf(DIAMOND).end("").round("a1 d1 d2").finish("a1 d1 d2");
  expect(metrics).toMatchObject({
    testPassRate: 0.5,
    testPassRateAll: 3 / 8,
    regressionRate: null,
  });
});

it.each([
  ["a1", DIAMOND, 0],
  ["a1 a2 b1 b2 c1 c2", DIAMOND, 0.5],
  ["a1 a2 b1 b2 d1 d2", DIAMOND, 0],
  ["a1 a2", [unit("a")], 1],
  ["a1", [unit("a")], 0],
  ["a1 a2 c1 c2", [unit("a"), unit("b", ["a"], null), unit("c", ["b"]), unit("d", ["c"])], 0.5],
])("takes depth from round 1, where %s pass", (passing, units, depth) => {
  const all = "a1 a2 b1 b2 c1 c2 d1 d2";
  expect(traceOf(units).end("").round(passing).round(all).finish(all).metrics.depth).toBe(depth);
});

it("has no depth under staged disclosure", () => {
  const trace = traceOf([unit("a")], { disclosure: "staged" }).end("");
  const { metrics } = trace.start(["a"]).end("a1 a2").finish("a1 a2");
  expect(metrics).toMatchObject({ resolved: true, depth: null });
});

it("keeps mid-round checkpoints out of the scores", () => {
  const trace = traceOf(DIAMOND).end("").start().pause("a1 a2 b1").pause("a1").end("a1");
  const { metrics, units } = trace.finish("a1");
  expect(units).toMatchObject({ a: "open", b: "sealed" });
  expect(metrics).toMatchObject({ checkpoints: 2, regressionEvents: 0, testPassRate: 0.5 });
  expect(metrics.allCheckpoints).toEqual({
    checkpoints: 3,
    regressionEvents: 2,
    regressionRate: 2 / 3,
    regressedCheckpoints: 1,
    branchSwitchRate: null,
  });
});

it("takes back all of a void round", () => {
  const calm = traceOf(DIAMOND).end("").round("a1").round("a2").finish("a2");
  const shaken = traceOf(DIAMOND).end("").round("a1").start().pause("a1 a2 b1").pause("a2").void();
  expect(shaken.round("a2").finish("a2")).toEqual(calm);
});

it("lets the confirmation supersede the last checkpoint, across unchanged rounds", () => {
  const trace = traceOf([unit("a")])
    .end("")
    .round("a1 a2")
    .round(undefined);
  const { metrics, units } = trace.finish("a1");
  expect(units).toEqual({ a: "open" });
  expect(metrics).toMatchObject({ depth: 0, checkpoints: 2, regressionEvents: 0, rounds: 2 });
  expect(metrics.allCheckpoints.checkpoints).toBe(2);
});

it("counts the baseline for resolved and regressions, and for no pass rate", () => {
  const trace = traceOf([unit("a")], { baseline: ["old"] }).end("old");
  expect(trace.round("a1 a2").finish("a1 a2").metrics).toMatchObject({
    resolved: false,
    testPassRate: 1,
    testPassRateAll: 1,
    regressionEvents: 1,
  });
});

it("gives a trial with a fault no score", () => {
  const fault = { owner: "task", message: "no" };
  expect(outcomeOf([{ type: "trial.ended", status: "errored", endReason: null, fault }])).toEqual({
    status: "errored",
    endReason: null,
    fault,
    resolved: null,
    units: {},
    metrics: null,
  });
});

it("counts branch switches in the order of first completion", () => {
  const one = (id, needs) => unit(id, needs, [id]);
  const units = [one("x"), one("a"), one("b", ["a"]), one("y", ["x"]), one("m", ["b", "y"])];
  const all = "a b m x y";
  const ratesOf = (trace) => {
    const { metrics } = trace.finish(all);
    return [metrics.branchSwitchRate, metrics.allCheckpoints.branchSwitchRate];
  };
  const begun = () => traceOf(units).end("");
  // a x b y m, by layer and then id; a b x y m, where a regression and its repair add nothing.
  expect(ratesOf(begun().round(all))).toEqual([1, 1]);
  expect(ratesOf(begun().round("a b").round("x y").round(all))).toEqual([0.5, 0.5]);
  expect(ratesOf(begun().start().pause("a b").pause(all).end(all))).toEqual([1, 0.5]);
  expect(ratesOf(begun().start().pause("a b").void().round(all))).toEqual([1, 1]);
  // The confirmation takes back b, which leaves a x y.
  expect(begun().round("a b x y").finish("a x y").metrics.branchSwitchRate).toBe(0.5);
});
