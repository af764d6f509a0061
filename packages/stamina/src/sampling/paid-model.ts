import { InputError } from "@loopyard/contract";
import { openModel, providersFrom } from "@loopyard/gateway";
import type { Ask } from "./model.ts";

/**
 * A model that is called with the keys in `env`. A call's cost is known only after it, so the last
 * one may pass `budgetUsd`.
 */
export function openPaidModel(
  env: NodeJS.ProcessEnv,
  name: string,
  { budgetUsd, signal }: { budgetUsd?: number; signal?: AbortSignal } = {},
) {
  const providers = providersFrom(env);
  if (budgetUsd !== undefined && !providers.problemWith(name) && !providers.priceOf(name)) {
    throw new InputError(
      `${name} has no price, so a budget could not stop it; give it one in the file that LOOPYARD_PRICES names`,
    );
  }
  const model = openModel(providers, name, signal);
  const spent = () => ({
    calls: model.usage.length,
    /** Null for a model with no price. */
    costUsd: model.usage.some(({ costUsd }) => costUsd === null)
      ? null
      : model.usage.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0),
  });
  const ask: Ask = async (system, messages) => {
    if (budgetUsd !== undefined && (spent().costUsd ?? 0) >= budgetUsd) {
      throw new Error(`the budget of $${budgetUsd.toFixed(2)} is spent, and no task was written`);
    }
    return model.ask(system, messages);
  };
  return { ask, spent, close: model.close };
}
