// What a report is made from.
import { type AgentSpec, InputError, type Loop, type Stage, someNames } from "@loopyard/contract";
import { mean, type Scores } from "@loopyard/statistics";
import type { Components } from "./components.ts";

export type Figure =
  "resolved" | "testPassRate" | "testPassRateAll" | Stage | "costUsd" | "tokens" | "timeMs";

/** One scored trial. */
export interface Observation {
  task: string;
  version: string;
  image: string;
  figures: Partial<Record<Figure, number | null>>;
}

/** One entry of a run. */
export interface Subject {
  name: string;
  agent: AgentSpec;
  loop: Partial<Loop>;
  components: Components;
  observations: Observation[];
  /** Its other trials, by why they do not count, such as `errored`. */
  leftOut: Record<string, number>;
}

const MAX_TASKS_NAMED = 10;

/** A mean that passed over the trials without a price would make an entry look cheap. */
const OUTLAYS: Figure[] = ["costUsd", "tokens", "timeMs"];

/** By task, the mean over the attempts that have the figure. NaN for an outlay that one lacks. */
export function scoresOf({ observations }: Subject, figure: Figure): Scores {
  const byTask = new Map<string, number[]>();
  for (const { task, figures } of observations) {
    const value = figures[figure] ?? (OUTLAYS.includes(figure) ? Number.NaN : undefined);
    if (value !== undefined && !byTask.get(task)?.push(value)) byTask.set(task, [value]);
  }
  return new Map([...byTask].map(([task, values]) => [task, mean(values)]));
}

export const known = (value: number) => (Number.isNaN(value) ? null : value);

/** The tasks whose trials do not agree on this, each with what they have. */
export function tasksOfMany(subjects: readonly Subject[], key: "version" | "image") {
  const byTask = new Map<string, Set<string>>();
  for (const { observations } of subjects) {
    for (const one of observations) {
      byTask.set(one.task, (byTask.get(one.task) ?? new Set()).add(one[key]));
    }
  }
  return [...byTask].filter(([, values]) => values.size > 1);
}

export const someTasks = (names: string[]) => someNames(names, MAX_TASKS_NAMED);

export function checkVersions(subjects: readonly Subject[]): void {
  const mixed = tasksOfMany(subjects, "version").map(
    ([task, versions]) => `${task} (${[...versions].map((one) => one.slice(0, 12)).join(" and ")})`,
  );
  if (mixed.length === 0) return;
  throw new InputError(
    `trials of different task versions cannot be paired: ${someTasks(mixed)}. ` +
      "Bring them to one version with `loopyard runs regrade RUN`, and let that end.",
  );
}
