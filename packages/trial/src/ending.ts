import type { EndReason } from "@loopyard/contract";
import type { Policy } from "@loopyard/loops";
import type { History } from "@loopyard/metrics";
import { isResolved, unitsWhere } from "@loopyard/scheduler";

/** Why the trial ends at its latest round end, which must have been graded; or undefined. */
export function endReasonOf(history: History, policy: Policy): EndReason | undefined {
  const { schedule, roundEnd, manifest, now } = history;
  if (!roundEnd || roundEnd.round === 0) return undefined;
  const { state } = now.scored;
  const { stop, rounds } = manifest.loop;
  const hasNews = unitsWhere(schedule, state, ({ released, told }) => released && !told).length > 0;
  const claimed = new Set(roundEnd.claims);
  const hasClaimedAll = unitsWhere(schedule, state, ({ told }) => told).every((unit) =>
    claimed.has(unit),
  );

  if (stop === "resolved" && isResolved(state)) return "resolved";
  if (stop === "claimed" && hasClaimedAll && !hasNews) return "claimed";
  if (roundEnd.outOf) return roundEnd.outOf === "tokens" ? "tokens" : "cost";
  if (roundEnd.outOfTime) return "time";
  // Under `all`, round 1 is told of everything, so this counts every round.
  const roundsWithoutNews = hasNews ? 0 : roundEnd.round - now.lastToldRound + 1;
  const isSpent = roundsWithoutNews >= rounds || roundEnd.round >= (policy.maxRounds ?? Infinity);
  const hasNoMore = history.isRegrade && !history.played[roundEnd.round + 1]?.ended;
  if (!isSpent && !hasNoMore) return undefined;
  return history.played[roundEnd.round]?.guard.hadLastWord ? "guard" : "rounds";
}
