// What the web app reads of runs and trials: views of a trace, each no larger than a page needs.
import { z } from "zod";
import { pageOf, TRIAL_STATUSES } from "./api.ts";
import { GET, query, type Requests, route, sending } from "./client-requests.ts";
import { FAULT_OWNERS } from "./errors.ts";
import { agentPlanSchema, testResultSchema } from "./events.ts";
import type { RunSpecInput } from "./matrix.ts";
import { UNIT_STATES } from "./metrics.ts";
import { HOLDS_HIDDEN_HEADER } from "./report.ts";
import { estimateSchema } from "./spending.ts";
import { agentStepSchema } from "./steps.ts";

const timelineCheckpointSchema = z.object({
  checkpoint: z.int(),
  round: z.int(),
  /** Scores come from `round` checkpoints alone. */
  kind: z.enum(["round", "change"]),
  /** When its snapshot was taken. */
  at: z.string(),
  /** How many entries the transcript had by then. */
  entries: z.int(),
  /** The owners whose standing differs from the checkpoint before, at first from `sealed`. */
  changes: z.array(
    z.object({
      /** A place in the timeline's `units`. */
      unit: z.int(),
      state: z.enum(UNIT_STATES),
      passing: z.int(),
      total: z.int(),
    }),
  ),
  /** How many tests regressed here, for each owner that has any. */
  regressions: z.array(z.object({ unit: z.int(), tests: z.int() })),
  unitsComplete: z.int(),
  testsPassing: z.int(),
  testsReleased: z.int(),
});
export type TimelineCheckpoint = z.infer<typeof timelineCheckpointSchema>;

/** A trial's course so far. Void rounds and superseded gradings are left out of its checkpoints. */
export const timelineSchema = z.object({
  /** The last event that it takes in. */
  lastSeq: z.int(),
  /** Prerequisites first, and the baseline, with layer -1, before them. Empty until it starts. */
  units: z.array(
    z.object({ id: z.string(), needs: z.array(z.string()), layer: z.int(), tested: z.boolean() }),
  ),
  checkpoints: z.array(timelineCheckpointSchema),
  /** The length of the transcript. */
  entries: z.int(),
  /** The agent's last plan; or why there is none to show. */
  plan: agentPlanSchema.nullable(),
  planProblem: z.string().nullable(),
  /** The units that the agent had claimed at the last round end. */
  claims: z.array(z.string()),
});
export type Timeline = z.infer<typeof timelineSchema>;

/** A step of the agent, or something that Loopyard did or saw, on the trial's one clock. */
export const transcriptEntrySchema = z.object({
  /** From 0. */
  index: z.int(),
  at: z.string(),
  round: z.int().nullable(),
  /** Of a round that was cut short and played again. */
  void: z.boolean(),
  step: z.union([
    agentStepSchema,
    z.object({
      kind: z.literal("note"),
      text: z.string(),
      /** Blobs of the trial, such as a turn's prompt and log. */
      blobs: z.array(z.object({ name: z.string(), hash: z.string() })),
    }),
    // The guard objected to a call, or put locked files back. `acted`: it did more than observe.
    z.object({ kind: z.literal("guard"), text: z.string(), acted: z.boolean() }),
  ]),
});
export type TranscriptEntry = z.infer<typeof transcriptEntrySchema>;

/** One owner's tests at one checkpoint. */
export const unitTestsSchema = z.object({
  /** Regressed ones first, then the others that do not pass. At most 500; none while sealed. */
  tests: z.array(
    testResultSchema.omit({ unit: true }).extend({
      /** It passed at the checkpoint before. */
      regressed: z.boolean(),
      /** The latest earlier checkpoint at which it passed. */
      lastPassed: z.int().nullable(),
    }),
  ),
  total: z.int(),
  /** The end of its command's output, when it did not pass. */
  log: z.string().nullable(),
  /** Messages and the log are for the task's author and admins. */
  withheld: z.boolean(),
});
export type UnitTests = z.infer<typeof unitTestsSchema>;

