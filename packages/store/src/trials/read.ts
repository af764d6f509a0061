import {
  type Manifest,
  type Page,
  type TaskRef,
  type TrialOutcome,
  type TrialStatus,
  type TrialView,
  UNMEASURED,
} from "@loopyard/contract";
import type { Prisma } from "../../generated/prisma/client.ts";
import { type PageRequest, toPage } from "../paging.ts";
import type { Store, Transaction } from "../store.ts";

const include = { agent: { select: { name: true, simulated: true } } } as const;
type Row = Prisma.TrialGetPayload<{ include: typeof include }>;

function marksOf(
  row: Row,
  manifest: Manifest | null,
  outcome: TrialOutcome | null,
): TrialView["marks"] {
  const marks: TrialView["marks"] = [];
  if (row.agent.simulated || manifest?.agent.simulated) marks.push("simulated");
  if (manifest && !manifest.isolated) marks.push("unisolated");
  if (manifest && !manifest.calibrated) marks.push("uncalibrated");
  if (outcome?.metrics?.cutByBudget) marks.push("cut-short");
  return marks;
}

export const voidingOf = ({ voidedAt, voidReason }: Pick<Row, "voidedAt" | "voidReason">) =>
  voidedAt && { reason: voidReason ?? "", at: voidedAt.toISOString() };

function viewOf(row: Row): TrialView {
  const manifest: Manifest | null = JSON.parse(row.manifest ?? "null");
  const outcome: TrialOutcome | null = JSON.parse(row.outcome ?? "null");
  return {
    id: row.id,
    run: row.runId,
    task: row.taskId,
    taskVersion: row.taskVersion,
    agent: row.agent.name,
    attempt: row.attempt,
    status: row.status,
    endReason: outcome?.endReason ?? null,
    fault: outcome?.fault ?? null,
    resolved: outcome?.resolved ?? null,
    units: outcome?.units ?? {},
    metrics: outcome?.metrics ? { ...UNMEASURED, ...outcome.metrics } : null,
    marks: marksOf(row, manifest, outcome),
    manifest,
    regradeTo: row.regradeTo,
    regradeFailure: JSON.parse(row.regradeFailure ?? "null"),
    reopenedSeq: row.reopenedSeq,
    voided: voidingOf(row),
    startedAt: row.startedAt?.toISOString() ?? null,
    endedAt: row.endedAt?.toISOString() ?? null,
  };
}

export async function findTrial({ prisma }: Store, id: string): Promise<TrialView | undefined> {
  const row = await prisma.trial.findUnique({ where: { id }, include });
  return row ? viewOf(row) : undefined;
}

interface TrialFilters {
  status?: TrialStatus;
  lastAttempt?: number;
  tasks?: string[];
}

/** In the order of the run's spec: by task, then agent, then attempt. */
export async function listTrials(
  { prisma }: { prisma: Transaction },
  runId: string,
  request: PageRequest<number> & TrialFilters,
): Promise<Page<TrialView>> {
  const { cursor, limit, status, lastAttempt, tasks } = request;
  const rows = await prisma.trial.findMany({
    where: {
      runId,
      status,
      position: { gt: cursor },
      attempt: { lte: lastAttempt },
      taskId: { in: tasks },
    },
    include,
    orderBy: { position: "asc" },
    take: limit + 1,
  });
  const { items, nextCursor } = toPage(rows, limit, (row) => row.position);
  return { items: items.map(viewOf), nextCursor };
}

/** All that the filters leave, a page at a time. */
export async function* pagesOfTrials(
  store: Store,
  runId: string,
  filters: TrialFilters = {},
): AsyncIterable<TrialView[]> {
  for (let cursor: string | null = "0"; cursor !== null; ) {
    const page = await listTrials(store, runId, { ...filters, cursor: Number(cursor), limit: 500 });
    yield page.items;
    cursor = page.nextCursor;
  }
}

/** Those that exist, in no order. */
export async function findTrials({ prisma }: Store, ids: string[]): Promise<TrialView[]> {
  return (await prisma.trial.findMany({ where: { id: { in: ids } }, include })).map(viewOf);
}

/** The versions of tasks that a run's trials are of. */
export async function tasksOfRun({ prisma }: Store, runId: string): Promise<TaskRef[]> {
  const rows = await prisma.trial.groupBy({ by: ["taskId", "taskVersion"], where: { runId } });
  return rows.map(({ taskId, taskVersion }) => ({ id: taskId, version: taskVersion }));
}

/** A run's first trials of these versions of one task, by agent and attempt. */
export async function trialsOfTask(
  { prisma }: Store,
  runId: string,
  tasks: TaskRef[],
  take: number,
): Promise<TrialView[]> {
  const OR = tasks.map(({ id, version }) => ({ taskId: id, taskVersion: version }));
  const orderBy = { position: "asc" } as const;
  return (await prisma.trial.findMany({ where: { runId, OR }, include, orderBy, take })).map(
    viewOf,
  );
}
