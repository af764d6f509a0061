import { effectsReportSchema } from "@loopyard/contract";
import { describe, expect, it } from "vitest";
import { reportEffects } from "../src/index.ts";
import { matrix, subject } from "./subjects.ts";

const FACTORS = { model: ["a/small", "a/large"], feedback: ["none", "names"] };
const won = (isWon, more) => ({ resolved: Number(isWon), testPassRate: isWon ? 1 : 0.5, ...more });
const report = (subjects) => effectsReportSchema.parse({ runs: [], ...reportEffects(subjects) });

describe("the effects of a matrix", () => {
  /** The large model resolves 30 tasks of 40 for $3 each, and the small one 10 for $1. */
  const priced = ({ model }, task) =>
    model === "a/large"
      ? won(task < 30, { costUsd: 3, tokens: 500, timeMs: 1000 })
      : won(task < 10, { costUsd: 1, tokens: 700, timeMs: 4000 });

  it("gives each level against the first, with the cost of a gain", () => {
    const { effects, confidence, warnings, design } = report(matrix(FACTORS, 40, priced));
    expect({ confidence, warnings, design }).toEqual({
      confidence: 0.9875,
      warnings: [],
      design: "matrix",
    });
    expect(effects).toMatchObject([
      {
        ...{ factor: "model", level: "a/large", against: "a/small", pairs: 2 },
        resolveRate: { value: 0.5, tasks: 40, verdict: "better" },
        testPassRate: { value: 0.25, verdict: "better" },
        extra: { costUsd: 2, tokens: -200, timeMs: -3000 },
        costUsdPerExtraResolved: 4,
      },
      {
        factor: "feedback",
        resolveRate: { value: 0, verdict: "cannot tell" },
        costUsdPerExtraResolved: null,
      },
    ]);
  });

  it("widens its intervals with the number of effects, so that they agree with the verdicts", () => {
    const wins = ({ model }, task) => won(model === "a/large" && task < 7);
    const [alone] = report(matrix({ model: FACTORS.model }, 20, wins)).effects;
    const [among] = report(matrix(FACTORS, 20, wins)).effects;
    expect([alone.resolveRate.verdict, among.resolveRate.verdict]).toEqual([
      "better",
      "cannot tell",
    ]);
    expect(among.resolveRate.pValue).toBeCloseTo(2 * alone.resolveRate.pValue, 12);
    expect([alone.resolveRate.low > 0, among.resolveRate.low > 0]).toEqual([true, false]);
  });

  it("warns when the entry that gets further looks worse on released tests", () => {
    const ratesOf = (all) => (cell) =>
      cell.model === "a/large"
        ? won(false, { testPassRate: 0.4, testPassRateAll: all })
        : won(false, { testPassRate: 0.9, testPassRateAll: 0.2 });
    expect(report(matrix(FACTORS, 20, ratesOf(0.4))).warnings).toEqual([
      expect.stringContaining("model=a/large is worse on released tests, but passes more of all"),
    ]);
    expect(report(matrix(FACTORS, 20, ratesOf(0.1))).warnings).toEqual([]);
  });

  it("cannot tell from three tasks, however many attempts they have", () => {
    const certain = ({ model }) => Array(200).fill(won(model === "a/large", { costUsd: 1 }));
    const [effect] = report(matrix(FACTORS, 3, certain)).effects;
    expect(effect.resolveRate).toMatchObject({ value: 1, tasks: 3, verdict: "cannot tell" });
    expect(effect.resolveRate.low).toBeLessThan(0);
    expect(effect.costUsdPerExtraResolved).toBeNull();
    expect(report(matrix(FACTORS, 3, () => undefined)).effects[0]).toMatchObject({
      resolveRate: null,
      extra: { costUsd: null },
    });
  });

  it("does not credit a factor with another's effect when a cell has no scores", () => {
    const holed = (cell, task) =>
      cell.model === "a/small" && cell.feedback === "names" ? undefined : priced(cell, task);
    const subjects = matrix(FACTORS, 40, holed);
    subjects[1].leftOut = { errored: 40 };
    const { effects, entries, warnings } = report(subjects);
    expect(effects.map(({ resolveRate }) => resolveRate.value)).toEqual([0.5, 0]);
    expect(entries[1]).toMatchObject({ trials: { counted: 0, all: 40 }, resolveRate: null });
    expect(warnings).toEqual([expect.stringContaining("40 errored")]);
  });

  it("knows no cost if one trial has no price", () => {
    const subjects = matrix(FACTORS, 40, priced);
    subjects[3].observations[7].figures.costUsd = null;
    const { effects, entries } = report(subjects);
    expect(effects[0]).toMatchObject({
      extra: { costUsd: null, tokens: -200 },
      costUsdPerExtraResolved: null,
    });
    expect(entries.map(({ costUsd }) => costUsd)).toEqual([1, 1, 3, null]);
  });

  it("warns when one factor's levels differ in two components", () => {
    const sides = [{}, { version: "v2", model: "b/other" }].map((system, at) =>
      subject(`agent ${at}`, system, 2, () => won(true), { agent: String(at) }),
    );
    expect(report(sides).warnings).toEqual([
      expect.stringContaining("differ in 2 components (agent and model)"),
    ]);
  });

  it("refuses trials of different task versions, by name", () => {
    const subjects = matrix(FACTORS, 3, priced);
    subjects[2].observations[1].version = "2";
    expect(() => report(subjects)).toThrow(
      "different task versions cannot be paired: t1 (1 and 2)",
    );
  });
});

describe("the effects of a run without a matrix", () => {
  const entry = (name, system, upTo = 0) => subject(name, system, 20, (task) => won(task < upTo));

  it("compares the entries that differ in one component, and warns of the others", () => {
    const { design, effects, warnings } = report([
      entry("plain", {}),
      entry("told", { feedback: "names" }, 15),
      entry("other", { version: "v2", guard: "enforce" }, 20),
    ]);
    expect(design).toBe("manifests");
    expect(effects).toMatchObject([
      { factor: "feedback", level: "names", against: "none", resolveRate: { value: 0.75 } },
    ]);
    expect(warnings).toEqual([
      expect.stringContaining('"plain" and "other" differ in 2 components (agent and guard)'),
      expect.stringContaining("3 components (agent, feedback and guard)"),
    ]);
  });

  it("takes a single round for one change, and entries that are alike for one entry", () => {
    const once = entry("once", { policy: "single", rounds: 1 });
    const { effects, entries, warnings } = report([once, entry("a", {}, 20), entry("b", {}, 10)]);
    expect(effects).toMatchObject([{ factor: "loop", resolveRate: { value: 0.75 } }]);
    expect([entries[1].trials.counted, warnings]).toEqual([40, []]);
    expect(report([once])).toMatchObject({
      effects: [],
      warnings: [expect.stringContaining("nothing to compare")],
    });
  });

  it("takes the pipeline, with its own gate, for one change from a gated loop", () => {
    const gated = entry("gated", { gate: "baseline" });
    const { effects, warnings } = report([gated, entry("roles", { policy: "pipeline" }, 15)]);
    expect(effects).toMatchObject([{ factor: "loop", level: "pipeline", against: "continuation" }]);
    expect(warnings).toEqual([]);
  });

  it("averages a stage over the trials in which it is known", () => {
    const figures = (task) => won(false, { found: task, wrote: 0.5, verified: null, kept: 0 });
    expect(report([subject("a", {}, 2, figures)]).entries[0].stages).toMatchObject({
      found: { value: 0.5, tasks: 2 },
      verified: null,
      kept: { value: 0 },
    });
  });
});
