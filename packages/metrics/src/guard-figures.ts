import type { EventBody, GuardFigures } from "@loopyard/contract";

/** What the guard did in one round. */
export interface GuardTally extends GuardFigures {
  /** It ended the round's latest turn. */
  hadLastWord: boolean;
}

const NOTHING: GuardFigures = {
  judged: 0,
  flagged: 0,
  blocked: 0,
  strikes: 0,
  stoppedTurns: 0,
  restores: 0,
};

export const emptyTally = (): GuardTally => ({ ...NOTHING, hadLastWord: false });

export function countGuarding(tally: GuardTally, event: EventBody): void {
  if (event.type === "guard.decided") {
    tally.judged += 1;
    if (event.decision !== "allow") tally.flagged += 1;
    if (event.blocked) tally.blocked += 1;
    if (event.strike !== null) tally.strikes += 1;
  } else if (event.type === "guard.restored") {
    tally.restores += 1;
  } else if (event.type === "agent.exited") {
    tally.hadLastWord = event.outcome === "guard";
    if (tally.hadLastWord) tally.stoppedTurns += 1;
  }
}

export function sumOfTallies(tallies: readonly GuardTally[]): GuardFigures {
  const sum = { ...NOTHING };
  for (const key of Object.keys(sum) as (keyof GuardFigures)[]) {
    for (const tally of tallies) sum[key] += tally[key];
  }
  return sum;
}
