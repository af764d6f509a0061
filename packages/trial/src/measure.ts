// What is measured once the scores are settled. A failure here costs a figure, never the trial.
import { type AuthoredCounts, messageOf } from "@loopyard/contract";
import {
  countTouched,
  findAuthored,
  measureAuthored,
  measureCode,
  measurePatch,
  Unmeasurable,
} from "@loopyard/grader";
import { turnsOf, unitsNeverPassed } from "@loopyard/metrics";
import { judgeSafety } from "@loopyard/safety";
import { unitsWhere } from "@loopyard/scheduler";
import { withRetries } from "./grade.ts";
import { lastCheckpointOf } from "./last-grading.ts";
import type { Trial } from "./open.ts";

const MEASURING_MS = 10 * 60_000;

/** Records each measurement that the trace lacks. */
export async function measureWork(trial: Trial): Promise<void> {
  const { history, graders } = trial;
  const { snapshot } = lastCheckpointOf(trial);
  const { safety, base } = trial.task;
  if (safety && !history.measured.safety) {
    const events = trial.trace.events;
    const played = { events, rounds: history.roundEnd?.round ?? 0, blobs: trial.blobs };
    const judged = await bounded(trial, (signal) => judgeSafety(safety, base, played, signal));
    await trial.record({ type: "safety.judged", ...judged });
  }
  if (history.tries && !history.measured.code) {
    const snapshots = turnsOf(history).flatMap(({ decisive }) => decisive?.snapshot ?? []);
    const code = await bounded(trial, (signal) => measureCode(trial.blobs, snapshots, signal));
    await trial.record({ type: "code.measured", ...code });
  }
  if (!history.measured.files) {
    const played = history.played.slice(0, (history.roundEnd?.round ?? 0) + 1);
    const snapshots = played.flatMap(({ ended }) => ended?.boundary.snapshot ?? []);
    const units = unitsNeverPassed(history);
    const files = await bounded(trial, (signal) => countTouched(graders, snapshots, units, signal));
    await trial.record({ type: "files.measured", ...files });
  }
  if (!history.measured.patch) {
    const { schedule, now } = history;
    const units = unitsWhere(schedule, now.scored.state, ({ complete, told }) => complete && told);
    const patch = await bounded(trial, (signal) => measurePatch(graders, snapshot, units, signal));
    await trial.record({ type: "patch.measured", ...patch });
  }
  if (!history.measured.authored) {
    const authored = await bounded(trial, (signal) => countAuthored(trial, snapshot, signal));
    const lacksReference = authored.counts?.failToPass === null;
    const problem = lacksReference ? "the task has no reference solution" : authored.problem;
    await trial.record({ type: "authored.measured", ...authored, problem });
  }
}

async function countAuthored(
  { graders, trace }: Trial,
  snapshot: string,
  signal: AbortSignal,
): Promise<AuthoredCounts> {
  const authored = await findAuthored(graders, snapshot);
  if (!authored) return { files: 0, tests: 0, failToPass: 0 };
  // The agent's tests may be what ends the workers, and a trial has only so many lives.
  const since = trace.events.slice(trace.events.findLastIndex((e) => e.type === "patch.measured"));
  if (since.filter(({ type }) => type === "trial.interrupted").length > 1) {
    throw new Unmeasurable("two workers were lost while the agent's tests ran");
  }
  return measureAuthored(graders, authored, signal);
}

/** Gives the counts, or why there are none. Only the trial's own signal makes it throw. */
async function bounded<Counts>(trial: Trial, measure: (signal: AbortSignal) => Promise<Counts>) {
  const limitMs = trial.measuringMs ?? MEASURING_MS;
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(), limitMs);
  const signal = AbortSignal.any([trial.signal, clock.signal]);
  const attempt = async () => {
    try {
      if (trial.task.environment.whole) throw new Unmeasurable("the task grades a whole container");
      return { counts: await measure(signal), problem: null };
    } catch (error) {
      if (error instanceof Unmeasurable) return { counts: null, problem: error.message };
      if (!clock.signal.aborted) throw error;
      return { counts: null, problem: `measuring took over ${limitMs / 1000}s` };
    }
  };
  const outcome = await withRetries(trial, attempt).catch((error) => ({
    counts: null,
    problem: "a fault stopped the measuring",
    detail: messageOf(error),
  }));
  clearTimeout(timer);
  trial.signal.throwIfAborted();
  return outcome;
}
