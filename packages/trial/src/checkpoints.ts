import type { BlobHash, EventOf } from "@loopyard/contract";
import type { Verdicts } from "@loopyard/grader";
import type { Pause } from "@loopyard/metrics";
import type { CheckpointKind } from "@loopyard/scheduler";
import { runWaves, withGrading, withRetries } from "./grade.ts";
import type { Trial } from "./open.ts";

/** Grades the latest boundary, unless nothing has changed since the one before it. */
export async function gradeRoundEnd(trial: Trial): Promise<void> {
  const { roundEnd, now, schedule } = trial.history;
  if (!roundEnd) throw new Error("the trace has no round end to grade");
  const { round, boundary } = roundEnd;
  const grade = (kind: CheckpointKind) =>
    withRetries(trial, () => graded(trial, kind, round, boundary.snapshot));

  const hadNews = schedule.staged && now.lastToldRound === round;
  if (hadNews || now.scored.last?.snapshot !== boundary.snapshot) {
    return trial.record(await grade("round"));
  }
  // The agent has undone its edits, which the timeline has yet to see.
  if (now.timeline.last?.snapshot !== boundary.snapshot) await trial.record(await grade("change"));
  await trial.record({ type: "checkpoint.unchanged", round });
}

/** Grades a mid-round snapshot. False when the grader broke. */
export async function gradeChange(trial: Trial, round: number, pause: Pause): Promise<boolean> {
  const { snapshot } = pause;
  if (trial.history.now.timeline.last?.snapshot === snapshot) return true;
  const event = await graded(trial, "change", round, snapshot).catch(() => undefined);
  trial.signal.throwIfAborted();
  if (event) await trial.record({ ...event, ...pause });
  return event !== undefined;
}

async function graded(
  trial: Trial,
  kind: CheckpointKind,
  round: number,
  snapshot: BlobHash,
): Promise<EventOf<"checkpoint.graded">> {
  const { reuse, history } = trial;
  const place = { checkpoint: history.nextCheckpoint, round, kind, snapshot };
  const reused: string[] = [];
  const outcome = await withGrading(trial, snapshot, (grading) =>
    runWaves(trial, place, async (owners) => {
      const verdicts: Verdicts = new Map();
      for (const owner of owners) {
        const known = await reuse.recall(owner, snapshot);
        if (!known) continue;
        verdicts.set(owner, known);
        reused.push(owner);
      }
      for (const [owner, verdict] of await grading.run(owners.filter((id) => !verdicts.has(id)))) {
        verdicts.set(owner, verdict);
        await reuse.keep(owner, snapshot, verdict);
      }
      return verdicts;
    }),
  );
  return { type: "checkpoint.graded", ...place, ...outcome, ...(reused.length > 0 && { reused }) };
}
