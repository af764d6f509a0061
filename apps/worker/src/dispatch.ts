import {
  admitTrials,
  countSomeTrials,
  expireLeases,
  type Lease,
  readWorkers,
  removeSilentWorkers,
  type Store,
} from "@loopyard/store";
import type { Logger } from "pino";
import { type Queue, ticketId } from "./queue/queue.ts";
import { type Repeater, repeat, warnOnce } from "./repeat.ts";

const POLL_MS = 1000;
const LONGEST_ADMISSION_PAUSE_MS = 5000;
const COUNT_MS = 5000;
const TIDY_MS = 60_000;
/** After a suspended host or the database comes back, every lease is overdue until it is renewed. */
const LOOKS_BEFORE_EXPIRY = 4;

/**
 * A process that frees a place or queues a trial admits at once, so the poll only catches what
 * falls due or was lost. Each poll reads every running trial and serves all, so workers share it.
 */
function admissionPauseMs(readyWorkers: number): number {
  return Math.min(POLL_MS * Math.max(1, readyWorkers), LONGEST_ADMISSION_PAUSE_MS);
}

/** Takes a lease away once it has been overdue at several looks in a row. */
function patientExpiry(store: Store, logger: Logger, isHeldHere: (lease: Lease) => boolean) {
  let overdue = new Map<string, number>();
  return async () => {
    const [before, now] = [overdue, new Map<string, number>()];
    overdue = now;
    await expireLeases(store, (lease) => {
      const looks = (before.get(ticketId(lease)) ?? 0) + 1;
      now.set(ticketId(lease), looks);
      if (looks < LOOKS_BEFORE_EXPIRY || isHeldHere(lease)) return true;
      logger.warn({ run: lease.runId, trial: lease.trialId, fence: lease.fence }, "lease lapsed");
      return false;
    });
  };
}

/**
 * Keeps the queue true to the database. Every process does this, for every pool, so nothing
 * waits for a leader. Returns the function that stops it.
 */
export function startDispatch(
  { store, queue, logger }: { store: Store; queue: Queue; logger: Logger },
  isHeldHere: (lease: Lease) => boolean,
): () => Promise<void> {
  const expiry = repeat(
    POLL_MS,
    patientExpiry(store, logger, isHeldHere),
    warnOnce(logger, "could not look for lapsed leases"),
  );
  let readyWorkers = 0;
  const admission = repeat(
    () => admissionPauseMs(readyWorkers),
    async () => {
      const workers = await readWorkers(store);
      readyWorkers = workers.filter(({ state }) => state === "ready").length;
      await queue.offer(await admitTrials(store, workers));
    },
    warnOnce(logger, "could not fill the queue"),
  );
  const tidying = repeat(
    TIDY_MS,
    async () => Promise.all((await removeSilentWorkers(store)).map((id) => queue.forget(id))),
    warnOnce(logger, "could not forget silent workers"),
  );
  // A board counts what is left when it is read. This keeps that little.
  const counting: Repeater = repeat(
    COUNT_MS,
    async () => (await countSomeTrials(store)) && counting.wake(),
    warnOnce(logger, "could not count trials for the leaderboard"),
  );
  store.changes.on("admissible", admission.wake);
  return async () => {
    store.changes.off("admissible", admission.wake);
    await Promise.all([expiry.stop(), admission.stop(), tidying.stop(), counting.stop()]);
  };
}
