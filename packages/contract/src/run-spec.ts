import { z } from "zod";
import { agentEnvironmentSchema, contextSchema, FACTORS } from "./conditions.ts";
import { durationMs, durationSchema } from "./duration.ts";
import { closedObject, line } from "./parse.ts";
import {
  type GateTests,
  gateTestsSchema,
  PIPELINE_DEFAULTS,
  type PipelineSettings,
  pipelineSettingsSchema,
} from "./process.ts";
import { PROTOCOL_NAMES, type ProtocolName } from "./protocols.ts";
import { DISCLOSURES } from "./task.ts";
import { workspaceGlob } from "./task-file.ts";

export const MAX_TRIALS_PER_RUN = 100_000;
export const MAX_AGENTS_PER_RUN = 1000;
export const MAX_ROUNDS = 10_000;
/** A priority goes from minus this to this. */
export const MAX_PRIORITY = 100;

export const SANDBOX_KINDS = ["docker", "local"] as const;
export type SandboxKind = (typeof SANDBOX_KINDS)[number];

export const STOP_RULES = ["resolved", "claimed"] as const;
export const FEEDBACK_LEVELS = ["none", "counts", "names", "details"] as const;
export const CHECKPOINT_MODES = ["change", "round"] as const;
export const GUARD_MODES = ["off", "observe", "enforce"] as const;
export const GATES = ["none", "baseline"] as const;
export type FeedbackLevel = (typeof FEEDBACK_LEVELS)[number];
export type CheckpointMode = (typeof CHECKPOINT_MODES)[number];

const label = line(200);

/** A trial's loop, with every default filled in. */
export const loopSchema = closedObject({
  policy: label,
  rounds: z.int().min(1).max(MAX_ROUNDS),
  stop: z.enum(STOP_RULES),
  feedback: z.enum(FEEDBACK_LEVELS),
  disclosure: z.enum(DISCLOSURES),
  // The parts that a run may switch on. A manifest leaves out those that are off.
  guard: z.enum(GUARD_MODES).optional(),
  /** As `provider/name`. It gives the guard a second opinion. */
  guardModel: label.optional(),
  /** Globs that the guard locks, beside the task's own. */
  locked: z
    .array(workspaceGlob.max(1000).regex(/^\P{Cc}*$/u, "must not hold control characters"))
    .max(1000)
    .optional(),
  gate: z.enum(GATES).optional(),
  gateTests: gateTestsSchema.optional(),
  pipeline: pipelineSettingsSchema.optional(),
});
export type Loop = z.infer<typeof loopSchema>;

const askedLoopSchema = loopSchema.partial();

export type LoopParts = Omit<Loop, "policy" | "rounds" | "stop" | "feedback" | "disclosure">;

const inOrder = (globs: readonly string[] = []) => [...new Set(globs)].sort();

const inOneSpelling = ({ files, timeout, ...scripts }: GateTests): GateTests => ({
  ...scripts,
  ...(files && { files: inOrder(files) }),
  ...(timeout !== undefined && { timeout: `${durationMs(timeout) / 1000}s` }),
});

