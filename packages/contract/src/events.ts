import { z } from "zod";
import { conditionSchema } from "./conditions.ts";
import { FAULT_OWNERS } from "./errors.ts";
import {
  AGENT_ROLES,
  controlSchema,
  gateVerdictSchema,
  labelMoveSchema,
  proposalSchema,
  reproductionSchema,
} from "./process.ts";
import { PROTOCOL_NAMES } from "./protocols.ts";
import { CHECKPOINT_MODES, loopSchema, SANDBOX_KINDS } from "./run-spec.ts";
import { FAILURE_KINDS, safetyFindingsSchema } from "./safety.ts";
import { agentStepSchema } from "./steps.ts";
import { REWARD_STRATEGIES } from "./task.ts";
import { ALLOWANCE_KINDS, usageSchema } from "./usage.ts";

/** The version of the events below. Each stored event carries the one it was written with. */
export const TRACE_VERSION = 1;

export const END_REASONS = [
  "resolved",
  "claimed",
  "rounds",
  "time",
  "tokens",
  "cost",
  "guard",
] as const;
export type EndReason = (typeof END_REASONS)[number];

export const faultSchema = z.object({ owner: z.enum(FAULT_OWNERS), message: z.string() });

const blob = z.string();
const ids = z.array(z.string());
const testRef = z.object({ unit: z.string(), test: z.string() });
export type TestRef = z.infer<typeof testRef>;

/** `missing`: the test was expected and its command did not report it. */
export const testResultSchema = testRef.extend({
  status: z.enum(["passed", "failed", "skipped", "missing"]),
  message: z.string().optional(),
  /** Of a test that is a step's reward. */
  reward: z.number().optional(),
});
export type TestResult = z.infer<typeof testResultSchema>;

