import type { Timeline } from "@loopyard/contract";
import type { Standing } from "../graph/Node.tsx";

/** A standing that holds from one position in the list of checkpoints until the next stretch. */
interface Stretch extends Standing {
  from: number;
}

export interface Regression {
  /** In the list of checkpoints. */
  position: number;
  checkpoint: number;
  unit: string;
  tests: number;
}

/** A timeline, turned round so that it can be read by unit. */
export interface Replay {
  timeline: Timeline;
  stretches: Stretch[][];
  regressionsOf: Regression[][];
  /** In the order in which they happened. */
  regressions: Regression[];
}

const SEALED: Stretch = { from: 0, state: "sealed", passing: 0, total: 0 };

export function replayOf(timeline: Timeline): Replay {
  const stretches = timeline.units.map(() => [SEALED]);
  const regressionsOf = timeline.units.map((): Regression[] => []);
  const regressions: Regression[] = [];
  for (const [position, point] of timeline.checkpoints.entries()) {
    for (const { unit, ...standing } of point.changes) {
      if (position === 0) stretches[unit]?.pop();
      stretches[unit]?.push({ ...standing, from: position });
    }
    for (const { unit, tests } of point.regressions) {
      const id = timeline.units[unit]?.id ?? "";
      const regression = { position, checkpoint: point.checkpoint, unit: id, tests };
      regressionsOf[unit]?.push(regression);
      regressions.push(regression);
    }
  }
  return { timeline, stretches, regressionsOf, regressions };
}

/** A standing that has not changed is the same object, so its unit need not be drawn again. */
export const standingsAt = ({ stretches }: Replay, position: number): Standing[] =>
  stretches.map((ofUnit) => ofUnit.findLast(({ from }) => from <= position) ?? SEALED);

/** The checkpoint that a link names, or the one that superseded it; without one, the last. */
export function positionOf({ checkpoints }: Timeline, asked: string | undefined): number {
  const position = checkpoints.findIndex(({ checkpoint }) => checkpoint >= Number(asked));
  return position === -1 ? checkpoints.length - 1 : position;
}
