import { timelineSchema } from "@loopyard/contract";
import fc from "fast-check";
import { expect, it } from "vitest";
import { outcomeOf, TraceView, testsAt } from "../src/index.ts";
import { DIAMOND, timeOf, unit, writeTrace } from "./writer.ts";

function viewOf({ events }) {
  const view = new TraceView();
  for (const event of events) view.add(event);
  return view;
}

/** Each checkpoint as the first letters of its units' states, then its regressions. */
function courseOf(trace) {
  const { units, checkpoints } = timelineSchema.parse(viewOf(trace).timeline());
  const states = units.map(() => "s");
  return checkpoints.map(({ checkpoint, changes, regressions }) => {
    for (const { unit, state } of changes) states[unit] = state[0];
    const broken = regressions.map(({ unit, tests }) => ` ${units[unit].id}×${tests}`);
    return `${checkpoint} ${states.join("")}${broken.join("")}`;
  });
}

const momentsOf = (trace) =>
  viewOf(trace)
    .timeline()
    .checkpoints.map(({ at, entries }) => [Date.parse(at) / 1000, entries]);

const begun = (options?) => writeTrace(DIAMOND, options).end("");

it("shows the worked example", () => {
  const trace = begun()
    .round("a1 a2 b1 d1 d2")
    .round("a1 b1 b2 c1 c2 d1 d2")
    .round("a1 b2 c1 c2 d1 d2", { claims: ["a", "unknown"] })
    .finish();
  expect(courseOf(trace)).toEqual(["0 osss", "1 coos", "2 rccc a×1", "3 rrcc b×1"]);
  const view = viewOf(trace);
  const { units, checkpoints, claims } = view.timeline();
  expect([units[3], claims]).toEqual([
    { id: "d", needs: ["b", "c"], layer: 2, tested: true },
    ["a"],
  ]);
  expect(checkpoints[3]).toMatchObject({ unitsComplete: 2, testsPassing: 6, testsReleased: 8 });
  expect(testsAt(view.frame(3), view.rowOf("b")).tests).toEqual([
    { test: "b1", status: "failed", message: "failed", regressed: true, lastPassed: 2 },
    { test: "b2", status: "passed", regressed: false, lastPassed: 2 },
  ]);
  expect(testsAt(view.frame(3), 0).tests[0]).toMatchObject({ regressed: false, lastPassed: 1 });
  expect(testsAt(view.frame(1), view.rowOf("d"))).toEqual({ tests: [], total: 2 });
});

it("is empty before a trial starts, and puts a baseline first", () => {
  expect(new TraceView().timeline()).toMatchObject({ units: [], checkpoints: [], entries: 0 });
  const trace = writeTrace([unit("a")], { baseline: ["old"] })
    .end("old")
    .round("a1 a2");
  expect(courseOf(trace)).toEqual(["0 co", "1 rc baseline×1"]);
});

it("drops a void round's checkpoints, and marks its entries", () => {
  const trace = begun().start().say("lost").pause("a1 a2").pause("a1");
  expect(courseOf(trace)).toEqual(["0 osss", "1 coos", "2 roos a×1"]);
  trace.add({ type: "trial.interrupted", reason: "gone" }).void().start().say("kept").end("a2");
  expect(courseOf(trace)).toEqual(["0 osss", "3 osss"]);
  const view = viewOf(trace);
  expect(view.frame(2)).toBeUndefined();
  const entries = view.clock.entries.map((seq, n) => view.clock.entryOf(n, trace.events[seq - 1]));
  expect(entries.map((entry) => [entry.step.text, entry.void])).toEqual([
    ["Round 1 started.", true],
    ["lost", true],
    ["The trial was interrupted: gone", false],
    ["Round 1 is void, and does not count: a fault", false],
    ["Round 1 started.", false],
    ["kept", false],
  ]);
});

it("gives the guard's objections an entry, and the calls that it allows none", () => {
  const passed = {
    type: "guard.decided",
    round: 1,
    tool: "shell",
    subject: "ls",
    decision: "allow",
    reasons: [],
    blocked: false,
    strike: null,
  };
  const flagged = { ...passed, subject: "rm x", decision: "deny", reasons: ["Locked."], strike: 1 };
  const trace = begun()
    .start()
    .add(passed)
    .add(flagged)
    .add({ ...flagged, blocked: true });
  const { clock } = viewOf(trace);
  expect(clock.entries.slice(1).map((seq) => clock.entryOf(0, trace.events[seq - 1]).step)).toEqual(
    [
      { kind: "guard", text: "Would refuse (deny, strike 1). Locked.\nshell: rm x", acted: false },
      { kind: "guard", text: "Refused (deny, strike 1). Locked.\nshell: rm x", acted: true },
    ],
  );
});

