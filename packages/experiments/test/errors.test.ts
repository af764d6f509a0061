// Measures how often the report is wrong. LOOPYARD_TEST_EXPERIMENTS=2000 gives the docs' figures.
import { expect, it } from "vitest";
import { randomFrom, times } from "../../statistics/test/worlds.ts";
import { reportEffects } from "../src/index.ts";
import { matrix } from "./subjects.ts";

const REPEATS = Number(process.env.LOOPYARD_TEST_EXPERIMENTS ?? 200);
const FACTORS = { model: ["a/small", "a/large"], feedback: ["none", "names"], rounds: ["1", "3"] };

/**
 * A task's chance lies anywhere from 15% to 55%, and feedback adds `planted` to it. Each level also
 * suits a task by up to 5 points either way, which more attempts cannot average out. One trial in
 * ten has no score.
 */
function experiment(random, { tasks, attempts, planted }) {
  const spread = (width) => (random() - 0.5) * width;
  const world = times(tasks, () => ({
    chance: 0.35 + spread(0.4),
    suits: times(3, () => spread(0.1)),
  }));
  const trialsOf = (cell, task) => {
    const { chance, suits } = world[task];
    const own = Object.keys(FACTORS).reduce(
      (sum, factor, at) => sum + (cell[factor] === FACTORS[factor][0] ? 0 : suits[at]),
      chance + (cell.feedback === "names" ? planted : 0),
    );
    return times(attempts, () => random() < own)
      .filter(() => random() >= 0.1)
      .map((isWon) => ({
        resolved: +isWon,
        testPassRate: isWon ? 1 : Math.floor(random() * 4) / 4,
      }));
  };
  return reportEffects(matrix(FACTORS, tasks, trialsOf)).effects;
}

function measure(setting) {
  const random = randomFrom(setting.tasks + setting.attempts);
  const reports = times(REPEATS, () => experiment(random, setting));
  const shareOf = (holds) => reports.filter(holds).length / REPEATS;
  const truthOf = ({ factor }) => (factor === "feedback" ? setting.planted : 0);
  const falseAlarms = (...measures) =>
    shareOf((effects) =>
      effects.some(
        (one) => truthOf(one) === 0 && measures.some((key) => one[key].verdict !== "cannot tell"),
      ),
    );
  const covers = (effect) =>
    effect.resolveRate.low <= truthOf(effect) && truthOf(effect) <= effect.resolveRate.high;
  const figures = {
    falseEither: falseAlarms("resolveRate", "testPassRate"),
    found: shareOf((effects) => effects[1].resolveRate.verdict === "better"),
    covered: shareOf((effects) => effects.every(covers)),
  };
  if (process.env.LOOPYARD_TEST_EXPERIMENTS)
    console.log(JSON.stringify({ ...setting, ...figures }));
  return figures;
}

const SETTINGS = [
  { tasks: 10, attempts: 1, planted: 0, power: 0 },
  { tasks: 50, attempts: 1, planted: 0, power: 0 },
  { tasks: 50, attempts: 1, planted: 0.2, power: 0.55 },
];
const FURTHER = [
  { tasks: 200, attempts: 1, planted: 0, power: 0 },
  { tasks: 25, attempts: 1, planted: 0.2, power: 0 },
  { tasks: 50, attempts: 3, planted: 0.2, power: 0.7 },
];

it.each(process.env.LOOPYARD_TEST_EXPERIMENTS ? [...SETTINGS, ...FURTHER] : SETTINGS)(
  "finds $planted, and nothing else, on $tasks tasks with $attempts attempts",
  ({ power, ...setting }) => {
    const { falseEither, found, covered } = measure(setting);
    expect(falseEither).toBeLessThanOrEqual(0.05);
    expect(covered).toBeGreaterThanOrEqual(0.95);
    expect(found).toBeGreaterThanOrEqual(power);
  },
  600_000,
);
