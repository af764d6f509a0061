// What a trace says of the gate and the role pipeline.
import type { EventBody, EventOf, Metrics } from "@loopyard/contract";
import type { History } from "./history.ts";

const TYPES = [
  "label.moved",
  "role.started",
  "control.applied",
  "reproduction.checked",
  "gate.judged",
  "work.undone",
  "change.proposed",
] as const;

export type ProcessEvent = EventOf<(typeof TYPES)[number]>;

export const isProcessEvent = (event: EventBody): event is ProcessEvent =>
  TYPES.some((type) => type === event.type);

const ofType = <Type extends ProcessEvent["type"]>(events: ProcessEvent[], type: Type) =>
  events.filter((event): event is Extract<ProcessEvent, { type: Type }> => event.type === type);

function eventsUpTo({ played }: History, round = 0): ProcessEvent[] {
  return played.slice(0, round + 1).flatMap(({ process }) => process);
}

/** The events so far, less those of void rounds, and the proposal as of the latest round end. */
export function processOf(history: History | undefined) {
  if (!history) return { events: [], proposal: undefined };
  const { openRound, roundEnd } = history;
  return {
    events: eventsUpTo(history, (openRound ?? roundEnd)?.round),
    proposal: ofType(eventsUpTo(history, roundEnd?.round), "change.proposed")
      .slice(-1)
      .find(({ files }) => files > 0),
  };
}

export function processFigures(history: History): Pick<Metrics, "gate" | "pipeline"> {
  const events = eventsUpTo(history, history.roundEnd?.round);
  const outcomes = ofType(events, "gate.judged").map(({ outcome }) => outcome);
  const label = ofType(events, "label.moved").at(-1)?.to;
  const gate = {
    verdicts: outcomes.length,
    rejections: outcomes.filter((outcome) => outcome === "broken").length,
    inconclusive: outcomes.filter((outcome) => outcome === "inconclusive").length,
    rollbacks: ofType(events, "work.undone").length,
  };
  const pipeline = label && {
    label,
    attempts: ofType(events, "role.started").filter(({ role }) => role === "coder").length,
    reproduced: ofType(events, "reproduction.checked").filter(({ failing }) => failing > 0).length,
    controls: ofType(events, "control.applied").length,
  };
  return { ...((pipeline || outcomes.length > 0) && { gate }), ...(pipeline && { pipeline }) };
}
