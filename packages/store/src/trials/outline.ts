// What the trial page reads of a trace.
import type { TraceEvent } from "@loopyard/contract";
import { BULK_TYPES, type BulkEvent } from "@loopyard/metrics";
import type { Store } from "../store.ts";
import { type EventRow, eventOf } from "./event-row.ts";

const PAGE = { events: 2000, bytes: 2 ** 20 };

type SlimRow = Omit<EventRow, "body"> & Pick<BulkEvent, "type"> & { body: string | null };

/** The next events after `afterSeq`. The bodies of the bulky ones stay in the database. */
export async function nextOutline(
  { prisma }: Store,
  trialId: string,
  afterSeq: number,
): Promise<(TraceEvent | BulkEvent)[]> {
  const rows = await prisma.$queryRaw<SlimRow[]>`
    SELECT seq, at, version, type, body FROM (
      SELECT *, sum(octet_length(body)) OVER (ORDER BY seq ROWS
        BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
      FROM (
        SELECT seq, at, version, type,
          CASE WHEN type <> ALL (${[...BULK_TYPES]}::text[]) THEN body END AS body
        FROM "Event" WHERE "trialId" = ${trialId}::uuid
          AND seq > ${afterSeq}::int AND seq <= ${afterSeq + PAGE.events}::int) AS slim
    ) AS next WHERE coalesce(before, 0) < ${PAGE.bytes}::int ORDER BY seq`;
  return rows.map(({ type, body, ...row }) =>
    body === null ? { seq: row.seq, type } : eventOf({ ...row, body }),
  );
}

/** In the trace's order. */
export async function eventsAt({ prisma }: Store, trialId: string, seqs: number[]) {
  const rows = await prisma.event.findMany({
    where: { trialId, seq: { in: seqs } },
    orderBy: { seq: "asc" },
  });
  return rows.map(eventOf);
}
