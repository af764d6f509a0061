import {
  FEEDBACK_PATH,
  type FileChange,
  type Paperwork,
  plainFile,
  REPLACED_PATH,
  requirementPath,
  type Task,
} from "@loopyard/contract";
import { type Feedback, feedbackOf, type Graded } from "@loopyard/loops";
import type { History } from "@loopyard/metrics";
import { at, tally, unitsWhere } from "@loopyard/scheduler";

// Lists are sorted by name throughout, since the task's order would give the graph away.

/** The units that a round is told of for the first time. */
export function newsFor({ schedule, now }: History, round: number): string[] {
  const isNews = schedule.staged
    ? ({ released, told }: { released: boolean; told: boolean }) => released && !told
    : () => round === 1;
  return unitsWhere(schedule, now.scored.state, isNews).sort();
}

export function toldUnits({ schedule, now }: History): string[] {
  return unitsWhere(schedule, now.scored.state, ({ told }) => told).sort();
}

/** What the run lets the agent hear of the latest round end. */
export function feedbackFrom({ schedule, now, manifest }: History): Feedback | undefined {
  const { state, last } = now.scored;
  const graded = schedule.owners.flatMap((owner): Graded[] => {
    const standing = at(state.standings, owner.position);
    if (!standing.graded) return [];
    const results = last?.results.get(owner.id)?.tests;
    const failing = standing.tests
      .filter((_, index) => standing.marks[index] !== "passing")
      .map((test) => ({ test, message: results?.get(test)?.message }));
    return [{ unit: owner.id, ...tally(owner, standing), failing }];
  });
  graded.sort((a, b) => (a.unit < b.unit ? -1 : 1));
  return feedbackOf(manifest.loop.feedback, graded);
}

/** Written afresh for each round, whatever the agent has done to them. */
export function notesFor(
  task: Task,
  { claims }: Paperwork,
  told: readonly string[],
  feedback?: Feedback,
): FileChange[] {
  const requirements = new Map(task.units.map(({ id, requirement }) => [id, requirement]));
  return [
    { type: "dir", path: claims },
    ...(task.environment.whole ? [] : [{ type: "delete", path: REPLACED_PATH } as const]),
    ...told.map((unit) => plainFile(requirementPath(unit), requirements.get(unit) ?? "")),
    ...(feedback ? [plainFile(FEEDBACK_PATH, `${feedback.text}\n`)] : []),
  ];
}
