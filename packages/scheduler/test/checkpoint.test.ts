import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  ancestry,
  checkpoint,
  initialState,
  isResolved,
  layersOf,
  prerequisitesFirst,
  scheduleOf,
  tell,
  unitStateOf,
} from "../src/index.ts";
import { naiveModel } from "./naive.ts";

const unit = (id, needs = [], tests = [`${id}1`, `${id}2`], retires = []) => ({
  id,
  needs,
  tests,
  retires,
});
const graphOf = (units, more = {}) => ({ calibrated: true, baseline: null, units, ...more });

/** Drives the scheduler with a set of passing tests, or with each owner's own statuses. */
function drive(graph, disclosure = "all") {
  const schedule = scheduleOf(graph, disclosure);
  let state = initialState(schedule);
  return {
    tell(ids) {
      state = tell(schedule, state, ids);
    },
    checkpoint(passing, kind = "round", reported = undefined) {
      const waves = checkpoint(schedule, state, kind);
      const asked = [];
      const resultsOf = (id) => {
        const statuses =
          reported?.[id]?.tests ?? Object.fromEntries([...passing].map((test) => [test, "passed"]));
        const tests = Object.entries(statuses).map(([test, status]) => [test, { test, status }]);
        return [id, { tests: new Map(tests), unfinished: reported?.[id]?.unfinished ?? false }];
      };
      let next = waves.next();
      for (; !next.done; next = waves.next(new Map(next.value.map(resultsOf)))) {
        asked.push(...next.value);
      }
      state = next.value.state;
      const { frontier, obligations, regressions, testsPassing, testsReleased } =
        next.value.progress;
      return {
        asked: asked.sort(),
        states: graph.units.map(({ id }) =>
          unitStateOf(state.standings[schedule.byId.get(id).position]),
        ),
        frontier: frontier.sort(),
        obligations,
        regressions: regressions.map(({ test }) => test).sort(),
        testsPassing,
        testsReleased,
        resolved: isResolved(state),
      };
    },
  };
}

const words = (text) => new Set(text.split(" ").filter(Boolean));

it("follows the worked example", () => {
  const trial = drive(
    graphOf([unit("a"), unit("b", ["a"]), unit("c", ["a"]), unit("d", ["b", "c"])]),
  );
  const steps = ["", "a1 a2 b1 d1 d2", "a1 b1 b2 c1 c2 d1 d2", "a1 b2 c1 c2 d1 d2"].map((passing) =>
    trial.checkpoint(words(passing)),
  );
  expect(steps.map((step) => [step.asked.join(""), step.obligations, step.regressions])).toEqual([
    ["a", 0, []],
    ["abc", 0, []],
    ["abcd", 3, ["a2"]],
    ["abcd", 8, ["b1"]],
  ]);
  expect(steps[3]).toMatchObject({
    states: ["regressed", "regressed", "complete", "complete"],
    testsPassing: 6,
    testsReleased: 8,
    resolved: false,
  });
});

it("does not release a join whose prerequisites were never complete together", () => {
  const trial = drive(graphOf([unit("a"), unit("b"), unit("c", ["a", "b"])]));
  trial.checkpoint(words("a1 a2 c1 c2"));
  expect(trial.checkpoint(words("b1 b2 c1 c2")).states).toEqual([
    "regressed",
    "complete",
    "sealed",
  ]);
});

it("counts a retired test until the round that is told of the unit that retires it", () => {
  const units = [unit("a"), unit("b", ["a"], ["b1"], [{ unit: "a", test: "a2" }])];
  expect(drive(graphOf(units)).checkpoint(words("a1 b1")).resolved).toBe(true);

  const trial = drive(graphOf(units), "staged");
  expect(trial.checkpoint(words("")).asked).toEqual([]);
  trial.tell(["a"]);
  expect(trial.checkpoint(words("a1 b1")).states).toEqual(["open", "sealed"]);
  expect(trial.checkpoint(words("a1 a2 b1"))).toMatchObject({ asked: ["a"], resolved: false });
  trial.tell(["b"]);
  expect(trial.checkpoint(words("a1 b1"))).toMatchObject({ regressions: [], resolved: true });
});

