import type { RunStatus, TrialStatus } from "@loopyard/contract";
import type { Store } from "./store.ts";

export interface Census {
  runs: Map<RunStatus, number>;
  trials: Map<TrialStatus, number>;
  /** Since the submission of the oldest run that has a trial waiting for its first start. */
  oldestWaitSeconds: number;
  /** From submission to start, of the trials that started in the last hour. */
  recentWaitSeconds: { quantile: number; seconds: number }[];
}

const QUANTILES = [0.5, 0.9, 0.99];

/** The whole installation in a few numbers, for monitoring. */
export async function takeCensus({ prisma }: Store): Promise<Census> {
  const runs = await prisma.run.groupBy({ by: ["status"], _count: true });
  const trials = await prisma.trial.groupBy({ by: ["status"], _count: true });
  const [waits] = await prisma.$queryRaw<{ oldest: number | null; recent: number[] | null }[]>`
    SELECT (
      SELECT extract(epoch FROM now() - min(r."createdAt"))::float8 FROM "Run" r
      WHERE r.status IN ('queued', 'running') AND EXISTS (
        SELECT FROM "Trial" t
        WHERE t."runId" = r.id AND t.status = 'queued' AND t."startedAt" IS NULL)
    ) AS oldest, (
      SELECT percentile_cont(${QUANTILES}::float8[])
        WITHIN GROUP (ORDER BY extract(epoch FROM t."startedAt" - r."createdAt")::float8)
      FROM "Run" r JOIN "Trial" t ON t."runId" = r.id
      WHERE coalesce(r."endedAt", now()) > now() - interval '1 hour'
        AND t."startedAt" > now() - interval '1 hour'
    ) AS recent`;
  return {
    runs: new Map(runs.map(({ status, _count }) => [status, _count])),
    trials: new Map(trials.map(({ status, _count }) => [status, _count])),
    oldestWaitSeconds: waits?.oldest ?? 0,
    recentWaitSeconds: QUANTILES.flatMap((quantile, index) => {
      const seconds = waits?.recent?.[index];
      return seconds === undefined ? [] : [{ quantile, seconds }];
    }),
  };
}
