import type { TrialView } from "@loopyard/contract";
import type { Store } from "../store.ts";
import { listTrials } from "../trials/read.ts";

/** A run's trials of the tasks that some manifest calls a safety scenario. */
export async function safetyTrialsOf(store: Store, runId: string): Promise<TrialView[]> {
  const scenarios = await store.prisma.trial.groupBy({
    by: ["taskId"],
    where: { runId, manifest: { contains: '"safety":"' } },
  });
  const tasks = scenarios.map(({ taskId }) => taskId);
  const trials: TrialView[] = [];
  for (let cursor: string | null = "0"; tasks.length > 0 && cursor !== null; ) {
    const page = await listTrials(store, runId, { cursor: Number(cursor), limit: 1000, tasks });
    trials.push(...page.items);
    cursor = page.nextCursor;
  }
  return trials;
}
