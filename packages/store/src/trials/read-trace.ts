import type { BlobHash, EventBody, Page, TraceEvent } from "@loopyard/contract";
import { type PageRequest, toPage } from "../paging.ts";
import type { Store } from "../store.ts";
import { eventOf } from "./event-row.ts";

export async function listEvents(
  { prisma }: Store,
  trialId: string,
  { cursor, limit }: PageRequest<number>,
): Promise<Page<TraceEvent>> {
  const rows = await prisma.event.findMany({
    where: { trialId, seq: { gt: cursor } },
    orderBy: { seq: "asc" },
    take: limit + 1,
  });
  const { items, nextCursor } = toPage(rows, limit, (row) => row.seq);
  return { items: items.map(eventOf), nextCursor };
}

/** A whole trace, as the engine and the metrics take it. */
export const readTrace = (store: Store, trialId: string) => readBodies(store, trialId, []);

/** Enough for its results, and a small part of a long trace. */
export const readTraceWithoutSteps = (store: Store, trialId: string) =>
  readBodies(store, trialId, ["agent.stepped", "model.used"]);

async function readBodies(
  { prisma }: Store,
  trialId: string,
  without: string[],
): Promise<EventBody[]> {
  const rows = await prisma.event.findMany({
    where: { trialId, type: { notIn: without } },
    select: { body: true },
    orderBy: { seq: "asc" },
  });
  return rows.map((row) => JSON.parse(row.body));
}

export async function traceNames({ prisma }: Store, trialId: string, hash: BlobHash) {
  return (await prisma.traceBlob.count({ where: { trialId, hash } })) > 0;
}
