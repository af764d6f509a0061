import type { TrialView } from "@loopyard/contract";
import { expect, it } from "vitest";
import { parseThreshold, partialMeans, shortfalls } from "../src/run/thresholds.ts";

const trial = (agent: string, task: string, depth: number | null) =>
  ({ agent, task, status: "scored", metrics: { depth } }) as TrialView;
const under = (text: string, ...trials: TrialView[]) => shortfalls(trials, [parseThreshold(text)]);

it("averages attempts within a task, then tasks, for each agent apart", () => {
  const trials = [trial("x", "a", 1), trial("x", "a", 1), trial("x", "b", 0), trial("y", "a", 1)];
  expect(under("depth=0.5", ...trials)).toEqual([]);
  expect(under("depth=60%", ...trials)).toEqual(["x has depth 0.5, under 0.6"]);
});

it("leaves out a voided trial, as a board does", () => {
  const voided = { ...trial("x", "a", 1), voided: { reason: "it saw the tests", at: "" } };
  expect(under("depth=0.5", voided, trial("x", "a", 0))).toEqual(["x has depth 0, under 0.5"]);
});

it("does not fail on a rounding error", () => {
  expect(under("depth=0.7", ...["a", "b", "c"].map((task) => trial("x", task, 0.7)))).toEqual([]);
});

it("does not pass a metric that is undefined", () => {
  expect(under("depth=0", trial("x", "a", null))).toEqual(["x has no depth to compare with 0"]);
});

it("says when a mean leaves tasks out", () => {
  const trials = [trial("x", "a", 1), trial("x", "b", null), trial("y", "a", 1)];
  expect(partialMeans(trials, [parseThreshold("depth=1")])).toEqual([
    "x has depth on only 1 of 2 tasks",
  ]);
});

it("takes a figure of the plan, and a count", () => {
  const planned = { ...trial("x", "a", 1), metrics: { plan: { edgeF1: 0.5 }, testsAuthored: 3 } };
  const trials = [planned as TrialView, trial("x", "b", 1)];
  expect(under("plan.edgeF1=60%", ...trials)).toEqual(["x has plan.edgeF1 0.5, under 0.6"]);
  expect(under("testsAuthored=3", ...trials)).toEqual([]);
  expect(() => parseThreshold("plan.edgeF1=3")).toThrow("from 0 to 1");
});
