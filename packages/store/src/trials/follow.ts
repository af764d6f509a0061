// What an event stream reads.
import type { TraceEvent } from "@loopyard/contract";
import type { Store } from "../store.ts";
import { type EventRow, eventOf } from "./event-row.ts";

export interface TraceHead {
  lastSeq: number;
  ended: boolean;
}

/** How far many traces have come, in one query. An unknown trial is left out. */
export async function traceHeads({ prisma }: Store, trialIds: string[]) {
  const rows = await prisma.$queryRaw<(TraceHead & { id: string })[]>`
    SELECT id::text, "lastSeq", "endedAt" IS NOT NULL AS ended
    FROM "Trial" WHERE id = ANY (${trialIds}::uuid[])`;
  return new Map(rows.map(({ id, ...head }) => [id, head]));
}

/** Undefined for an unknown trial. */
export async function traceHead(store: Store, id: string): Promise<TraceHead | undefined> {
  const [head] = (await traceHeads(store, [id])).values();
  return head;
}

/** The events after `afterSeq`, up to the one that fills `bytes`. */
export async function nextEvents(
  { prisma }: Store,
  trialId: string,
  afterSeq: number,
  most: { events: number; bytes: number },
): Promise<TraceEvent[]> {
  const rows = await prisma.$queryRaw<EventRow[]>`
    SELECT seq, at, version, body FROM (
      SELECT *, sum(octet_length(body)) OVER (ORDER BY seq) - octet_length(body) AS before
      FROM "Event"
      WHERE "trialId" = ${trialId}::uuid AND seq > ${afterSeq}::int
        AND seq <= ${afterSeq + most.events}::int
    ) AS next WHERE before < ${most.bytes}::int ORDER BY seq`;
  return rows.map(eventOf);
}
