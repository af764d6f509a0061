// How often a workspace is looked at for edits.
import { setTimeout as sleep } from "node:timers/promises";

const SHORTEST_GAP_MS = 250;
/** In a large workspace the looks are spaced out, so that they take a tenth of the time at most. */
const IDLE_FACTOR = 9;
/** Keeps a call to the sidecar far from the silence that would mean it has hung. */
const LONGEST_WAIT_MS = 60_000;

export const gapAfterLook = (tookMs: number) => Math.max(SHORTEST_GAP_MS, IDLE_FACTOR * tookMs);

/** Looks until it sees something other than `known`, for a minute at most. */
export async function lookForEdit(
  look: () => Promise<string>,
  known: string,
  signal: AbortSignal,
): Promise<string> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  for (;;) {
    const began = performance.now();
    const seen = await look();
    if (seen !== known || began > deadline) return seen;
    await sleep(gapAfterLook(performance.now() - began), undefined, { signal });
  }
}
