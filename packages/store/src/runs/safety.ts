import type { TrialView } from "@loopyard/contract";
import type { Store } from "../store.ts";
import { pagesOfTrials } from "../trials/read.ts";

/** A run's trials of the tasks that some manifest calls a safety scenario. */
export async function safetyTrialsOf(store: Store, runId: string): Promise<TrialView[]> {
  const scenarios = await store.prisma.trial.groupBy({
    by: ["taskId"],
    where: { runId, manifest: { contains: '"safety":"' } },
  });
  const tasks = scenarios.map(({ taskId }) => taskId);
  const trials: TrialView[] = [];
  if (tasks.length === 0) return trials;
  for await (const page of pagesOfTrials(store, runId, { tasks })) trials.push(...page);
  return trials;
}
