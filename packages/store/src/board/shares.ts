import type { Manifest, SandboxChoice, TrialOutcome } from "@loopyard/contract";
import type { Transaction } from "../store.ts";
import { groupBy } from "./keys.ts";
import { type Origin, type Setup, setupOf } from "./setup.ts";
import { type Tally, tallyOf } from "./tally.ts";

interface Score {
  trialId: string;
  taskVersion: string;
  manifest: string | null;
  outcome: string | null;
}

interface TrialRow extends Score {
  runId: string;
  agentPosition: number;
  taskId: string;
  isVoid: boolean;
  at: Date;
}

/** What a trial adds to the boards of one task version. */
export interface Share {
  trialId: string;
  runId: string | null;
  taskId: string;
  taskVersion: string;
  setup: Setup;
  tally: Tally;
}

const agentKey = (runId: string, position: number) => `${runId} ${position}`;

type StoredAgent = Origin["agent"] & {
  settings: string;
  run: { sandbox: string | null; importedAt: Date | null; acceptedAt: Date | null };
};

export function originOf({ run, ...agent }: StoredAgent): Origin {
  const choice: SandboxChoice | null = JSON.parse(run.sandbox ?? "null");
  const isUnaccepted = run.importedAt !== null && run.acceptedAt === null;
  return { agent, spec: JSON.parse(agent.settings), sandbox: choice?.kind, isUnaccepted };
}

async function originsOf(tx: Transaction, trials: TrialRow[]): Promise<Map<string, Origin>> {
  const agents = await tx.runAgent.findMany({
    where: {
      runId: { in: [...new Set(trials.map((trial) => trial.runId))] },
      position: { in: [...new Set(trials.map((trial) => trial.agentPosition))] },
    },
    include: { run: { select: { sandbox: true, importedAt: true, acceptedAt: true } } },
  });
  return new Map(agents.map((agent) => [agentKey(agent.runId, agent.position), originOf(agent)]));
}

/** Of these trials as they are now. One that never began has none. */
export async function sharesOf(tx: Transaction, ids: string[]): Promise<Share[]> {
  const trials = await tx.$queryRaw<TrialRow[]>`
    SELECT id AS "trialId", "runId", "agentPosition", "taskId", "taskVersion", manifest, outcome,
      "voidedAt" IS NOT NULL AS "isVoid", coalesce("startedAt", "endedAt", now()) AS at
    FROM "Trial"
    WHERE id = ANY (${ids}::uuid[]) AND ("startedAt" IS NOT NULL OR manifest IS NOT NULL
      OR status IN ('scored', 'errored'))`;
  const origins = await originsOf(tx, trials);
  const earlier = groupBy<Score>(
    await tx.formerScore.findMany({ where: { trialId: { in: ids } }, orderBy: { id: "asc" } }),
    (score) => score.trialId,
  );
  return trials.flatMap((trial) => {
    const { trialId, taskId, isVoid } = trial;
    const origin = origins.get(agentKey(trial.runId, trial.agentPosition)) as Origin;
    // A later score replaces one of the same version, but an unisolated one never an isolated one.
    const shares = new Map<string, Share>();
    for (const [nth, score] of [...(earlier.get(trialId) ?? []), trial].entries()) {
      const { taskVersion } = score;
      const manifest: Manifest | null = JSON.parse(score.manifest ?? "null");
      const outcome: TrialOutcome | null = JSON.parse(score.outcome ?? "null");
      const setup = setupOf(origin, manifest);
      const about = { id: trialId, at: trial.at.toISOString(), isVoid, isRegraded: nth > 0 };
      const tally = tallyOf(about, manifest, outcome);
      const runId = score === trial ? trial.runId : null;
      shares.set(`${taskVersion} ${setup.apart}`, {
        trialId,
        runId,
        taskId,
        taskVersion,
        setup,
        tally,
      });
    }
    return [...shares.values()];
  });
}
