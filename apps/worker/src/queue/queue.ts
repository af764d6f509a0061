import type { Ticket } from "@loopyard/store";

/** Settles as soon as the ticket is claimed or refused, and never rejects. */
export type Take = (ticket: Ticket) => Promise<void>;

interface Consumer {
  /** Stops taking tickets, and drops those that are left. */
  close(): Promise<void>;
}

/**
 * Moves tickets to workers, and owns no state: it may lose or repeat a ticket, since admission
 * offers each again until it is claimed, and only one claim can succeed.
 */
export interface Queue {
  /** Adds the tickets that it does not hold already. */
  offer(tickets: readonly Ticket[]): Promise<void>;
  /** Hands a worker's tickets to `take`, one at a time and in order. */
  consume(worker: string, take: Take): Consumer;
  /** Drops what it holds for a worker that is gone. */
  forget(worker: string): Promise<void>;
  /** Rejects when tickets cannot be moved. */
  check(): Promise<void>;
  close(): Promise<void>;
}

export const ticketId = ({ trialId, fence }: Pick<Ticket, "trialId" | "fence">) =>
  `${trialId}-${fence}`;
