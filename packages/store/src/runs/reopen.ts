import { someNames, type TaskRef, TRACE_VERSION } from "@loopyard/contract";
import type { Store, Transaction } from "../store.ts";
import type { Placement } from "./create.ts";
import { placeRun } from "./place.ts";
import { type LockedRun, lockRun, RunConflict } from "./settle.ts";

const MAX_TASKS_NAMED = 20;

/** Queues a run's errored trials again or, given versions, the scored trials of those tasks. */
async function reopenTrials(tx: Transaction, runId: string, regradeTo?: TaskRef[]) {
  const [cause, status] = regradeTo ? ["regrade", "scored"] : ["retry", "errored"];
  const versions = JSON.stringify(
    Object.fromEntries((regradeTo ?? []).map(({ id, version }) => [id, version])),
  );
  // A regraded trial keeps its outcome until it has a new one.
  return tx.$executeRaw`
    WITH reopened AS (
      UPDATE "Trial" SET status = 'queued', "endedAt" = NULL, "notBefore" = NULL,
        retries = 0, lapses = 0, "lastSeq" = "lastSeq" + 1, "reopenedSeq" = "lastSeq" + 1,
        "regradeTo" = ${versions}::jsonb ->> "taskId", "regradeFailure" = NULL,
        outcome = CASE WHEN status = 'scored' THEN outcome END
      WHERE "runId" = ${runId}::uuid AND status = ${status}::"TrialStatus"
        AND (status = 'errored' AND "voidedAt" IS NULL OR ${versions}::jsonb ->> "taskId" IS NOT NULL)
      RETURNING id, "lastSeq", coalesce("regradeTo", "taskVersion") AS version)
    INSERT INTO "Event" ("trialId", seq, type, version, body)
    SELECT id, "lastSeq", 'trial.reopened', ${TRACE_VERSION}::int,
      json_build_object('type', 'trial.reopened', 'cause', ${cause}::text, 'taskVersion', version)::text
    FROM reopened`;
}

/** `change` returns how many trials it reopened. With none, the run stays as it is. */
async function reopenRun(
  store: Store,
  runId: string,
  placement: Placement | undefined,
  change: (tx: Transaction, run: LockedRun) => Promise<number>,
): Promise<number> {
  const reopened = await store.prisma.$transaction(async (tx) => {
    const run = await lockRun(tx, runId);
    if (run.cancelling)
      throw new RunConflict("the run is being cancelled; wait until it has ended");
    const count = await change(tx, run);
    if (count === 0) return 0;
    if (run.ended) {
      const data = { status: "queued", endedAt: null, cancelRequestedAt: null } as const;
      await tx.run.updateMany({ where: { id: runId }, data });
    }
    if (placement) await placeRun(tx, runId, placement);
    return count;
  });
  store.changes.emit("traced");
  store.changes.emit("admissible");
  return reopened;
}

/** Lets the errored trials that are not void go on from their last boundary. Returns how many there were. */
export function retryRun(store: Store, runId: string, placement?: Placement): Promise<number> {
  return reopenRun(store, runId, placement, (tx) => reopenTrials(tx, runId));
}

interface Step extends TaskRef {
  from: string;
  sameStart: boolean;
}

/** From each version that has scored trials to the one that is named, or else to the latest. */
function stepsOf(tx: Transaction, runId: string, named: TaskRef[] | undefined) {
  const ids = named?.map((task) => task.id) ?? [];
  const versions = named?.map((task) => task.version) ?? [];
  // A pattern, since Postgres cannot parse JSON that holds a NUL, as an instruction may.
  const start = '"startingWorkspace":"([^"]*)"';
  return tx.$queryRaw<Step[]>`
    WITH target AS (
      SELECT * FROM unnest(${ids}::text[], ${versions}::text[]) AS named (id, version)
      UNION ALL SELECT id, version FROM "Task" WHERE ${named === undefined}::boolean)
    SELECT target.id, target.version, played.version AS "from",
      substring(played.view FROM ${start}::text) IS NOT DISTINCT FROM
        substring(next.view FROM ${start}::text) AS "sameStart"
    FROM (SELECT DISTINCT "taskId", "taskVersion" FROM "Trial"
          WHERE "runId" = ${runId}::uuid AND status = 'scored') t
      JOIN target ON target.id = t."taskId"
      JOIN "TaskVersion" played ON played.id = t."taskId" AND played.version = t."taskVersion"
      JOIN "TaskVersion" next ON next.id = target.id AND next.version = target.version
    ORDER BY target.id`;
}

function refuseTasks(problem: string, names: string[]): void {
  if (names.length === 0) return;
  throw new RunConflict(`${problem}: ${someNames(names, MAX_TASKS_NAMED)}`);
}

/** Whether all that is unfinished in the run is the very regrade that is being asked for. */
async function isRepeat(tx: Transaction, runId: string, named: TaskRef[] | undefined) {
  const open = await tx.$queryRaw<{ id: string; regradeTo: string | null; latest: string }[]>`
    SELECT DISTINCT k.id, "regradeTo", k.version AS latest
    FROM "Trial" t JOIN "Task" k ON k.id = t."taskId"
    WHERE "runId" = ${runId}::uuid AND status IN ('queued', 'running')`;
  const wanted = named && new Map(named.map(({ id, version }) => [id, version]));
  if (open.some((task) => task.regradeTo !== (wanted ? wanted.get(task.id) : task.latest))) {
    return false;
  }
  return (await stepsOf(tx, runId, named)).every(({ from, version }) => from === version);
}

/**
 * Queues an ended run's scored trials to have their snapshots graded again: all of them against
 * the latest versions, or those of `tasks` against these. Returns how many there were.
 */
export function regradeRun(
  store: Store,
  runId: string,
  { tasks, placement }: { tasks?: TaskRef[]; placement?: Placement } = {},
): Promise<number> {
  return reopenRun(store, runId, placement, async (tx, run) => {
    if (!run.ended) {
      if (await isRepeat(tx, runId, tasks)) return 0;
      // Its other trials would go on to be scored against the old version.
      throw new RunConflict(`the run is ${run.status}; let it end, or cancel it, before a regrade`);
    }
    const steps = await stepsOf(tx, runId, tasks);
    const scored = new Set(steps.map((step) => step.id));
    refuseTasks(
      "the run has no scored trial of",
      (tasks ?? []).map((task) => task.id).filter((id) => !scored.has(id)),
    );
    if (steps.length === 0) throw new RunConflict("the run has no scored trial to regrade");
    refuseTasks(
      "snapshots are differences from the starting workspace, so a version that changes a Harbor " +
        "task's environment or base/ needs a new run",
      steps.filter((step) => !step.sameStart).map(({ id, version }) => `${id}@${version}`),
    );
    return reopenTrials(tx, runId, steps);
  });
}
