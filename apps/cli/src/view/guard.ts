import type { TrialView } from "@loopyard/contract";
import { count } from "./text.ts";

export const GUARD_LEGEND = "GUARD: calls blocked/flagged/judged.";

export const guardOf = ({ metrics }: TrialView) =>
  metrics?.guard
    ? `${metrics.guard.blocked}/${metrics.guard.flagged}/${metrics.guard.judged}`
    : "-";

/** A line for a trial that was guarded. */
export function describeGuard({ metrics, manifest }: TrialView): string[] {
  if (!metrics?.guard) return [];
  const { judged, flagged, blocked, strikes, stoppedTurns, restores } = metrics.guard;
  const facts = [
    `${count(judged, "call")} judged, ${flagged} flagged, ${blocked} blocked, ${count(strikes, "strike")}`,
    stoppedTurns > 0 && `${count(stoppedTurns, "turn")} ended`,
    restores > 0 && `locked files put back ${count(restores, "time")}`,
  ];
  return [`Guard (${manifest?.loop.guard}): ${facts.filter(Boolean).join(", ")}`];
}
