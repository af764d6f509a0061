// What is measured of a stamina scenario: a chain of units, told one at a time, each of them a turn.
import { z } from "zod";

/** Marks a task as a scenario. */
export const SCENARIO_TAG = "stamina";

/**
 * `failed`: a turn was not recovered. `limit`: the agent ran out of its own time, tokens or money.
 * After `finished` or `budget`, the run's, nobody knows how much longer it would have lasted.
 */
const SCENARIO_ENDS = ["finished", "failed", "limit", "budget"] as const;
export type ScenarioEnd = (typeof SCENARIO_ENDS)[number];

export const SCENARIO_END_TEXTS: Record<ScenarioEnd, string> = {
  finished: "finished the scenario",
  failed: "failed the next",
  limit: "then reached a limit",
  budget: "then the run's budget ended",
};

export const scenarioFiguresSchema = z.object({
  /** All that it has, the first build among them. */
  turns: z.int(),
  end: z.enum(SCENARIO_ENDS),
  /** From the first build to the first turn that was lost. */
  played: z.array(
    z.object({
      unit: z.string(),
      tries: z.int(),
      passFraction: z.number(),
      linesOfCode: z.int().nullable(),
    }),
  ),
  /** By category: the tests that failed at some try, each once for each turn. */
  failures: z.record(z.string(), z.int()),
});
export type ScenarioFigures = z.infer<typeof scenarioFiguresSchema>;

/** The categories in which a test failed, the worst first. */
export const failuresOf = ({ failures }: ScenarioFigures) =>
  Object.entries(failures)
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => b - a);

/** The chance of surviving `turn` turns, with its 95% interval. It holds until the next step. */
export const survivalStepSchema = z.object({
  turn: z.int(),
  value: z.number(),
  low: z.number(),
  high: z.number(),
});
export type SurvivalStep = z.infer<typeof survivalStepSchema>;

/** Undefined past the curve's end, where no trial was left to watch. */
export function survivalAt(curve: readonly SurvivalStep[], turn: number) {
  const isKnown = turn <= (curve.at(-1)?.turn ?? 0);
  return isKnown ? curve.findLast((step) => step.turn <= turn) : undefined;
}

/** The most turns that any of a curve's trials survived. */
export function furthestOn(curve: readonly SurvivalStep[]): number {
  const gone = curve.find(({ value }) => value === 0);
  return gone ? gone.turn - 1 : (curve.at(-1)?.turn ?? 0);
}
