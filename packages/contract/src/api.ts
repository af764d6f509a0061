import { z } from "zod";
import { END_REASONS, faultSchema, manifestSchema } from "./events.ts";
import { unitEvidenceSchema } from "./evidence.ts";
import { metricsSchema, UNIT_STATES } from "./metrics.ts";
import { runSpecSchema, SANDBOX_KINDS } from "./run-spec.ts";
import { ASK_KINDS, DISCLOSURES } from "./task.ts";

export const RUN_STATUSES = ["queued", "running", "paused", "finished", "cancelled"] as const;
export const TRIAL_STATUSES = ["queued", "running", "scored", "errored", "cancelled"] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];
export type TrialStatus = (typeof TRIAL_STATUSES)[number];

/** On the private socket only: the `SandboxChoice` of the run being submitted, as base64 JSON. */
export const SANDBOX_HEADER = "loopyard-sandbox";

/** A kind of sandbox, with the few variables that say where and how it runs. No secrets. */
export const sandboxChoiceSchema = z.object({
  kind: z.enum(SANDBOX_KINDS),
  env: z.record(z.string(), z.string()),
  /** Names the provider keys that the command has lent. */
  keys: z.string().optional(),
  /** The files of the run's own loop policies. */
  policies: z.array(z.string()).optional(),
  /** What the command has granted to every task of the run that asks for it. */
  grants: z.array(z.string()).optional(),
});
export type SandboxChoice = z.infer<typeof sandboxChoiceSchema>;

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), nextCursor: z.string().nullable() });

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** An RFC 9457 problem document. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
});
export type Problem = z.infer<typeof problemSchema>;

export const taskRefSchema = z.object({ id: z.string(), version: z.string() });
export type TaskRef = z.infer<typeof taskRefSchema>;

export const taskSummarySchema = taskRefSchema.extend({
  title: z.string(),
  language: z.string().nullable(),
  domain: z.string().nullable(),
  tags: z.array(z.string()),
  unitCount: z.int(),
  layerCount: z.int(),
});
export type TaskSummary = z.infer<typeof taskSummarySchema>;

/** A task without its tests and solutions. */
export const taskViewSchema = taskSummarySchema.extend({
  instruction: z.string(),
  hasSolution: z.boolean(),
  hasBaseline: z.boolean(),
  /** Present when it is graded on its whole container. */
  wholeContainer: z.literal(true).optional(),
  /** Versions with the same hash start an agent from the same files, so one can regrade another. */
  startingWorkspace: z.string(),
  cpus: z.number().nullable(),
  memoryBytes: z.number().nullable(),
  /** What it is played under unless a run says otherwise. Absent when that was not recorded. */
  defaults: z.object({ disclosure: z.enum(DISCLOSURES), timeMs: z.number() }).optional(),
  /** What it wants beyond a sandbox's defaults. Absent when that is nothing. */
  asks: z
    .array(
      z.object({
        kind: z.enum(ASK_KINDS),
        name: z.string().optional(),
        hosts: z.array(z.string()).optional(),
        optional: z.literal(true).optional(),
      }),
    )
    .optional(),
  /** The names of its side services. Absent when it has none. */
  services: z.array(z.string()).optional(),
  units: z.array(
    z.object({
      id: z.string(),
      needs: z.array(z.string()),
      layer: z.int(),
      tested: z.boolean(),
      evidence: z
        .array(unitEvidenceSchema)
        .optional()
        .describe("Why it needs them. Files, names and lines are for the task's author and admins"),
    }),
  ),
});
export type TaskView = z.infer<typeof taskViewSchema>;

export const trialViewSchema = z.object({
  id: z.string(),
  run: z.string(),
  task: z.string(),
  taskVersion: z.string(),
  agent: z.string(),
  attempt: z.int(),
  status: z.enum(TRIAL_STATUSES),
  endReason: z.enum(END_REASONS).nullable(),
  fault: faultSchema.nullable(),
  resolved: z.boolean().nullable(),
  /** Empty until the trial has a score. */
  units: z.record(z.string(), z.enum(UNIT_STATES)),
  metrics: metricsSchema.nullable(),
  /** Reasons to read the score with care. */
  marks: z.array(z.enum(["simulated", "unisolated", "uncalibrated", "cut-short"])),
  manifest: manifestSchema.nullable(),
  /** The task version that it is being regraded against. Meanwhile it shows its earlier score. */
  regradeTo: z.string().nullable(),
  /** Why its latest regrade was abandoned, which left it with its earlier score. */
  regradeFailure: z.string().nullable(),
  /** Where in its trace the latest retry or regrade begins. */
  reopenedSeq: z.int().nullable(),
  /** Set once an admin has taken it off the boards. */
  voided: z.object({ reason: z.string(), at: z.string() }).nullable(),
  startedAt: z.string().nullable(),
  endedAt: z.string().nullable(),
});
export type TrialView = z.infer<typeof trialViewSchema>;

/** How a trial ended, as computed from its trace. */
export type TrialOutcome = Pick<
  TrialView,
  "endReason" | "fault" | "resolved" | "units" | "metrics"
> & { status: "scored" | "errored" | "cancelled" };

export const runSummarySchema = z.object({
  id: z.string(),
  name: z.string().nullable(),
  status: z.enum(RUN_STATUSES),
  pauseReason: z.string().nullable(),
  priority: z.int(),
  /** The name of the token that it came from. */
  submitter: z.string().nullable(),
  createdAt: z.string(),
  endedAt: z.string().nullable(),
  /** Set for a run that was played on another installation. */
  importedAt: z.string().nullable(),
  /** When an admin let that run be ranked. */
  acceptedAt: z.string().nullable(),
  counts: z.record(z.enum(TRIAL_STATUSES), z.int()),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runViewSchema = runSummarySchema.extend({
  spec: runSpecSchema,
  /** By this installation's ledger. The cost is of the models that have a price. */
  spent: z.object({ tokens: z.number(), costUsd: z.number() }),
  /** The choice of the command that plays it. Null when a server's workers choose. */
  sandbox: z.enum(SANDBOX_KINDS).nullable(),
  /** What that command granted with `--grant`. */
  grants: z.array(z.string()).optional(),
  /** Why no worker would take some of its trials even when idle. Absent when one would. */
  waiting: z.string().optional(),
  /** The first hundred; `nextCursor` continues at `/v1/runs/:id/trials`. */
  trials: z.array(trialViewSchema),
  nextCursor: z.string().nullable(),
});
export type RunView = z.infer<typeof runViewSchema>;

/** One webhook message, and how far it has got. */
export const deliveryViewSchema = z.object({
  /** Sent as `webhook-id`. */
  id: z.string(),
  type: z.string(),
  /** The address without its path, which may be an admin's secret. */
  origin: z.string(),
  status: z.enum(["pending", "delivered", "failed"]),
  attempts: z.int(),
  lastError: z.string().nullable(),
  createdAt: z.string(),
  nextAttemptAt: z.string().nullable(),
});
export type DeliveryView = z.infer<typeof deliveryViewSchema>;

/** What a run spec may name on this server. The first policy is the default. */
export const catalogViewSchema = z.object({
  agents: z.array(z.string()),
  policies: z.array(z.string()),
});

export const uploadSchema = z.object({ upload: z.string() });