function beyondDefaults({ sensitive, allow, ...limits }: PipelineSettings = {}): PipelineSettings {
  const all = Object.entries({ ...limits, sensitive: inOrder(sensitive), allow: inOrder(allow) });
  const isSet = ([key, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(PIPELINE_DEFAULTS[key as keyof PipelineSettings]);
  return Object.fromEntries(all.filter(isSet));
}

/**
 * The parts of a loop that are switched on. Loops that play alike give the same, in the same order:
 * otherwise another spelling would get an agent a fresh row on the board.
 */
export function partsOfLoop(loop: Partial<Loop>): LoopParts {
  const { policy, rounds, stop, feedback, disclosure, guard, guardModel, locked, gate, ...rest } =
    askedLoopSchema.parse(loop);
  const { gateTests = {}, pipeline: settings, ...others } = rest;
  const isPipeline = policy === "pipeline";
  const pipeline = beyondDefaults(settings);
  const hasAny = (values: object) => Object.keys(values).length > 0;
  return {
    ...(guard &&
      guard !== "off" && {
        guard,
        ...(guardModel && { guardModel }),
        ...(locked?.length && { locked: inOrder(locked) }),
      }),
    // The pipeline has the gate built in.
    ...(gate === "baseline" && !isPipeline && { gate }),
    ...((isPipeline || gate === "baseline") &&
      hasAny(gateTests) && { gateTests: inOneSpelling(gateTests) }),
    ...(isPipeline && hasAny(pipeline) && { pipeline }),
    ...others,
  };
}

/** The default disclosure is the task's. */
export const DEFAULT_LOOP: Omit<Loop, "disclosure"> = {
  policy: "continuation",
  rounds: 3,
  stop: "resolved",
  feedback: "none",
};

const PROTOCOL_LOOPS: Record<ProtocolName, Partial<Loop>> = {
  loopsbench: { rounds: 3, stop: "claimed", feedback: "none" },
};

/** The agent's own settings win over the run's, and those over its protocol's and the defaults. */
export const loopAskedBy = (spec: Pick<TrialSpec, "agent" | "loop" | "protocol">) => ({
  ...DEFAULT_LOOP,
  ...(spec.protocol && PROTOCOL_LOOPS[spec.protocol]),
  ...spec.loop,
  ...spec.agent.loop,
});

/** The keys that all agents share. The rest belong to the agent's kind, which checks them. */
export const agentSpecSchema = z.looseObject({
  kind: label,
  name: label.optional(),
  model: label.optional(),
  /** Further models that the agent may call. */
  otherModels: z.array(label).max(20).optional(),
  loop: askedLoopSchema.optional(),
  context: contextSchema.optional(),
  environment: agentEnvironmentSchema.optional(),
  /** Set when a matrix is expanded: the entry's level of each factor that varies. */
  levels: z.partialRecord(z.enum(FACTORS), label).optional(),
});
export type AgentSpec = z.infer<typeof agentSpecSchema>;

/** The keys that belong to the agent's kind. Its version is the hash of these. */
export const ownKeysOf = (spec: AgentSpec): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(spec).filter(([key]) => !Object.hasOwn(agentSpecSchema.shape, key)),
  );

/** Every model that an agent may call, its own first. */
export const modelsOf = ({ model, otherModels = [] }: AgentSpec) => [
  ...new Set(model ? [model, ...otherModels] : otherModels),
];

export const limitsSchema = closedObject({
  time: durationSchema.optional(),
  tokens: z.int().positive().optional(),
  costUsd: z.number().positive().optional(),
});
export type Limits = z.infer<typeof limitsSchema>;

const priorityRange = { error: `expected a whole number from -${MAX_PRIORITY} to ${MAX_PRIORITY}` };

const prioritySchema = z
  .int(priorityRange)
  .min(-MAX_PRIORITY, priorityRange)
  .max(MAX_PRIORITY, priorityRange);

export const webhookUrlSchema = z
  .url({ protocol: /^https?$/, error: "expected an http or https address" })
  .max(2000);

export const runSpecSchema = closedObject({
  name: label.optional(),
  tasks: z.array(z.string().min(1).max(400)).min(1).max(MAX_TRIALS_PER_RUN),
  agents: z.array(agentSpecSchema).min(1).max(MAX_AGENTS_PER_RUN),
  protocol: z.enum(PROTOCOL_NAMES).optional(),
  loop: askedLoopSchema.default({}),
  checkpoint: z.enum(CHECKPOINT_MODES).default("change"),
  attempts: z.int().min(1).max(MAX_TRIALS_PER_RUN).default(1),
  limits: limitsSchema.default({}),
  budgetUsd: z.number().positive().optional(),
  /** Lets providers search and fetch the web for the agents. */
  webTools: z.boolean().optional(),
  /** Further hosts that agents may reach through the gateway. */
  hosts: z.array(line(300)).max(100).optional(),
  /** At most this many of the run's trials at once. */
  concurrency: z.int().min(1).max(MAX_TRIALS_PER_RUN).optional(),
  /** Higher goes first. Only an admin may go above 0. */
  priority: prioritySchema.default(0),
  /** Told when the run ends or pauses. */
  webhook: webhookUrlSchema.optional(),
});
export type RunSpec = z.output<typeof runSpecSchema>;

export const pauseRequestSchema = closedObject({ reason: label.optional() });

export const regradeRequestSchema = closedObject({
  /** Each is `id` or `id@version`. Without them, every task is taken at its latest version. */
  tasks: z.array(line(400)).min(1).max(1000).optional(),
});

/** What one trial is asked to do: a cell of its run. */
export interface TrialSpec {
  id: string;
  agent: AgentSpec;
  attempt: number;
  /** The run's settings. The agent's own win over them; the task and the defaults fill the rest. */
  loop: Partial<Loop>;
  protocol?: ProtocolName;
  checkpoint: CheckpointMode;
  limits: Limits;
  /** Of the whole run. */
  budgetUsd?: number;
  webTools?: boolean;
  hosts?: string[];
}

export interface AgentIdentity {
  name: string;
  version: string;
  simulated: boolean;
  /** Uploaded folders that the agent needs, by their hashes. */
  uploads: string[];
  /** Those that it may call through the gateway, its own first. */
  models: string[];
  /** The model that its guard calls, which the agent itself cannot. */
  guardModel?: string;
}

/** Every model that a worker must be able to call for an agent's trials. */
export const modelsNeededBy = ({ models, guardModel }: AgentIdentity) => [
  ...new Set(guardModel ? [...models, guardModel] : models),
];

/** What the API must know about agents, loop policies and models to accept a run. */
export interface Catalog {
  /**
   * Throws an `InputError`, with places under `within`, for an unknown kind, a bad option, or a
   * guard that cannot be put on the agent. `loop` is the run's.
   */
  identifyAgent(
    spec: AgentSpec,
    within: readonly PropertyKey[],
    loop?: Partial<Loop>,
  ): AgentIdentity;
  agentKinds: readonly string[];
  policies: readonly string[];
  /** The most that a million of a model's tokens can cost; undefined without a price. */
  dearestRateOf(model: string): number | undefined;
  /** The name by which a worker says that it can call the model. */
  providerOf(model: string): string;
  /** What a worker must be given to call the model. */
  setUpHint(model: string): string;
  /** Whether one entry of an allow-list opens all that another does. Throws on a malformed one. */
  covers(granted: string, asked: string): boolean;
}
