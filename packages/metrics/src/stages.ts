// How far a trial got with each unit: found its files, wrote a passing change, verified it, kept it.
import { type EventBody, paperworkOf, type Stages } from "@loopyard/contract";
import { at, hasTests } from "@loopyard/scheduler";
import type { Completions, Course, Place } from "./course.ts";
import type { History } from "./history.ts";
import { editsWork, runsTests } from "./tool-calls.ts";

/** Where a unit first passed, and the checkpoint before that. */
interface FirstPass {
  place: Place;
  before?: Place;
}

function firstPasses({ completions }: Course): Map<number, FirstPass> {
  const passes = new Map<number, FirstPass>();
  for (let link: Completions | undefined = completions; link; link = link.earlier) {
    const pass = { place: link.place, before: link.earlier?.place };
    for (const position of link.units) passes.set(position, pass);
  }
  return passes;
}

/** The units that have tests, and that the untouched workspace does not complete. */
function unitsToDo({ schedule, now }: History) {
  const passes = new Map([...firstPasses(now.scored), ...firstPasses(now.timeline)]);
  return schedule.units
    .map((unit) => ({ unit, standing: at(now.scored.state.standings, unit.position) }))
    .filter(({ unit, standing }) => hasTests(unit, standing))
    .map(({ unit, standing }) => {
      return { id: unit.id, isKept: standing.complete, pass: passes.get(unit.position) };
    })
    .filter(({ pass }) => pass?.place.round !== 0);
}

/** Those of them that were complete at no checkpoint. */
export const unitsNeverPassed = (history: History) =>
  unitsToDo(history).flatMap(({ id, pass }) => (pass ? [] : id));

/** Where in the trace a round's tool calls are, its gate's latest run of the tests, and its end. */
interface RoundMarks {
  calls: { seq: number; tool: string; input: string }[];
  gated: number;
  end: number;
}

/** A round that was played again counts as it was last. */
function roundsIn(events: readonly EventBody[]): RoundMarks[] {
  const rounds: RoundMarks[] = [];
  for (const [index, event] of events.entries()) {
    const seq = index + 1;
    if (event.type === "round.started") rounds[event.round] = { calls: [], gated: 0, end: seq };
    const round = "round" in event ? rounds[event.round] : undefined;
    if (!round) continue;
    if (event.type === "round.ended") round.end = seq;
    if (event.type === "gate.judged" && ["passed", "broken"].includes(event.outcome)) {
      round.gated = seq;
    }
    if (event.type === "agent.stepped" && event.step.kind === "call") {
      round.calls.push({ ...event.step, seq });
    }
  }
  return rounds;
}

/** Undefined for an agent that reports no tool call, unless a gate has run the tests for it. */
function verifier(history: History, events: readonly EventBody[]) {
  const rounds = roundsIn(events).slice(0, (history.roundEnd?.round ?? 0) + 1);
  const calls = rounds.flatMap((round) => round.calls);
  const gated = rounds.reduce((latest, round) => Math.max(latest, round.gated), 0);
  if (calls.length === 0 && gated === 0) return undefined;
  const { folders } = paperworkOf(history.manifest.protocol);
  const tested = Math.max(gated, calls.findLast(runsTests)?.seq ?? 0);
  const edited = calls.find((call) => call.seq > tested && editsWork(call, folders))?.seq;
  function takenAt(place?: Place): number {
    if (!place) return 0;
    const pauses = place.kind === "change" ? history.played[place.round]?.pauses : [];
    const pause = pauses?.find(({ snapshot }) => snapshot === place.snapshot);
    return pause?.afterSeq ?? rounds[place.round]?.end ?? 0;
  }
  // A snapshot waits for a pause, so the tests may have run before the one that shows the pass.
  return ({ place, before }: FirstPass) =>
    tested > takenAt(before) && (edited ?? Infinity) > takenAt(place);
}

/** Null when there was no unit to do. */
export function stagesOf(history: History, events: readonly EventBody[]): Stages | null {
  const units = unitsToDo(history);
  if (units.length === 0) return null;
  const passes = units.flatMap(({ pass }) => pass ?? []);
  const touched = passes.length === units.length ? 0 : history.measured.files?.counts?.touched;
  const isVerified = verifier(history, events);
  const share = (count: number) => count / units.length;
  return {
    units: units.length,
    found: touched === undefined ? null : share(passes.length + touched),
    wrote: share(passes.length),
    verified: isVerified ? share(passes.filter(isVerified).length) : null,
    kept: share(units.filter(({ isKept }) => isKept).length),
  };
}
