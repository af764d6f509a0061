import { type BlobHash, type EventBody, TRACE_VERSION } from "@loopyard/contract";
import type { Store, Transaction } from "../store.ts";
import { type Lease, LeaseLost } from "./lease.ts";

/** Only these fields count: a hash that an agent prints must not open a blob to readers. */
export function blobsNamedBy(event: EventBody): BlobHash[] {
  return [
    "prompt" in event && event.prompt,
    "log" in event && event.log,
    "patch" in event && event.patch,
    "snapshot" in event && event.snapshot,
    "boundary" in event && [event.boundary.snapshot, event.boundary.notes, event.boundary.home],
  ]
    .flat()
    .filter((hash) => typeof hash === "string");
}

/** One statement checks the fence, numbers the events and stores them. False if it was refused. */
export async function insertEvents(
  db: Transaction,
  { trialId, fence }: Lease,
  afterSeq: number,
  events: readonly EventBody[],
): Promise<boolean> {
  const types = events.map((event) => event.type);
  const bodies = events.map((event) => JSON.stringify(event));
  const started = events.findLast((event) => event.type === "trial.started");
  const manifest = started ? JSON.stringify(started.manifest) : null;
  const inserted = await db.$executeRaw`
    WITH held AS (
      UPDATE "Trial" SET "lastSeq" = "lastSeq" + ${events.length}::int,
        manifest = coalesce(${manifest}::text, manifest)
      WHERE id = ${trialId}::uuid AND fence = ${fence} AND status = 'running'
        AND "lastSeq" = ${afterSeq}
      RETURNING id
    ), named AS (
      INSERT INTO "TraceBlob" ("trialId", hash)
      SELECT id, hash FROM held, unnest(${events.flatMap(blobsNamedBy)}::text[]) AS hash
      ON CONFLICT DO NOTHING
    )
    INSERT INTO "Event" ("trialId", seq, type, version, body)
    SELECT id, ${afterSeq}::int + n, type, ${TRACE_VERSION}::int, body
    FROM held, unnest(${types}::text[], ${bodies}::text[]) WITH ORDINALITY AS event (type, body, n)`;
  return inserted > 0;
}

/**
 * Stores all of the events, numbered from `afterSeq + 1`, or none. A call whose answer was lost
 * may be repeated: the events are stored once.
 */
export async function appendEvents(
  store: Store,
  lease: Lease,
  afterSeq: number,
  events: readonly EventBody[],
): Promise<void> {
  if (events.length === 0) return;
  if (!(await insertEvents(store.prisma, lease, afterSeq, events))) {
    const { trialId: id, fence } = lease;
    const stored = { id, fence, status: "running", lastSeq: afterSeq + events.length } as const;
    if ((await store.prisma.trial.count({ where: stored })) === 0) throw new LeaseLost(lease);
  }
  store.changes.emit("traced", lease.trialId);
}