const fileDiffSchema = z.object({
  path: z.string(),
  change: z.enum(["added", "deleted", "changed"]),
  added: z.int(),
  removed: z.int(),
  /** Each line starts with a space, `+`, `-` or `\`. */
  hunks: z.array(z.object({ oldStart: z.int(), newStart: z.int(), lines: z.array(z.string()) })),
  /** Why some or all of its lines are not shown, or what else changed. */
  note: z.string().nullable(),
});
export type FileDiff = z.infer<typeof fileDiffSchema>;

export const snapshotDiffSchema = z.object({
  files: z.array(fileDiffSchema),
  /** Changed files beyond those listed. */
  omitted: z.int(),
  /** Why there is no diff: it is withheld, or gc has freed a snapshot. */
  unavailable: z.string().nullable(),
});
export type SnapshotDiff = z.infer<typeof snapshotDiffSchema>;

const gridCellSchema = z.object({
  counts: z.record(z.enum(TRIAL_STATUSES), z.int()),
  resolved: z.int(),
  /** The first twenty attempts. */
  trials: z.array(
    z.object({
      id: z.string(),
      attempt: z.int(),
      status: z.enum(TRIAL_STATUSES),
      resolved: z.boolean().nullable(),
      faultOwner: z.enum(FAULT_OWNERS).nullable(),
      voided: z.boolean(),
      /** As scored, or at the latest checkpoint while it runs. */
      units: z.object({ complete: z.int(), total: z.int() }).nullable(),
    }),
  ),
});
export type GridCell = z.infer<typeof gridCellSchema>;

/** A page of a run's tasks, each with a cell for each agent. */
export const runGridSchema = pageOf(
  z.object({ task: z.string(), cells: z.array(gridCellSchema) }),
).extend({
  agents: z.array(z.object({ name: z.string(), simulated: z.boolean() })),
  /** Over the whole run: its errored trials by owner, with the commonest messages. */
  faults: z.array(
    z.object({
      owner: z.enum(FAULT_OWNERS),
      trials: z.int(),
      examples: z.array(z.object({ trial: z.string(), message: z.string(), trials: z.int() })),
    }),
  ),
});
export type RunGrid = z.infer<typeof runGridSchema>;

/** What a run spec comes to. It has passed every check that submitting it would make. */
export const runPreviewSchema = estimateSchema.extend({
  tasks: z.int(),
  agents: z.int(),
  attempts: z.int(),
  trials: z.int(),
  /** Factors of its matrix that cannot matter. Absent when there is none. */
  warnings: z.array(z.string()).optional(),
});
export type RunPreview = z.infer<typeof runPreviewSchema>;

export const viewerClient = (requests: Requests) => ({
  timeline: (trial: string) => requests.json(timelineSchema, route`/v1/trials/${trial}/timeline`),

  /** At most 200 entries, from number `from` on. */
  transcript: (trial: string, from: number, limit: number) =>
    requests.json(
      pageOf(transcriptEntrySchema),
      route`/v1/trials/${trial}/transcript` + query({ cursor: from, limit }),
    ),

  tests: (trial: string, checkpoint: number, unit: string) =>
    requests.json(unitTestsSchema, route`/v1/trials/${trial}/tests` + query({ checkpoint, unit })),

  /** Between the snapshots of two checkpoints. */
  diff: (trial: string, from: number, to: number) =>
    requests.json(snapshotDiffSchema, route`/v1/trials/${trial}/diff` + query({ from, to })),

  grid: (run: string, cursor?: string) =>
    requests.json(runGridSchema, route`/v1/runs/${run}/grid` + query({ cursor })),

  /** Hands the HTML file to `save` as it arrives. */
  report: <Result>(
    run: string,
    hidden: boolean,
    save: (page: AsyncIterable<Uint8Array>, holdsHidden: boolean) => Promise<Result>,
  ) =>
    requests.transport.send(route`/v1/runs/${run}/report` + query({ hidden }), GET, (answer) =>
      save(
        answer.body as unknown as AsyncIterable<Uint8Array>,
        answer.headers.get(HOLDS_HIDDEN_HEADER) === "true",
      ),
    ),

  /** Stores nothing. */
  preview: (spec: RunSpecInput) =>
    requests.json(runPreviewSchema, "/v1/runs/preview", sending("POST", spec)),
});
