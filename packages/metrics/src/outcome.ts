import type { EventBody, TrialOutcome } from "@loopyard/contract";
import { at, unitStateOf } from "@loopyard/scheduler";
import { metricsOf } from "./figures.ts";
import { History } from "./history.ts";

/** How a trial ended, from nothing but its trace, which must hold `trial.ended`. */
export function outcomeOf(events: readonly EventBody[]): TrialOutcome {
  const ended = events.findLast((event) => event.type === "trial.ended");
  if (!ended) throw new Error("the trace has not ended");
  const { status, endReason, fault } = ended;
  if (status !== "scored") {
    return { status, endReason, fault, resolved: null, units: {}, metrics: null };
  }
  const history = History.of(events);
  if (history?.stage !== "sealed") throw new Error("the trace ends before its last grading");
  const { standings } = history.now.scored.state;
  const stateOf = (id: string) =>
    unitStateOf(at(standings, history.schedule.byId.get(id)?.position ?? -1));
  const units = Object.fromEntries(history.graph.units.map(({ id }) => [id, stateOf(id)]));
  const metrics = metricsOf(history, events);
  return { status, endReason, fault, resolved: metrics.resolved, units, metrics };
}
