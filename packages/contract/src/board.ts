import { z } from "zod";
import { pageOf, runViewSchema, taskRefSchema, trialViewSchema } from "./api.ts";
import { query, type Requests, route, sending } from "./client-requests.ts";
import { closedObject, line } from "./parse.ts";
import { PROTOCOL_NAMES } from "./protocols.ts";
import { FEEDBACK_LEVELS, loopSchema } from "./run-spec.ts";
import { survivalStepSchema } from "./survival.ts";
import { DISCLOSURES } from "./task.ts";

/** A figure with its 95% interval. The task is the unit of sampling. */
export const intervalSchema = z.object({
  value: z.number(),
  low: z.number(),
  high: z.number(),
  /** How many tasks it rests on. */
  tasks: z.int(),
});
export type Interval = z.infer<typeof intervalSchema>;

/** What all the rows of a board have in common. Null is each task's own, or no limit. */
const protocolSchema = z.object({
  key: z.string(),
  /** Absent under Loopyard's own rules. */
  name: z.enum(PROTOCOL_NAMES).optional(),
  feedback: z.enum(FEEDBACK_LEVELS),
  disclosure: z.enum(DISCLOSURES).nullable(),
  limits: z.object({
    timeMs: z.number().nullable(),
    tokens: z.number().nullable(),
    costUsd: z.number().nullable(),
  }),
});
export type Protocol = z.infer<typeof protocolSchema>;

/** Reasons for which a row is shown apart from the ranked ones. */
export const ROW_MARKS = [
  "incomplete",
  "unisolated",
  "uncalibrated",
  "simulated",
  "imported",
] as const;
export type RowMark = (typeof ROW_MARKS)[number];

/** One version of an agent, with its model, settings and loop, under one protocol. */
const entrySchema = z.object({
  /** Names it in links and in `compare`. */
  key: z.string(),
  /** Equal for the versions of one agent. */
  lineage: z.string(),
  /** The name that it was first run under. */
  agent: z.string(),
  /** The names that it was given later. */
  aliases: z.array(z.string()),
  kind: z.string(),
  version: z.string(),
  model: z.string().nullable(),
  loop: loopSchema.omit({ feedback: true, disclosure: true }).strip(),
  /** Whatever else sets it apart, as text. */
  settings: z.record(z.string(), z.string()),
});
export type Entry = z.infer<typeof entrySchema>;

/** An entry's loop in a few words, such as `ralph ×3 + guard enforce`. */
export function loopInWords({ loop: { policy, rounds, stop, guard, gate } }: Entry): string {
  const until = stop === "claimed" && rounds > 1 ? " until claimed" : "";
  const played = policy === "single" ? policy : `${policy} ×${rounds}${until}`;
  return [played, guard && `guard ${guard}`, gate && `${gate} gate`].filter(Boolean).join(" + ");
}

/** What an entry had beyond its own model. Any of it may account for a lead. */
export const reachOf = ({
  settings: { webTools, hosts, otherModels, context, environment },
}: Entry): string[] =>
  [
    context && `context ${context}`,
    environment && `environment ${environment}`,
    webTools && "web tools",
    hosts && `reaches ${hosts}`,
    otherModels && `also calls ${otherModels}`,
  ].flatMap((text) => text || []);

const VERDICTS = ["better", "worse", "tie"] as const;

/** The mean, over shared tasks, of one entry's figure less another's. */
const differenceSchema = intervalSchema.extend({
  pValue: z.number(),
  /** `tie`: the data cannot tell. */
  verdict: z.enum(VERDICTS),
  /** For a tie, about how many more tasks would settle it. Null when there is nothing to go by. */
  moreTasks: z.int().nullable(),
});
export type Difference = z.infer<typeof differenceSchema>;

