import { z } from "zod";
import { intervalSchema } from "./board.ts";
import { query, type Requests, route } from "./client-requests.ts";
import { STAGES } from "./metrics.ts";

export const MAX_RUNS_IN_EFFECTS = 20;

/** A level's mean less the first level's. The interval allows for the report's other effects. */
const gapSchema = intervalSchema.extend({
  /** Multiplied by the number of verdicts in the report, two for each effect. */
  pValue: z.number(),
  verdict: z.enum(["better", "worse", "cannot tell"]),
  /** When it cannot tell, about how many more tasks would. Null with nothing to go by. */
  moreTasks: z.int().nullable(),
});
export type Gap = z.infer<typeof gapSchema>;

/** For one trial, each task weighing alike. Null where any trial's is unknown. */
const outlaySchema = z.object({
  costUsd: z.number().nullable(),
  tokens: z.number().nullable(),
  /** The agent's own time. */
  timeMs: z.number().nullable(),
});
export type Outlay = z.infer<typeof outlaySchema>;

const effectSchema = z.object({
  factor: z.string(),
  level: z.string(),
  /** The factor's first level. */
  against: z.string(),
  /** The pairs of entries that differ in this factor alone. */
  pairs: z.int(),
  /** Null when no pair has scores on one task. */
  resolveRate: gapSchema.nullable(),
  testPassRate: gapSchema.nullable(),
  extra: outlaySchema,
  /** Null unless the resolve rate is better and the cost is known. */
  costUsdPerExtraResolved: z.number().nullable(),
});
export type Effect = z.infer<typeof effectSchema>;

const effectsEntrySchema = z.object({
  name: z.string(),
  /** By factor. */
  levels: z.record(z.string(), z.string()),
  trials: z.object({ counted: z.int(), all: z.int() }),
  resolveRate: intervalSchema.nullable(),
  testPassRate: intervalSchema.nullable(),
  stages: z.record(z.enum(STAGES), intervalSchema.nullable()),
  ...outlaySchema.shape,
});
export type EffectsEntry = z.infer<typeof effectsEntrySchema>;

export const effectsReportSchema = z.object({
  runs: z.array(z.string()),
  /** Where the factors come from. */
  design: z.enum(["matrix", "manifests"]),
  /** Those with a trial that counts. */
  tasks: z.int(),
  /** Of each effect's intervals, such that all of them hold together 95 times in 100. */
  confidence: z.number(),
  effects: z.array(effectSchema),
  entries: z.array(effectsEntrySchema),
  warnings: z.array(z.string()),
});
export type EffectsReport = z.infer<typeof effectsReportSchema>;

export const NO_EFFECTS = "Cannot tell: no two entries differ in exactly one component.";

/** How to read a report's effects, in a sentence or two. */
export function effectsMethod({ effects, confidence }: EffectsReport): string {
  const level = `${Number((confidence * 100).toFixed(3))}%`;
  return `Paired by task, between entries that are alike in all else. Intervals are ${level}, so that all ${2 * effects.length} hold together 95 times in 100.`;
}

export const effectsClient = (requests: Requests) => ({
  /** Over the entries of a run, and of any others. */
  of: (run: string, others: readonly string[] = []) =>
    requests.json(
      effectsReportSchema,
      route`/v1/runs/${run}/effects` + query({ with: others.join(",") || undefined }),
    ),
});
