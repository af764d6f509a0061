import {
  checkWholeContainers,
  type Estimate,
  InputError,
  MAX_TRIALS_PER_RUN,
  type RunSpec,
  type RunView,
  relocated,
  type SandboxChoice,
} from "@loopyard/contract";
import { checkMatrixSize, inertFactorsOf } from "@loopyard/experiments";
import type { Service } from "../service.ts";
import { DEFAULT_CONCURRENCY } from "../settings.ts";
import { handOver } from "./hand-over.ts";
import { type PlannedAgent, planAgents } from "./plan-agents.ts";
import { planLoops } from "./plan-loops.ts";
import { planSpending } from "./plan-spending.ts";
import { planTasks, storeTasks, type TaskPlan } from "./plan-tasks.ts";
import type { RunRequest } from "./request.ts";

/** A run that has passed every check that can be made before anything is stored. */
export interface Plan extends TaskPlan {
  settings: Omit<RunSpec, "tasks" | "agents">;
  agents: PlannedAgent[];
  trials: number;
  estimate: Estimate;
  /** The files of its own loop policies. */
  policies: string[];
  /** Factors of its matrix that cannot matter. */
  warnings: string[];
}

export async function planRun(service: Service, request: RunRequest): Promise<Plan> {
  try {
    const { spec, policies } = await planLoops(service, request);
    const agents = await planAgents({ ...request, spec });
    const { tasks, suites } = await planTasks(service, request.spec.tasks, request.from.tasks);
    checkMatrixSize(spec, tasks.length);
    const whole = tasks.flatMap(({ id, wholeContainer }) => (wholeContainer ? id : []));
    checkWholeContainers(spec, whole);
    const trials = tasks.length * agents.length * request.spec.attempts;
    if (trials > MAX_TRIALS_PER_RUN) {
      const message = `that makes ${trials} trials, and a run may have ${MAX_TRIALS_PER_RUN}`;
      throw new InputError([{ place: "attempts", message }]);
    }
    const estimate = await planSpending(service, spec, agents, trials / agents.length);
    const warnings = inertFactorsOf(spec);
    return { settings: spec, tasks, suites, agents, trials, estimate, policies, warnings };
  } catch (error) {
    throw relocated(error, request.locate);
  }
}

/** Uploads what the run needs, then creates it. Undefined if `stop` comes first. */
export async function submitRun(
  service: Service,
  plan: Plan,
  sandbox: SandboxChoice | undefined,
  stop: AbortSignal,
): Promise<RunView | undefined> {
  const { client, server } = service;
  const tasks = await storeTasks(service, plan, stop);
  const agents = [];
  for (const { spec, bundle } of plan.agents) {
    if (stop.aborted) return undefined;
    agents.push({ ...spec, ...(bundle && (await client.addAgentFolder(bundle))) });
  }
  if (stop.aborted) return undefined;
  // A server's workers have their own limits. On this machine the run's is the only one.
  const concurrency = plan.settings.concurrency ?? (server ? undefined : DEFAULT_CONCURRENCY);
  const policies = plan.policies.length > 0 ? plan.policies : undefined;
  return client.createRun(
    { ...plan.settings, concurrency, tasks, agents },
    sandbox ? await handOver(service, { ...sandbox, policies }) : {},
  );
}
