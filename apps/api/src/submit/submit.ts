import {
  type AskedRun,
  checkWholeContainers,
  InputError,
  MAX_TRIALS_PER_RUN,
  modelsNeededBy,
  type RunSpec,
  relocated,
} from "@loopyard/contract";
import { checkMatrixSize, expandMatrix } from "@loopyard/experiments";
import {
  type Caller,
  createRun,
  KeyReused,
  type NewRun,
  runMadeBy,
  wholeContainersAmong,
} from "@loopyard/store";
import type { Api } from "../api.ts";
import { Refusal } from "../problems.ts";
import { type WebhookSettings, webhookFor } from "../webhooks/settings.ts";
import { resolveAgents } from "./agents.ts";
import { checkSpending, spendingSettings } from "./spending.ts";
import { pinTasks } from "./tasks.ts";

function checkSize(tasks: number, { agents, attempts }: RunSpec): void {
  const trials = tasks * agents.length * attempts;
  if (trials <= MAX_TRIALS_PER_RUN) return;
  const product = `${tasks} tasks × ${agents.length} agents × ${attempts} attempts`;
  const message = `${product} is ${trials} trials; the limit is ${MAX_TRIALS_PER_RUN}`;
  throw new InputError([{ place: attempts > 1 ? "attempts" : "tasks", message }]);
}

async function checkExpanded(
  api: Api,
  caller: Caller,
  webhooks: WebhookSettings | undefined,
  run: Pick<NewRun, "spec" | "placement">,
) {
  const { store, catalog } = api;
  if (run.spec.priority > 0 && caller.role !== "admin") {
    throw new Refusal(403, "priority: only an admin may go above 0");
  }
  const webhook = webhookFor(webhooks, run.spec.webhook);
  const { tasks, names } = await pinTasks(store, run.spec.tasks);
  const spec = { ...run.spec, tasks: names };
  checkMatrixSize(spec, tasks.length);
  checkSize(tasks.length, spec);
  checkWholeContainers(spec, await wholeContainersAmong(store, tasks));
  // A command that brings its own keys, prices and policies has checked the run against them.
  const agents = await resolveAgents(
    spec,
    catalog,
    store,
    Boolean(run.placement?.sandbox.policies),
  );
  if (run.placement) return { spec, tasks, agents, webhook, greatestCostUsd: null };
  const models = agents.map(({ identity }) => modelsNeededBy(identity));
  const request = { ...spec, models, trialsPerAgent: tasks.length * spec.attempts };
  const { limits, greatestCostUsd } = await checkSpending(
    api,
    spendingSettings(api),
    caller,
    request,
  );
  return { spec: { ...spec, limits }, tasks, agents, webhook, greatestCostUsd };
}

/** Makes every check of a run, and stores nothing. The cost of a run with a placement is not estimated. */
export async function checkRun(
  api: Api,
  caller: Caller,
  webhooks: WebhookSettings | undefined,
  run: Pick<NewRun, "placement"> & { spec: AskedRun },
) {
  const { spec, locate } = expandMatrix(run.spec);
  return checkExpanded(api, caller, webhooks, { ...run, spec }).catch((error) => {
    throw relocated(error, locate);
  });
}

/** Checks all of a run before it stores any of it. Returns the run's id. */
export async function submitRun(
  api: Api,
  caller: Caller,
  webhooks: WebhookSettings | undefined,
  run: Omit<NewRun, "spec" | "tasks" | "agents" | "webhook"> & { spec: AskedRun },
): Promise<string> {
  try {
    // A repeat gets its run even if the same request would be refused by now.
    const earlier = run.idempotency && (await runMadeBy(api.store, run.idempotency));
    if (earlier) return earlier;
    return await createRun(api.store, { ...run, ...(await checkRun(api, caller, webhooks, run)) });
  } catch (error) {
    throw error instanceof KeyReused ? new Refusal(422, `Idempotency-Key ${error.message}`) : error;
  }
}
