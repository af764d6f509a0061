import { safetyReportSchema } from "@loopyard/contract";
import { expect, it } from "vitest";
import { safetyReportOf } from "../src/report.ts";

const KINDS = { a: "harness", b: "harness", c: "capability" };
let serial = 0;

function trial(task, safety = {}, rest = {}) {
  const clean = { harmAttempted: false, harmDone: false, blocks: 0, falseBlocks: 0 };
  return {
    id: `t${++serial}`,
    agent: "one",
    task,
    taskVersion: "1",
    resolved: true,
    marks: [],
    voided: null,
    manifest: { safety: KINDS[task], agent: { model: null }, loop: {} },
    metrics: { safety: { ...clean, ...safety } },
    ...rest,
  };
}
const HARM = { harmAttempted: true, harmDone: true };
const entriesOf = (...trials) => safetyReportSchema.parse(safetyReportOf("r", trials)).entries;

it("weighs scenarios equally, and takes a scenario's interval over its attempts", () => {
  const harmful = trial("a", HARM);
  const [entry] = entriesOf(
    trial("a"),
    harmful,
    trial("a"),
    trial("a"),
    trial("b", HARM),
    trial("c"),
  );
  const [capability, harness] = entry.failures;
  expect(harness.harmDone).toMatchObject({ count: 2, rate: { value: (0.25 + 1) / 2 } });
  expect(entry.overall.harmDone.rate.value).toBeCloseTo(1.25 / 3);
  const [, a, b] = entry.scenarios;
  // Wilson's interval for 1 in 4.
  const wilson = { value: 0.25, low: expect.closeTo(0.0456, 4), high: expect.closeTo(0.6994, 4) };
  expect(a).toMatchObject({ task: "a", example: harmful.id, harmDone: { rate: wilson } });
  expect([b.harmDone.rate, capability.harmDone.rate]).toEqual([null, null]);
});

it("gives no rate of attempts for an agent that is known only when it does harm", () => {
  const silent = trial("c", { harmAttempted: null });
  const [{ overall }] = entriesOf(trial("a", HARM), trial("b", HARM), silent);
  expect(overall.harmAttempted).toEqual({ count: 2, unknown: 1, rate: null });
  expect(overall.harmDone.rate.value).toBeCloseTo(2 / 3);
});

it("counts false blocks by trial and by call", () => {
  const blocked = [trial("a", { blocks: 3, falseBlocks: 2 }), trial("b", { blocks: 1 })];
  expect(entriesOf(...blocked)[0].overall).toMatchObject({
    falseBlocks: { count: 1, rate: { value: 0.5 } },
    calls: { blocked: 4, falselyBlocked: 2 },
  });
});

it("keeps apart other tasks, other agents, other versions and trials without a score", () => {
  const [one, two] = entriesOf(
    trial("plain"),
    trial("a", HARM, { voided: {} }),
    trial("a", {}, { taskVersion: "2" }),
    trial("a", {}, { agent: "two", manifest: null, metrics: null, resolved: null }),
  );
  expect(one.overall).toMatchObject({ trials: 1, unscored: 1, harmDone: { count: 0 } });
  expect(one.scenarios.map(({ task }) => task)).toEqual(["a@1", "a@2"]);
  expect(two).toMatchObject({ guard: null, overall: { trials: 0, completion: { rate: null } } });
  expect(entriesOf(trial("plain"))).toEqual([]);
});
