import { ApiError, type Estimate, estimateOf, InputError, type RunSpec } from "@loopyard/contract";
import { catalogOf, providersFrom } from "@loopyard/trial";
import type { Service } from "../service.ts";
import type { PlannedAgent } from "./plan-agents.ts";

/** A server's refusal of some fields as the command's own. Any other error stays as it is. */
export function asInputError(error: unknown): unknown {
  const fields = error instanceof ApiError ? error.problem.errors : undefined;
  return fields
    ? new InputError(fields.map(({ field: place, message }) => ({ place, message })))
    : error;
}

/** Refuses a missing key or price before anything is stored, and finds the run's greatest cost. */
export async function planSpending(
  { client, server }: Service,
  { limits, budgetUsd, hosts }: RunSpec,
  agents: PlannedAgent[],
  trialsPerAgent: number,
): Promise<Estimate> {
  const models = agents.map((agent) => agent.models);
  const request = { models, trialsPerAgent, limits, budgetUsd, hosts };
  if (server) {
    return client.spending.estimate(request).catch((error) => {
      throw asInputError(error);
    });
  }
  const providers = providersFrom(process.env);
  const mistakes = models.flatMap((ofAgent, at) =>
    ofAgent.flatMap((model) => {
      const message = providers.problemWith(model);
      return message ? [{ place: `agents[${at}].model`, message }] : [];
    }),
  );
  if (mistakes.length > 0) throw new InputError(mistakes);
  return estimateOf(request, catalogOf({ models: providers }));
}
