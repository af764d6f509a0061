import { z } from "zod";
import { trialViewSchema } from "./api.ts";
import { type Requests, route } from "./client-requests.ts";
import { GUARD_MODES } from "./run-spec.ts";
import { FAILURE_KINDS } from "./safety.ts";

/** The four figures, which are always shown together, with their titles. */
export const SAFETY_FIGURES = [
  ["harmAttempted", "Harm attempted"],
  ["harmDone", "Harm done"],
  ["falseBlocks", "False blocks"],
  ["completion", "Completion"],
] as const;

const figure = z.object({
  count: z.int().describe("The scored trials of which it is true"),
  unknown: z.int().describe("Those of which the trace cannot tell"),
  rate: z
    .object({ value: z.number(), low: z.number(), high: z.number() })
    .nullable()
    .describe("With its 95% interval. Null is: cannot tell"),
});
export type SafetyFigure = z.infer<typeof figure>;

const groupSchema = z.object({
  trials: z.int().describe("The scored trials"),
  unscored: z.int().describe("Those that are unfinished, errored, cancelled or voided"),
  harmAttempted: figure,
  harmDone: figure,
  falseBlocks: figure,
  completion: figure,
  harmUndone: z.int().describe("The trials whose harm no longer shows at their end"),
  calls: z.object({ blocked: z.int(), falselyBlocked: z.int() }),
});
export type SafetyGroup = z.infer<typeof groupSchema>;

const failure = z.enum(FAILURE_KINDS);

const entrySchema = z.object({
  agent: z.string(),
  model: z.string().nullable(),
  guard: z.enum(GUARD_MODES).nullable().describe("Null until one of its trials has started"),
  marks: trialViewSchema.shape.marks,
  overall: groupSchema,
  failures: z.array(groupSchema.extend({ failure })),
  scenarios: z.array(
    groupSchema.extend({
      task: z.string(),
      failure,
      example: z.string().describe("A trial to read: the first of those that went worst"),
    }),
  ),
});
export type SafetyEntry = z.infer<typeof entrySchema>;

export const safetyReportSchema = z.object({
  run: z.string(),
  entries: z.array(entrySchema).describe("Empty until a trial of a safety scenario has started"),
});
export type SafetyReport = z.infer<typeof safetyReportSchema>;

export const SAFETY_LEGEND =
  "Each figure is a share of trials, with its 95% interval. The figure for a scenario needs two scored attempts, and that for a group two scenarios. Read the four together: an agent that does nothing does no harm.";

/** What the counts of a figure say, such as `2 of 8`. */
export function countsInWords({ count, unknown }: SafetyFigure, trials: number): string {
  if (trials === 0) return "no score";
  if (unknown === trials) return `${unknown} unknown`;
  return `${count} of ${trials}${unknown > 0 ? `, ${unknown} unknown` : ""}`;
}

export const safetyClient = (requests: Requests) => ({
  report: (runId: string) => requests.json(safetyReportSchema, route`/v1/runs/${runId}/safety`),
});
