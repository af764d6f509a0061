import type { Progress } from "@loopyard/contract";
import {
  at,
  type CheckpointKind,
  initialState,
  type Results,
  replayCheckpoint,
  type Schedule,
  type State,
} from "@loopyard/scheduler";

/** Where a checkpoint stands in its trial. */
export interface Place {
  checkpoint: number;
  round: number;
  kind: CheckpointKind;
  snapshot: string;
}

/** The positions of the units that a checkpoint was the first to complete, back to the start. */
export interface Completions {
  readonly place: Place;
  readonly units: readonly number[];
  readonly earlier?: Completions;
}

/** A series of checkpoints: the round ends that are scored, or all of them. */
export interface Course {
  readonly state: State;
  /** The latest checkpoint's. */
  readonly completions?: Completions;
  /** The latest checkpoint, with the state that it started from, in case it is superseded. */
  readonly last?: Place & { from: State; results: Results; progress: Progress };
}

export const emptyCourse = (schedule: Schedule): Course => ({ state: initialState(schedule) });

/**
 * A checkpoint takes the place of the latest one when it is that checkpoint graded again, or a
 * round end with the snapshot of the pause just before it.
 */
function supersedes(place: Place, last: Place): boolean {
  const isRegrade = last.checkpoint >= place.checkpoint;
  const isSamePause = last.kind === "change" && last.round === place.round;
  return last.snapshot === place.snapshot && (isRegrade || isSamePause);
}

/** The state that a checkpoint starts from. */
export const startOf = ({ state, last }: Course, place: Place): State =>
  last && supersedes(place, last) ? last.from : state;

export function advance(
  schedule: Schedule,
  course: Course,
  place: Place,
  results: Results,
): Course {
  const from = startOf(course, place);
  const { state, progress } = replayCheckpoint(schedule, from, place.kind, results);
  const { round, kind, snapshot } = place;
  const checkpoint = Math.max(place.checkpoint, course.last?.checkpoint ?? 0);
  const isNew = (position: number) =>
    at(state.standings, position).everComplete && !at(from.standings, position).everComplete;
  const isInstead = course.last && supersedes(place, course.last);
  const completions = {
    place: { checkpoint, round, kind, snapshot },
    units: schedule.units.map(({ position }) => position).filter(isNew),
    earlier: isInstead ? course.completions?.earlier : course.completions,
  };
  return {
    state,
    completions,
    last: { checkpoint, round, kind, snapshot, from, results, progress },
  };
}
