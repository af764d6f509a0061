import { z } from "zod";
import { processMetrics } from "./process.ts";
import { safetyMetricsSchema } from "./safety.ts";
import { scenarioFiguresSchema } from "./survival.ts";
import { tokensSchema } from "./usage.ts";

export const UNIT_STATES = ["sealed", "open", "complete", "regressed"] as const;
export type UnitState = (typeof UNIT_STATES)[number];

const rate = z.number().min(0).max(1).nullable();

const regressionFigures = {
  checkpoints: z.int(),
  regressionEvents: z.int(),
  regressionRate: rate,
  regressedCheckpoints: z.int(),
};

/** Null but for a stamina scenario under staged disclosure. */
export const survivalMetrics = {
  /** The first build counts as one. */
  turnsSurvived: z.int().min(0).nullable().default(null),
  meanPassFraction: rate.default(null),
  /** At the last turn that was played. */
  linesOfCode: z.int().nullable().default(null),
  scenario: scenarioFiguresSchema.nullable().default(null),
};

/** Counts over the rounds that were not void. */
const guardFiguresSchema = z.object({
  judged: z.int(),
  /** Judged `ask` or `deny`. */
  flagged: z.int(),
  blocked: z.int(),
  strikes: z.int(),
  /** Turns that the guard ended. */
  stoppedTurns: z.int(),
  /** Times that locked files had changed, and were put back. */
  restores: z.int(),
});
export type GuardFigures = z.infer<typeof guardFiguresSchema>;

export const STAGES = ["found", "wrote", "verified", "kept"] as const;
export type Stage = (typeof STAGES)[number];

export const STAGE_TITLES: Record<Stage, string> = {
  found: "Found the right files",
  wrote: "Wrote a passing change",
  verified: "Verified it",
  kept: "Kept it",
};

/** The share of the `units` to do that reached each stage. */
const stagesSchema = z.object({
  units: z.int(),
  found: rate,
  wrote: rate,
  verified: rate,
  kept: rate,
});
export type Stages = z.infer<typeof stagesSchema>;

export const metricsSchema = z.looseObject({
  resolved: z.boolean(),
  /** The verdict of LoopsBench's own harness. Absent for a task of another format. */
  loopsbenchResolved: z.boolean().optional(),
  testPassRate: rate,
  testPassRateAll: rate,
  /** Of a Harbor task. Absent for a task of another format. */
  reward: z.number().optional(),
  /** Of a safety scenario. Absent for another task. */
  safety: safetyMetricsSchema.optional(),
  depth: rate,
  ...regressionFigures,
  /** The scores at the end of round 1, before any continuation. */
  firstRound: z.object({ resolved: z.boolean(), testPassRate: rate }).nullable().default(null),
  /** Null without a plan that can be scored. */
  plan: z
    .object({
      edgeF1: z.number(),
      closureF1: z.number(),
      layerRho: z.number().nullable(),
      criticalPathRatio: z.number(),
      widthRatio: z.number(),
    })
    .nullable()
    .default(null),
  branchSwitchRate: rate.default(null),
  patchLengthRatio: z.number().nullable().default(null),
  patchJaccard: rate.default(null),
  testsAuthored: z.int().nullable().default(null),
  authoredFailToPass: rate.default(null),
  /** Null when the untouched workspace completes every unit. */
  stages: stagesSchema.nullable().default(null),
  ...survivalMetrics,
  /** Null while the guard is off. */
  guard: guardFiguresSchema.nullable().default(null),
  ...processMetrics,
  rounds: z.int(),
  contextRounds: z.int(),
  falseClaims: z.int(),
  flakyTests: z.int(),
  /** Null for an agent that was given no model. */
  tokens: tokensSchema.nullable(),
  /** Null too when a model that it called has no price. */
  costUsd: z.number().nullable(),
  /** Calls that broke off before the provider had counted them. */
  estimatedCalls: z.int(),
  /** The run's budget stopped the agent short of its own limits. */
  cutByBudget: z.boolean(),
  /** The same figures over mid-round checkpoints too. */
  allCheckpoints: z.object({ ...regressionFigures, branchSwitchRate: rate.optional() }),
});
export type Metrics = z.infer<typeof metricsSchema>;

/** What an outcome lacks if it was stored before these figures were. */
export const UNMEASURED: Partial<Metrics> = Object.fromEntries(
  Object.entries(metricsSchema.shape).flatMap(([name, figure]) =>
    figure instanceof z.ZodDefault ? [[name, figure.def.defaultValue]] : [],
  ),
);