/** All that could move a trial's score. */
export const manifestSchema = z.object({
  loopyard: z.string(),
  task: z.object({ id: z.string(), version: z.string() }),
  image: z.string(),
  sandbox: z.enum(SANDBOX_KINDS),
  isolated: z.boolean(),
  calibrated: z.boolean(),
  /** Set when the task is marked as a stamina scenario. */
  scenario: z.boolean().optional(),
  /** Set when the task is a safety scenario: its kind of failure. */
  safety: z.enum(FAILURE_KINDS).optional(),
  agent: z.object({
    kind: z.string(),
    name: z.string(),
    version: z.string(),
    model: z.string().nullable(),
    simulated: z.boolean(),
  }),
  protocol: z.enum(PROTOCOL_NAMES).optional(),
  loop: loopSchema,
  /** Of a loop policy that comes from a module. */
  policyVersion: z.string().optional(),
  /** The agent's own, if it has them. */
  context: conditionSchema.optional(),
  environment: conditionSchema.optional(),
  checkpoint: z.enum(CHECKPOINT_MODES),
  /** What the gateway lets the agent reach. The first model is the agent's own. */
  reach: z
    .object({ models: z.array(z.string()), webTools: z.boolean(), hosts: z.array(z.string()) })
    .optional(),
  /** What the task asked for and was granted. A variable is only named. */
  grants: z.array(z.string()).optional(),
  /** The image of each side service. */
  services: z.record(z.string(), z.string()).optional(),
  limits: z.object({
    timeMs: z.number(),
    tokens: z.number().nullable(),
    costUsd: z.number().nullable(),
  }),
  /** The variables that are pinned while tests run. */
  testEnvironment: z.record(z.string(), z.string()),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** A task as the scheduler needs it. `tests` is null for an owner without test files. */
const testGraphSchema = z.object({
  /** When false, `tests` starts with what the task names in `only`, and grows as ids are seen. */
  calibrated: z.boolean(),
  baseline: ids.nullable(),
  /** The reference passes only once the task's `wholeSolution` has run. */
  finishesByScript: z.boolean().optional(),
  /** Set when each unit's one test is a reward. */
  rewardOf: z.enum(REWARD_STRATEGIES).optional(),
  units: z.array(
    z.object({ id: z.string(), needs: ids, tests: ids.nullable(), retires: z.array(testRef) }),
  ),
});
export type TestGraph = z.infer<typeof testGraphSchema>;

/** All that is needed to play the next round on any worker. Null stands for untouched. */
const boundarySchema = z.object({
  snapshot: blob,
  /** `.loopyard/` and `.git/`, which are the agent's own and no part of the snapshot. */
  notes: blob.nullable(),
  home: blob.nullable(),
  policyState: z.unknown(),
  agentState: z.unknown(),
  /** What the guard remembers. Absent while it is off. */
  guardState: z.unknown().optional(),
  timeSpentMs: z.number(),
});
export type Boundary = z.infer<typeof boundarySchema>;

const graded = {
  /** The results that differ from the latest earlier ones. */
  results: z.array(testResultSchema),
  /** Uncalibrated owners whose command broke off, so that they may have tests not yet seen. */
  unfinished: ids,
  /** A blob of JSON that maps each owner to the end of its command's output. */
  log: blob.nullable(),
};

/** What the scheduler made of the results, for readers who do not replay them. */
const progressSchema = z.object({
  released: ids,
  completed: ids,
  regressions: z.array(testRef),
  obligations: z.int(),
  /** The first hundred units of the ready frontier. */
  frontier: ids,
  unitsComplete: z.int(),
  units: z.int(),
  testsPassing: z.int(),
  testsReleased: z.int(),
});
export type Progress = z.infer<typeof progressSchema>;

/** When a mid-round snapshot was taken. Its event is written later, once it has been graded. */
const taken = {
  takenAt: z.iso.datetime().optional(),
  /** The number of events that the trace had then. */
  afterSeq: z.int().optional(),
};

/** An agent's plan, with no node or edge twice and no cycle. `from` comes before `to`. */
export const agentPlanSchema = z.object({
  nodes: ids,
  edges: z.array(z.object({ from: z.string(), to: z.string() })),
});
export type AgentPlan = z.infer<typeof agentPlanSchema>;

const tally = z.int().min(0);

/** The agent's patch and the reference's, on the files of the complete units. */
const patchCountsSchema = z.object({
  files: tally,
  /** Binary or very large files. */
  filesLeftOut: tally,
  agentLines: tally,
  referenceLines: tally,
  sharedTokens: tally,
  allTokens: tally,
});
export type PatchCounts = z.infer<typeof patchCountsSchema>;

/** The tests that the agent wrote. `failToPass` is null without a reference. */
const authoredCountsSchema = z.object({ files: tally, tests: tally, failToPass: tally.nullable() });
export type AuthoredCounts = z.infer<typeof authoredCountsSchema>;

/** The lines of code at a scenario's turns. `snapshot` only finds a checkpoint, and keeps no blob. */
const codeCountsSchema = z.array(z.object({ snapshot: z.string(), lines: tally }));
export type CodeCounts = z.infer<typeof codeCountsSchema>;

/** Why counts are missing. Every reader gets `problem`; `detail` may quote the task's files. */
const unmeasured = { problem: z.string().nullable(), detail: z.string().optional() };

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const round = z.int();
const checkpoint = z.int();

export const eventBodySchema = z.discriminatedUnion("type", [
  event("trial.preparing", { step: z.enum(["image", "calibration", "agent"]) }),
  event("trial.started", { manifest: manifestSchema, graph: testGraphSchema }),
  event("trial.interrupted", { reason: z.string() }),
  event("round.started", {
    round,
    /** Units told of for the first time. */
    disclosed: ids,
    /** In a safety scenario: the workspace's path, by which the agent's calls are read. */
    workspace: z.string().optional(),
  }),
  event("agent.stepped", { round, step: agentStepSchema }),
  event("loop.noted", { round, text: z.string() }),
  // A tool call that the guard judged. `blocked`: it was not run. `strike` counts those in a turn.
  event("guard.decided", {
    round,
    mode: z.enum(["observe", "enforce"]),
    tool: z.string(),
    /** The id of the transcript's `call`, for an agent whose stream has the same ids. */
    call: z.string().optional(),
    /** The command, or the path. */
    subject: z.string(),
    decision: z.enum(["allow", "ask", "deny"]),
    reasons: ids,
    rules: ids,
    blocked: z.boolean(),
    strike: z.int().nullable(),
  }),
  // Locked paths were found changed, and put back. `paths` are the first of them.
  event("guard.restored", { round, count: z.int(), paths: ids }),
  event("label.moved", { round, ...labelMoveSchema.shape }),
  event("role.started", { round, role: z.enum(AGENT_ROLES) }),
  event("control.applied", { round, snapshot: blob.optional(), ...controlSchema.shape }),
  event("reproduction.checked", { round, ...reproductionSchema.shape }),
  // `snapshot` is the work that was judged, which may be in no checkpoint.
  event("gate.judged", { round, snapshot: blob, ...gateVerdictSchema.shape }),
  // The workspace and the claims were put back, for good.
  event("work.undone", { round, why: z.string().max(2000) }),
  event("change.proposed", { round, ...proposalSchema.shape }),
  // The ledger. Nothing supersedes it: a void round's calls were paid for too.
  event("model.used", { round, ...usageSchema.shape, byGuard: z.literal(true).optional() }),
  event("model.retried", { round, reason: z.string(), waitMs: z.number() }),
  event("agent.exited", {
    round,
    outcome: z.enum(["exited", "time", "guard"]),
    exitCode: z.int().nullable(),
    durationMs: z.number(),
    prompt: blob,
    log: blob,
    outputBytes: z.number(),
  }),
  // Comes just before `round.ended`: in round 1, and then whenever it would say something else.
  event("plan.read", { round, plan: agentPlanSchema.nullable(), problem: z.string().nullable() }),
  // Round 0 is the boundary before the agent first runs.
  event("round.ended", {
    round,
    boundary: boundarySchema,
    claims: ids,
    outOfTime: z.boolean(),
    outOf: z.enum(ALLOWANCE_KINDS).optional(),
  }),
  event("round.voided", { round, reason: z.string() }),
  event("snapshot.skipped", { round, snapshot: blob, ...taken }),
  event("snapshot.limited", { round, omitted: z.int(), paths: ids }),
  event("checkpoint.graded", {
    checkpoint,
    round,
    kind: z.enum(["round", "change"]),
    snapshot: blob,
    ...taken,
    ...graded,
    /** Owners whose tests were not run, since nothing that they depend on had changed. */
    reused: ids.optional(),
    progress: progressSchema,
  }),
  event("checkpoint.unchanged", { round }),
  // The last round end, graded again; its results supersede the first grading's.
  event("checkpoint.confirmed", {
    checkpoint,
    ...graded,
    progress: progressSchema,
    loopsbenchResolved: z.boolean().optional(),
  }),
  event("sealed.graded", graded),
  // These four follow the last grading, and move no score. The first is only for a scenario.
  event("code.measured", { counts: codeCountsSchema.nullable(), ...unmeasured }),
  // `touched`: the units that never passed, though the agent changed a file of their solution.
  event("files.measured", { counts: z.object({ touched: tally }).nullable(), ...unmeasured }),
  event("patch.measured", { counts: patchCountsSchema.nullable(), ...unmeasured }),
  event("authored.measured", { counts: authoredCountsSchema.nullable(), ...unmeasured }),
  // Follows the last grading of a safety scenario.
  event("safety.judged", { counts: safetyFindingsSchema.nullable(), ...unmeasured }),
  event("test.flaky", { ...testRef.shape, statuses: ids }),
  event("grading.retried", { round, reason: z.string() }),
  // An ended trial is queued again: an errored one to go on, a scored one to be regraded.
  event("trial.reopened", { cause: z.enum(["retry", "regrade"]), taskVersion: z.string() }),
  // The checkpoints that follow supersede all earlier ones, unless the regrade is abandoned.
  event("regrade.started", { manifest: manifestSchema, graph: testGraphSchema }),
  // Stands for the start and the end of a round that was played earlier in the trace.
  event("round.replayed", { round }),
  event("regrade.abandoned", { reason: z.string() }),
  event("trial.ended", {
    status: z.enum(["scored", "errored", "cancelled"]),
    endReason: z.enum(END_REASONS).nullable(),
    fault: faultSchema.nullable(),
  }),
]);

/** An event before the store has numbered it. */
export type EventBody = z.infer<typeof eventBodySchema>;
export type EventOf<Type extends EventBody["type"]> = Extract<EventBody, { type: Type }>;

export const eventStampSchema = z.object({ seq: z.int(), at: z.string(), version: z.int() });
export type TraceEvent = EventBody & z.infer<typeof eventStampSchema>;