export const boardRowSchema = entrySchema.extend({
  /** Null for a marked row. Rows that the data cannot tell apart share a rank. */
  rank: z.int().nullable(),
  /** Against the next ranked row, as `compare` has it. Ranks ask for more, among many rows. */
  lead: differenceSchema.extend({ over: z.string() }).nullable(),
  marks: z.array(z.enum(ROW_MARKS)),
  /** The board's tasks on which it has a score, and all of them. */
  coverage: z.object({ scored: z.int(), tasks: z.int() }),
  trials: z.object({
    scored: z.int(),
    errored: z.int(),
    /** After they had begun. */
    cancelled: z.int(),
    voided: z.int(),
    /** Begun, and still running or paused. */
    unfinished: z.int(),
    /** Scored, but stopped by their run's budget. */
    cutShort: z.int(),
    /** Scored by a regrade, which whoever asked for it could have kept to the lucky ones. */
    regraded: z.int(),
  }),
  /** Set if its tasks have unequal numbers of scored trials, as after rerunning only what failed. */
  uneven: z
    .object({
      fewest: z.int(),
      most: z.int(),
      /** The resolve rate of each task's first scored trial, which no rerun can move. */
      firstAttempts: z.number(),
    })
    .nullable(),
  /** Null without a scored trial. */
  resolveRate: intervalSchema.nullable(),
  testPassRate: intervalSchema.nullable(),
  /** The same two at the end of round 1. */
  firstRound: z.object({
    resolveRate: intervalSchema.nullable(),
    testPassRate: intervalSchema.nullable(),
  }),
  /** Only on a board of stamina scenarios, where `rank` and `lead` go by turns survived. */
  survival: z
    .object({
      /** Of the longest scenario, its first build among them. */
      turns: z.int(),
      turnsSurvived: intervalSchema.nullable(),
      /** The same mean over each scenario's first scored trial, which no rerun can move. */
      firstAttempts: z.number().nullable(),
      curve: z.array(survivalStepSchema),
    })
    .optional(),
  /** For some k up to the fewest attempts at any task: pass@k and pass^k. */
  passK: z.array(z.object({ k: z.int(), any: intervalSchema, all: intervalSchema })),
  /** Other metrics by name, such as `costUsd` or `plan.edgeF1`: per trial, each task weighing alike. */
  means: z.record(z.string(), z.number().nullable()),
  firstAt: z.string(),
  lastAt: z.string(),
});
export type BoardRow = z.infer<typeof boardRowSchema>;

export const boardSchema = z.object({
  /** Null for the board of the tasks that have been run. */
  suite: z.object({ name: z.string(), version: z.int() }).nullable(),
  protocol: protocolSchema,
  /** After the filters. */
  taskCount: z.int(),
  /** Set when they are all stamina scenarios. Any other board is ranked by resolve rate. */
  rankedBy: z.literal("turnsSurvived").optional(),
  /** What it can be filtered by. */
  languages: z.array(z.string()),
  domains: z.array(z.string()),
  /** The ranked rows, best first, then the marked ones. */
  rows: z.array(boardRowSchema),
});
export type Board = z.infer<typeof boardSchema>;

/** Which tasks, and which of their trials, a board or a comparison is of. */
export interface BoardScope {
  /** `name` or `name@N`. */
  suite?: string;
  /** Only this run's trials, on its own tasks. */
  run?: string;
  language?: string;
  domain?: string;
}

const sideSchema = z.object({
  scored: z.int(),
  resolved: z.int(),
  testPassRate: z.number().nullable(),
  costUsd: z.number().nullable(),
  /** Only for a stamina scenario. */
  turnsSurvived: z.number().optional(),
  /** One of its trials of the task, to look at. */
  trial: z.string().nullable(),
});

/** An entry's score on one of its board's tasks, if it has one. */
export const entryTaskSchema = taskRefSchema.extend({ score: sideSchema.nullable() });

export const comparisonSchema = z.object({
  a: entrySchema.extend({ marks: z.array(z.enum(ROW_MARKS)) }),
  b: entrySchema.extend({ marks: z.array(z.enum(ROW_MARKS)) }),
  /** `a` less `b`. Null when they share no scored task. */
  resolveRate: differenceSchema.nullable(),
  testPassRate: differenceSchema.nullable(),
  /** In turns. Only when both are rows of a board of stamina scenarios. */
  turnsSurvived: differenceSchema.nullable().optional(),
  /** Every task on which either has a score. */
  tasks: z.array(taskRefSchema.extend({ a: sideSchema.nullable(), b: sideSchema.nullable() })),
  /** What differs in their manifests. */
  differences: z.array(
    z.object({ field: z.string(), a: z.string().nullable(), b: z.string().nullable() }),
  ),
  /** Those that the two differ in, such as `model` and `feedback`. */
  components: z.array(z.string()),
  /** Set when that is more than one. */
  warning: z.string().nullable(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export const voidReasonSchema = z.string().trim().pipe(line(1000));
export const voidRequestSchema = closedObject({ reason: voidReasonSchema });

export const boardClient = (requests: Requests) => ({
  /** One board for each protocol, the one with most trials first. */
  list: (scope: BoardScope & { protocol?: string } = {}) =>
    requests.json(pageOf(boardSchema), `/v1/leaderboard${query(scope)}`),

  compare: (a: string, b: string, scope: BoardScope = {}) =>
    requests.json(comparisonSchema, `/v1/compare${query({ a, b, ...scope })}`),

  tasksOf: (entry: string, scope: BoardScope = {}) =>
    requests.json(pageOf(entryTaskSchema), route`/v1/entries/${entry}/tasks` + query(scope)),

  /** Takes a trial off every board. */
  voidTrial: (id: string, reason: string) =>
    requests.json(trialViewSchema, route`/v1/trials/${id}/void`, sending("POST", { reason })),

  /** Lets an imported run be ranked. */
  acceptRun: (id: string) =>
    requests.json(runViewSchema, route`/v1/runs/${id}/accept`, sending("POST")),
});