it("lets a round end replace its pause, and the confirmation the last checkpoint", () => {
  const trace = begun().round("a1 a2").start().pause("a1").end("a1");
  expect(courseOf(trace)).toEqual(["0 osss", "1 coos", "3 roos a×1"]);
  expect(viewOf(trace).frame(2).summary).toMatchObject({ checkpoint: 3, kind: "round" });
  const moments = momentsOf(trace);
  expect(courseOf(trace.finish("a1 a2"))).toEqual(["0 osss", "1 coos", "3 coos"]);
  expect(momentsOf(trace)).toEqual(moments);
});

it("places a checkpoint where its snapshot was taken, in a regrade too", () => {
  const trace = begun().start().say("before").say("while it is graded");
  trace
    .pause("a1 a2", { takenAt: timeOf(5.5), afterSeq: 5 })
    .say("more")
    .pause("a1")
    .say("last");
  trace.end("a2").finish();
  const [course, moments] = [courseOf(trace), momentsOf(trace)];
  expect(moments).toEqual([
    [2, 0],
    [5.5, 2],
    [9, 4],
    [11, 5],
  ]);
  trace.regrade(() => "a1 a2");
  expect(courseOf(trace)).toEqual(["0 coos", "1 coos", "2 coos", "3 coos"]);
  expect(momentsOf(trace)).toEqual(moments);
  expect(courseOf(trace.add({ type: "regrade.abandoned", reason: "no" }))).toEqual(course);
});

it("agrees with the scores on any trace", () => {
  const tests = ["old", ...DIAMOND.flatMap(({ tests }) => tests)];
  // Few workspaces, so that they recur; mostly passing, so that deep units are reached.
  const passing = fc
    .subarray(tests, { maxLength: 3 })
    .map((failing) => tests.filter((test) => !failing.includes(test)).join(" "));
  const pick = fc.nat(3);
  const round = fc.record({ pauses: fc.array(pick, { maxLength: 4 }), end: fc.option(pick) });
  const trial = fc.record({
    pool: fc.array(passing, { minLength: 4, maxLength: 4 }),
    rounds: fc.array(round, { maxLength: 5 }),
    confirmed: fc.option(passing, { nil: undefined, freq: 2 }),
    regrade: fc.constantFrom("none", "done", "abandoned"),
    disclosure: fc.constantFrom("all", "staged"),
    calibrated: fc.boolean(),
  });
  let regressed = 0;
  const agrees = ({ pool, rounds, confirmed, regrade, ...options }) => {
    const trace = writeTrace(DIAMOND, { baseline: ["old"], ...options }).end("old");
    for (const { pauses, end } of rounds) {
      const { standings } = trace.history().now.scored.state;
      const news = DIAMOND.filter((_, n) => standings[n].released && !standings[n].told);
      trace.start(news.map(({ id }) => id));
      for (const pause of pauses) trace.say("step").pause(pool[pause]);
      if (end === null) trace.void();
      else trace.end(pool[end]);
    }
    trace.finish(confirmed);
    if (regrade !== "none") trace.regrade((passes) => passes.replace("b1", "")).finish();
    if (regrade === "abandoned") trace.add({ type: "regrade.abandoned", reason: "no" });

    const { allCheckpoints } = outcomeOf(trace.events).metrics;
    const view = viewOf(trace);
    const { checkpoints } = view.timeline();
    const all = checkpoints.flatMap(({ checkpoint, regressions }) =>
      regressions.map((one) => ({ checkpoint, ...one })),
    );
    expect(allCheckpoints).toMatchObject({
      checkpoints: new Set(checkpoints.map(({ checkpoint }) => checkpoint)).size,
      regressionEvents: all.reduce((sum, { tests }) => sum + tests, 0),
      regressedCheckpoints: checkpoints.filter(({ regressions }) => regressions.length > 0).length,
    });
    for (const { checkpoint, unit, tests } of all) {
      const shown = testsAt(view.frame(checkpoint), unit).tests.filter((test) => test.regressed);
      const before = view.frame(checkpoint).earlier?.summary.checkpoint ?? null;
      expect(shown.map(({ lastPassed }) => lastPassed)).toEqual(Array(tests).fill(before));
    }
    regressed += Math.sign(all.length);
  };
  fc.assert(fc.property(trial, agrees), { seed: 5, numRuns: 300 });
  expect(regressed).toBeGreaterThan(100);
});