describe("without a calibration", () => {
  const start = () => {
    const trial = drive(graphOf([unit("a", [], [])], { calibrated: false }));
    return (tests, unfinished = false) =>
      trial.checkpoint(new Set(), "round", { a: { tests, unfinished } });
  };

  it("needs a passing test, and a command that got to its end", () => {
    const grade = start();
    expect(grade({})).toMatchObject({ resolved: false, testsReleased: 1 });
    expect(grade({ x: "passed" }, true)).toMatchObject({ resolved: false, testsReleased: 2 });
    expect(grade({ x: "passed" })).toMatchObject({ resolved: true, testsReleased: 1 });
  });

  it("keeps expecting an id once it is seen", () => {
    const grade = start();
    grade({ x: "passed", y: "failed", unseen: "missing" });
    expect(grade({ x: "passed" })).toMatchObject({ resolved: false, testsReleased: 2 });
  });

  it("passes a test that no longer reports by its own name when all of its subtests pass", () => {
    const grade = start();
    grade({ "s > x": "failed", s: "failed" });
    expect(grade({ "s > x > 1": "passed", "s > y": "failed" }).testsPassing).toBe(2);
    expect(grade({ "s > x > 1": "passed", "s > y": "passed", s: "failed" }).testsPassing).toBe(3);
    expect(grade({ "s > x > 1": "passed", "s > y": "passed" }).resolved).toBe(true);
  });

  it("takes a unit whose 50,000 tests all go missing", () => {
    const grade = start();
    const all = (status) =>
      Object.fromEntries(Array.from({ length: 50_000 }, (_, n) => [`t${n}`, status]));
    grade(all("passed"));
    expect(grade(all("missing")).regressions).toHaveLength(50_000);
  });
});

const scenarios = fc
  .record({
    picks: fc.array(fc.record({ needs: fc.nat(255), tests: fc.nat(2), retires: fc.nat(30) }), {
      minLength: 1,
      maxLength: 8,
      size: "max",
    }),
    baseline: fc.constantFrom(null, ["base1"], ["base1", "base2"]),
    steps: fc.array(
      fc.record({ failing: fc.array(fc.nat(17), { maxLength: 4 }), isRoundEnd: fc.boolean() }),
      { maxLength: 14, size: "max" },
    ),
  })
  .map(({ picks, baseline, steps }) => {
    const units = [];
    picks.forEach((pick, index) => {
      const needs = units.filter((_, earlier) => pick.needs & (1 << earlier)).map(({ id }) => id);
      const tests = pick.tests ? [`u${index}.1`, `u${index}.2`].slice(0, pick.tests) : null;
      const own = unit(`u${index}`, needs, tests);
      units.push(own);
      const older = [...ancestry(units)(own.id)].map((id) => units.find((one) => one.id === id));
      const retirable = [{ id: "baseline", tests: baseline }, ...older].flatMap(({ id, tests }) =>
        (tests ?? []).map((test) => ({ unit: id, test })),
      );
      own.retires = retirable.slice(pick.retires, pick.retires + 2);
    });
    return { graph: graphOf(units.reverse(), { baseline }), steps };
  });

it.each(["all", "staged"])("agrees with a naive model under %s disclosure", (disclosure) => {
  const seen = new Set();
  const property = fc.property(scenarios, ({ graph, steps }) => {
    const tests = [...(graph.baseline ?? []), ...graph.units.flatMap((one) => one.tests ?? [])];
    const [real, model] = [drive(graph, disclosure), naiveModel(graph, disclosure)];
    for (const { failing, isRoundEnd } of [{ failing: [2, 3], isRoundEnd: true }, ...steps]) {
      const passing = new Set(tests.filter((_, index) => !failing.includes(index)));
      const kind = isRoundEnd ? "round" : "change";
      const wanted = model.checkpoint(passing, kind);
      expect(real.checkpoint(passing, kind)).toEqual(wanted);
      for (const state of wanted.states) seen.add(state);
      const news = model.news();
      real.tell(news);
      model.tell(news);
    }
  });
  fc.assert(property, { seed: 2608, numRuns: 500 });
  expect([...seen].sort()).toEqual(["complete", "open", "regressed", "sealed"]);
});

it("takes a chain of 20,000 units, and ids that are names in JavaScript", () => {
  const ids = ["constructor", "__proto__", ...Array.from({ length: 19_998 }, (_, n) => `u${n}`)];
  const units = ids.map((id, n) => unit(id, n ? [ids[n - 1]] : [], ["t"]));
  expect(prerequisitesFirst(units.toReversed()).order).toEqual(units);
  expect(layersOf(units).get("u19997")).toBe(19_999);
  expect(drive(graphOf(units)).checkpoint(words("t")).resolved).toBe(true);
});

it("finds a cycle", () => {
  const units = [unit("x", ["a"]), unit("a", ["b"]), unit("b", ["a"])];
  expect(prerequisitesFirst(units)).toEqual({ cycle: ["a", "b", "a"] });
});
